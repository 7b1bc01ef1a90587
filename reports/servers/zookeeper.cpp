// How reports speak of ZooKeeper.
#include <fmt/format.h>

#include "model/servers/zookeeper/calls.hpp"
#include "model/support/overloaded.hpp"
#include "reports/servers/server_words.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace msg {

constexpr Message<> kZooKeeperName{"ZooKeeper", "ZooKeeper"};
constexpr Message<> kZnode{"znode", "节点"};
constexpr Message<3> kAwaitsZnode{"{0} calls {1}, and waits for {2} to change",
                                  "{0}调用{1}，等待{2}发生变化"};
constexpr Message<1> kSessionEnds{"ZooKeeper has heard nothing from {0} for too long, and ends its session",
                                  "ZooKeeper 太久没有收到{0}的心跳，其会话过期"};
constexpr Message<1> kSessionEnded{"{0}'s znode went with its ZooKeeper session",
                                   "{0}的节点随 ZooKeeper 会话过期而被删除"};
constexpr Message<> kSessionMark{"session ends", "会话过期"};
constexpr Message<1> kConnectionDrops{
    "{0} has been out of touch with ZooKeeper for so long that its connection drops, though its session "
    "lives on",
    "{0}与 ZooKeeper 太久没有通信，连接断开，但会话仍然有效"};
constexpr Message<1> kConnectionDropped{"{0} lost its connection to ZooKeeper", "{0}与 ZooKeeper 的连接断开"};
constexpr Message<> kConnectionMark{"connection drops", "连接断开"};
constexpr Message<1> kContainerGoes{
    "{0} was made on the way and is empty. If it is a container, as under Curator, ZooKeeper deletes it, and "
    "its "
    "sequence begins again at 0",
    "{0}是顺带创建的父节点，现在已空。如果它是容器节点（Curator 就是这样创建的），ZooKeeper 会删除它，序号从 "
    "0 重新开始"};
constexpr Message<1> kContainerWent{"ZooKeeper deleted the empty container {0}",
                                    "ZooKeeper 删除了空的容器节点{0}"};
constexpr Message<> kContainerMark{"container deleted", "容器节点被删除"};
constexpr Message<> kNoEnsembleFailure{"a ZooKeeper server that lags or fails",
                                       "落后或宕机的 ZooKeeper 服务器"};

}  // namespace msg

namespace {

Words create_arguments(const std::string& path, const zk::Create& create) {
  Words options;
  if (create.ephemeral) options.emplace_back("ephemeral = true");
  if (create.sequential) options.emplace_back("sequential = true");
  if (!create.data.empty()) options.push_back("data = " + lua_string(create.data));
  if (options.empty()) return {path};
  return {path, fmt::format("{{{}}}", fmt::join(options, ", "))};
}

class ZooKeeperWords final : public ServerWords {
 public:
  [[nodiscard]] Phrase name(NodeId /*server*/, const Scenario& /*scenario*/) const override {
    return msg::kZooKeeperName();
  }
  [[nodiscard]] std::vector<Phrase> left_out(const Design& design) const override {
    if (!has_word(design, "zk")) return {};
    return {msg::kNoEnsembleFailure()};
  }
  [[nodiscard]] Phrase kind_of_key() const override { return msg::kZnode(); }
  [[nodiscard]] std::string real_name(const RealStats& real) const override {
    return "ZooKeeper " + real.zookeeper;
  }

  [[nodiscard]] LuaCall lua_call(const Call& call) const override {
    const zk::Request request = zk::request_of(call.words);
    const std::string path = lua_string(request.path);
    return std::visit(
        Overloaded{
            [&](const zk::Create& it) { return LuaCall{"zk.", "create", create_arguments(path, it)}; },
            [&](zk::Get) { return LuaCall{"zk.", "get", {path}}; },
            [&](const zk::Set& it) { return LuaCall{"zk.", "set", {path, lua_string(it.data)}}; },
            [&](zk::Delete) { return LuaCall{"zk.", "delete", {path}}; },
            [&](zk::Exists it) { return LuaCall{"zk.", it.watch ? "watch" : "exists", {path}}; },
            [&](zk::Children it) { return LuaCall{"zk.", it.watch ? "watch_children" : "children", {path}}; },
            [](const zk::Await& it) { return LuaCall{"", "changed", limit_argument(it.limit)}; },
        },
        request.operation);
  }

  [[nodiscard]] std::optional<std::string> key_of(const Call& call) const override {
    return zk::request_of(call.words).path;
  }

  [[nodiscard]] Phrase blocked_clause(const Phrase& who, const Call& call,
                                      const Phrase& /*server*/) const override {
    return msg::kAwaitsZnode(who, code(call_text(call)), code(word_text(zk::request_of(call.words).path)));
  }

  [[nodiscard]] Phrase vanishing(const Phrase& owner) const override { return msg::kSessionEnded(owner); }

  [[nodiscard]] std::optional<Incident> incident(const Scene& scene) const override {
    if (const auto* drop = std::get_if<event::ConnectionDropped>(&scene.event().what)) {
      const Phrase who = DisplayNames::name(drop->client);
      return Incident{.where = ThreadId{drop->client},
                      .line = msg::kConnectionDrops(who),
                      .cause = msg::kConnectionDropped(who),
                      .mark = msg::kConnectionMark(),
                      .is_fault = false};
    }
    if (const auto* removal = std::get_if<event::ContainerRemoved>(&scene.event().what)) {
      const Phrase path = code(word_text(removal->path));
      return Incident{.where = kZooKeeper,
                      .line = msg::kContainerGoes(path),
                      .cause = msg::kContainerWent(path),
                      .mark = msg::kContainerMark(),
                      .is_fault = false};
    }
    const auto* expiry = std::get_if<event::SessionExpired>(&scene.event().what);
    if (expiry == nullptr) return std::nullopt;
    return Incident{.where = kZooKeeper,
                    .line = msg::kSessionEnds(DisplayNames::name(expiry->client)),
                    .mark = msg::kSessionMark(),
                    .detail = DisplayNames::tag(expiry->client),
                    .is_fault = false};
  }
};

}  // namespace

const ServerWords& zookeeper_words() {
  static const ZooKeeperWords words;
  return words;
}

}  // namespace locklab
