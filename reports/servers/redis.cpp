// How reports speak of Redis.
#include <fmt/format.h>

#include <cctype>

#include "model/servers/redis/calls.hpp"
#include "model/support/overloaded.hpp"
#include "reports/servers/server_words.hpp"
#include "reports/story/ahead.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace msg {

constexpr Message<> kRedis{"Redis", "Redis"};
constexpr Message<1> kNode{"Redis {0}", "Redis {0}"};
constexpr Message<> kRedisKey{"key", "键"};
constexpr Message<4> kSends{"{0} sends {1}, and {2} answers {3}", "{0}向{2}发送{1}，应答为{3}"};
constexpr Message<4> kUnblocked{"{2} answers {1} from {0} with {3}", "{2}对{0}的{1}作出应答：{3}"};
constexpr Message<3> kAwaitsMessage{"{0} calls {1}, and waits for a message on {2}",
                                    "{0}调用{1}，等待频道{2}上的消息"};
constexpr Message<1> kLags{"{0} falls behind, and gets no later write", "{0}开始落后，收不到此后的写入"};
constexpr Message<1> kPromoted{"the master dies, and {0} takes its place", "主节点宕机，{0}被提升为主节点"};
constexpr Message<1> kRestarts{"{0} restarts", "{0}重启"};
constexpr Message<2> kRestartsAway{"{0} restarts, and is away for {1}", "{0}重启，停机{1}"};
constexpr Message<1> kDiskLags{"{0} syncs its file for the last time: later writes are in memory alone",
                               "{0}最后一次刷盘，此后的写入只在内存里"};
constexpr Message<2> kEvicts{"{0} is short of memory, and evicts {1}", "{0}内存不足，淘汰了{1}"};
constexpr Message<1> kFailedOver{"{0} failed over to a replica", "{0}发生主从切换"};
constexpr Message<1> kLagged{"{0} fell behind", "{0}落后于主节点"};
constexpr Message<1> kRestarted{"{0} restarted", "{0}重启"};
constexpr Message<1> kDiskLagged{"{0}'s file fell behind", "{0}的写入没有及时刷盘"};
constexpr Message<2> kEvicted{"{0} evicted {1}", "{0}淘汰了{1}"};
constexpr Message<> kLagMark{"falls behind", "开始落后"};
constexpr Message<> kFailoverMark{"failover", "主从切换"};
constexpr Message<> kRestartMark{"restart", "重启"};
constexpr Message<> kEvictMark{"eviction", "内存淘汰"};
constexpr Message<> kDiskMark{"last sync", "最后刷盘"};
constexpr Message<1> kOldMasterOf{"the old master of {0}", "{0}的旧主节点"};
constexpr Message<> kOldMaster{"the old master", "旧主节点"};
constexpr Message<1> kLosesLink{"{0} is cut off from its master, and gets no later write",
                                "{0}与主节点失联，收不到此后的写入"};
constexpr Message<1> kSplits{"{0} is promoted, but the old master lives on, and still takes writes",
                             "{0}被提升为主节点，但旧主节点仍然存活，并继续接受写入（脑裂）"};
constexpr Message<1> kRepoints{"a replica leaves {0} for the new master",
                               "一个从节点离开{0}，改为跟随新主节点"};
constexpr Message<1> kWasSplit{"{0} came to have two masters", "{0}出现了两个主节点（脑裂）"};
constexpr Message<> kSplitMark{"split brain", "脑裂"};
constexpr Message<1> kDemotes{"{0} becomes a replica, and loses its writes",
                              "{0}降为从节点，它的写入全部丢失"};
constexpr Message<> kDemoteMark{"demoted", "降为从节点"};
constexpr Message<1> kSnapshots{"{0} writes a snapshot, which is the last before it restarts",
                                "{0}写下一份快照，这是它重启前的最后一份"};
constexpr Message<1> kSnapshotted{"{0} wrote its last snapshot", "{0}写下了最后一份快照"};
constexpr Message<> kSnapshotMark{"snapshot", "快照"};
constexpr Message<2> kReconnects{
    "{0} has lost its connection to {1}, and its client library opens a new one without a word",
    "{0}到{1}的连接已断开，客户端库不声不响地重新连接"};
constexpr Message<1> kWaitsForAll{"this needs Redis 7.0, whose {0} also waits for others' earlier writes",
                                  "这里需要 Redis 7.0：它的{0}也等待别人更早的写入"};
constexpr Message<1> kWaitsForOwn{
    "this needs Redis 7.2 or later, or Valkey, whose {0} waits only for its own connection's writes",
    "这里需要 Redis 7.2 及以上或 Valkey：它们的{0}只等待本连接的写入"};
constexpr Message<2> kWaitedAnew{"{0} sent {1} on a new connection that had written nothing",
                                 "{0}在一条没写过任何东西的新连接上发送了{1}"};
constexpr Message<> kNoCluster{"Redis Cluster", "Redis Cluster"};
constexpr Message<> kNoFullMemory{"a full memory", "内存写满"};
constexpr Message<> kNoResending{"a library that resends a command", "会重发命令的客户端库"};
constexpr Message<> kNoCatchingUp{"a replica that lags and then catches up", "先落后再追上的从节点"};
constexpr Message<> kNoPool{"a pool that spreads a thread's calls over connections",
                            "把同一线程的调用分散到多条连接的连接池"};
constexpr Message<> kNoDroppedSubscriber{"a subscriber that a live server drops",
                                         "被仍在运行的服务器断开的订阅者"};

}  // namespace msg

namespace {

constexpr int kDigestRoom = 9;

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return result;
}

bool is_eval(const Call& call) { return call.words.size() > 1 && upper(call.words[0]) == "EVAL"; }

// The commands that a script spells out as the first argument of redis.call or redis.pcall.
Words commands_in(std::string_view script) {
  Words commands;
  for (std::size_t at = script.find("call"); at != std::string_view::npos; at = script.find("call", at + 1)) {
    const std::string_view before = script.substr(0, at);
    if (!before.ends_with("redis.") && !before.ends_with("redis.p")) continue;
    const std::size_t quote = script.find_first_not_of("( ", at + 4);
    if (quote == std::string_view::npos || (script[quote] != '\'' && script[quote] != '"')) continue;
    const std::size_t end = script.find(script[quote], quote + 1);
    const std::string command = word_text(upper(script.substr(quote + 1, end - quote - 1)));
    if (std::ranges::find(commands, command) == commands.end()) commands.push_back(command);
  }
  return commands;
}

std::string script_text(std::string_view script) {
  const std::string line = one_line(script);
  const Words commands = commands_in(line);
  if (line.size() <= kWordRoom || commands.empty()) return word_text(line);
  return fmt::format("<script: {}>", fmt::join(commands, ", "));
}

// Only a WAIT is misled by it.
Phrase reconnection_cause(const Scene& scene, const event::Reconnected& reconnected) {
  const Call* call = call_under_way(scene.run.events, scene.at, reconnected.thread);
  if (call == nullptr || upper(call->words.front()) != "WAIT") return {};
  return msg::kWaitedAnew(scene.display.name(reconnected.thread), code("WAIT"));
}

class RedisWords final : public ServerWords {
 public:
  [[nodiscard]] Phrase name(NodeId server, const Scenario& scenario) const override {
    if (is_old_master(server))
      return scenario.nodes == 1 ? msg::kOldMaster() : msg::kOldMasterOf(name(node_of(server), scenario));
    return scenario.nodes == 1 ? msg::kRedis() : msg::kNode(index(server) + 1);
  }
  [[nodiscard]] Phrase heading(NodeId server, const Scenario& scenario) const override {
    return is_old_master(server) ? capitalised(name(server, scenario)) : name(server, scenario);
  }
  [[nodiscard]] std::vector<Phrase> left_out(const Design& design) const override {
    const auto has = [&](const char* text) { return design.source.find(text) != std::string::npos; };
    if (std::ranges::none_of(std::array{"redis.", "nodes[", "(nodes", "#nodes"}, has)) return {};
    std::vector<Phrase> missing{msg::kNoCluster(), msg::kNoFullMemory(), msg::kNoResending()};
    const auto sends = [&](const std::string& name) {
      return has_word(design, "'" + name + "'") || has_word(design, '"' + name + '"');
    };
    if (sends("wait")) missing.push_back(msg::kNoCatchingUp());
    if (sends("wait") || sends("multi")) missing.push_back(msg::kNoPool());
    if (has_word(design, "subscribe")) missing.push_back(msg::kNoDroppedSubscriber());
    return missing;
  }
  [[nodiscard]] Phrase kind_of_key() const override { return msg::kRedisKey(); }
  [[nodiscard]] std::string real_name(const RealStats& real) const override {
    return real.name + " " + real.server;
  }

  // Of a channel.
  [[nodiscard]] LuaCall lua_call(const Call& call) const override {
    using enum redis::ChannelCall::Verb;
    const redis::ChannelCall asked = redis::channel_call(call.words);
    if (asked.verb == next) return {"", "next_message", limit_argument(asked.limit)};
    if (asked.verb == unsubscribe) return {"", "unsubscribe"};
    return {
        node_of(call.node) == NodeId{} ? "redis." : fmt::format("nodes[{}].", index(node_of(call.node)) + 1),
        "subscribe",
        {lua_string(asked.channel)}};
  }

  [[nodiscard]] std::string call_text(const Call& call) const override {
    if (call.service == Service::channel) return ServerWords::call_text(call);
    Words texts;
    for (const std::string& word : call.words) texts.push_back(word_text(word));
    if (is_eval(call)) texts[1] = script_text(call.words[1]);
    if (texts.size() > 1 && upper(texts[0]) == "EVALSHA") texts[1] = shortened(texts[1], kDigestRoom);
    return shortened(fmt::format("{}", fmt::join(texts, " ")), kCallRoom);
  }

  [[nodiscard]] std::string call_label(const Call& call) const override {
    if (call.service == Service::channel) return ServerWords::call_label(call);
    std::string label = word_text(upper(call.words.front()));
    if (is_eval(call)) {
      label += fmt::format(" {}", fmt::join(commands_in(one_line(call.words[1])), ", "));
    } else if (label == "SET") {
      for (std::size_t i = 3; i < call.words.size(); ++i) {
        if (std::isalpha(static_cast<unsigned char>(call.words[i][0])) != 0)
          label += ' ' + word_text(upper(call.words[i]));
      }
    }
    return shortened(one_line(label), kLabelRoom);
  }

  [[nodiscard]] std::string answer_text(const Call& call, const Reply& reply) const override {
    return call.service == Service::channel ? ServerWords::answer_text(call, reply) : reply_text(reply);
  }

  [[nodiscard]] std::optional<std::string> key_of(const Call& call) const override {
    if (call.service == Service::channel) return std::string(redis::channel_call(call.words).channel);
    const std::size_t place = upper(call.words.front()).starts_with("EVAL") ? 3 : 1;
    return place < call.words.size() ? std::optional(call.words[place]) : std::nullopt;
  }

  [[nodiscard]] Phrase blocked_clause(const Phrase& who, const Call& call,
                                      const Phrase& server) const override {
    if (call.service == Service::redis) return ServerWords::blocked_clause(who, call, server);
    return msg::kAwaitsMessage(who, code(call_text(call)),
                               code(word_text(redis::channel_call(call.words).channel)));
  }

  [[nodiscard]] Phrase answered_clause(const Phrase& who, const event::Answered& answered,
                                       const Phrase& server) const override {
    if (answered.call.service == Service::channel) return {};
    return (answered.was_blocked ? msg::kUnblocked : msg::kSends)(who, code(call_text(answered.call)), server,
                                                                  code(reply_text(answered.reply)));
  }

  [[nodiscard]] std::optional<Incident> incident(const Scene& scene) const override {
    using namespace event;
    using Found = std::optional<Incident>;
    const DisplayNames& display = scene.display;
    return std::visit(
        Overloaded{
            [&](const ReplicaLagged& it) -> Found {
              const Phrase replica = display.replica(it.node, it.replica);
              const bool promoted =
                  next_event(scene.run.events, scene.at, &Promoted::node, it.node).has_value() ||
                  next_event(scene.run.events, scene.at, &Split::node, it.node).has_value();
              return Incident{Incident::Replica{it.node, it.replica},
                              (it.before_split ? msg::kLosesLink : msg::kLags)(replica),
                              promoted ? Phrase{} : msg::kLagged(replica), msg::kLagMark()};
            },
            [&](const Promoted& it) -> Found {
              return Incident{it.node, msg::kPromoted(display.replica(it.node, it.replica)),
                              msg::kFailedOver(display.name(it.node)), msg::kFailoverMark()};
            },
            [&](const DiskLagged& it) -> Found {
              const Phrase who = display.name(it.node);
              if (scene.run.scenario.persistence == Persistence::snapshot)
                return Incident{it.node, msg::kSnapshots(who), msg::kSnapshotted(who), msg::kSnapshotMark()};
              return Incident{it.node, msg::kDiskLags(who), msg::kDiskLagged(who), msg::kDiskMark()};
            },
            [&](const Restarted& it) -> Found {
              const Phrase who = display.name(it.node);
              const Millis away = scene.run.scenario.downtime;
              return Incident{it.node, away > Millis{0} ? msg::kRestartsAway(who, away) : msg::kRestarts(who),
                              msg::kRestarted(who), msg::kRestartMark()};
            },
            [&](const Evicted& it) -> Found {
              const Phrase who = display.name(it.node);
              const Phrase key = scene.view.describe(it.node, it.key);
              return Incident{it.node, msg::kEvicts(who, key), msg::kEvicted(who, key), msg::kEvictMark(),
                              short_word(it.key)};
            },
            [&](const ServerClockJumped& it) -> Found {
              return clock_jump(it.node, display.name(it.node), it.amount);
            },
            [&](const ServerClockDrifted& it) -> Found {
              return clock_drift(it.node, display.name(it.node), it.drift);
            },
            [&](const Split& it) -> Found {
              return Incident{it.node, msg::kSplits(display.replica(it.node, it.replica)),
                              msg::kWasSplit(display.name(it.node)), msg::kSplitMark()};
            },
            [&](const Repointed& it) -> Found {
              return Incident{.where = it.node,
                              .line = msg::kRepoints(display.name(old_master_of(it.node))),
                              .is_fault = false};
            },
            [&](const Demoted& it) -> Found {
              const NodeId old = old_master_of(it.node);
              return Incident{.where = old,
                              .line = msg::kDemotes(display.name(old)),
                              .mark = msg::kDemoteMark(),
                              .is_fault = false};
            },
            [&](const Reconnected& it) -> Found {
              return Incident{.where = it.thread,
                              .line = msg::kReconnects(display.name(it.thread), display.name(it.node)),
                              .cause = reconnection_cause(scene, it),
                              .is_fault = false};
            },
            [&](const WaitScoped& it) -> Found {
              return Incident{
                  .where = it.node,
                  .line = (it.scope == WaitScope::all ? msg::kWaitsForAll : msg::kWaitsForOwn)(code("WAIT")),
                  .is_fault = false};
            },
            [](const auto&) -> Found { return std::nullopt; },
        },
        scene.event().what);
  }
};

}  // namespace

const ServerWords& redis_words() {
  static const RedisWords words;
  return words;
}

}  // namespace locklab
