#include "real/zookeeper/client.hpp"

#include <fmt/core.h>
#include <zookeeper/zookeeper.h>

#include <algorithm>
#include <span>
#include <tuple>
#include "model/support/overloaded.hpp"

namespace locklab::real {
namespace {

// Long, since it is never waited for: see lose_session().
constexpr Millis kReplaySession{12'000};
constexpr int kLongestData = 64 << 10;

void on_change(zhandle_t* /*handle*/, int type, int /*state*/, const char* /*path*/, void* flag) {
  if (type != ZOO_SESSION_EVENT) *static_cast<std::atomic<bool>*>(flag) = true;
}

void on_synced(int /*status*/, const char* /*path*/, const void* flag) {
  *static_cast<std::atomic<bool>*>(const_cast<void*>(flag)) = true;  // NOLINT(*-const-cast): we gave it
}

zhandle_t* open_session(const ZooKeeperEndpoint& server, Millis session, const clientid_t* existing) {
  [[maybe_unused]] static const bool quiet = (zoo_set_debug_level(ZooLogLevel{}), true);
  zhandle_t* handle = zookeeper_init(server.address().c_str(), nullptr, static_cast<int>(session.count()),
                                     existing, nullptr, 0);
  if (handle == nullptr) server.fail("cannot be reached");
  return handle;
}

}  // namespace

ZooKeeperClient::ZooKeeperClient(const ZooKeeperEndpoint& server, std::string root,
                                 std::optional<Millis> live_session)
    : server_(server),
      root_(std::move(root)),
      live_(live_session.has_value()),
      handle_(open_session(server, live_session.value_or(kReplaySession), nullptr), zookeeper_close) {
  server_.await("open a session", [this] { return connected(); });
}

// To close a session ends it on the server as a time-out does, but at a chosen moment. The client then comes
// back with it, as it would after its silence, and is told that it has expired.
void ZooKeeperClient::lose_session() {
  const clientid_t session = *zoo_client_id(handle_.get());
  int state = 0;
  while (state != ZOO_EXPIRED_SESSION_STATE) {
    handle_.reset();
    handle_.reset(open_session(server_, kReplaySession, &session));
    server_.await("end a session", [&] {
      state = zoo_state(handle_.get());
      return state == ZOO_CONNECTED_STATE || state == ZOO_EXPIRED_SESSION_STATE;
    });
  }
}

bool ZooKeeperClient::succeeded(int status, std::initializer_list<int> expected) const {
  if (status == ZOK || std::ranges::count(expected, status) > 0) return status == ZOK;
  if (status == ZCONNECTIONLOSS || status == ZOPERATIONTIMEOUT) throw ConnectionLost{};
  if (status == ZSESSIONEXPIRED || status == ZINVALIDSTATE) throw SessionOver{};
  server_.fail(fmt::format("refused a call: {}", zerror(status)));
}

std::optional<Reply> ZooKeeperClient::call(const zk::Request& request, int slot) {
  using Answer = std::optional<Reply>;
  const std::string path = root_ + request.path;
  const auto flag = [](bool value) { return Reply::integer(value ? 1 : 0); };
  const auto watch = [&](bool wanted, bool of_children) {
    return wanted ? watches_[{request.path, of_children, slot}] = &flags_.emplace_back() : nullptr;
  };
  try {
    return std::visit(
        Overloaded{
            [&](const zk::Create& it) -> Answer { return create(path, it); },
            [&](zk::Get) -> Answer { return get(path); },
            [&](const zk::Set& it) -> Answer {
              return flag(succeeded(
                  zoo_set(handle_.get(), path.c_str(), it.data.data(), static_cast<int>(it.data.size()), -1),
                  {ZNONODE}));
            },
            [&](zk::Delete) -> Answer {
              return flag(succeeded(zoo_delete(handle_.get(), path.c_str(), -1), {ZNONODE, ZNOTEMPTY}));
            },
            [&](zk::Exists it) -> Answer { return exists(path, watch(it.watch, false)); },
            [&](zk::Children it) -> Answer { return children(path, watch(it.watch, true)); },
            [&](const zk::Await& it) { return await({request.path, it.of_children, it.watcher}); },
        },
        request.operation);
  } catch (const ConnectionLost&) {
    return Reply::failure("the connection to ZooKeeper was lost");
  } catch (const SessionOver&) {
    session_over_ = true;
    return Reply::failure("the session is over");
  }
}

bool ZooKeeperClient::can_answer(const zk::Request& request) const {
  const auto& awaited = std::get<zk::Await>(request.operation);
  const auto found = watches_.find({request.path, awaited.of_children, awaited.watcher});
  return found == watches_.end() || *found->second || expired();
}

bool ZooKeeperClient::connected() const { return zoo_state(handle_.get()) == ZOO_CONNECTED_STATE; }

bool ZooKeeperClient::expired() const { return zoo_state(handle_.get()) == ZOO_EXPIRED_SESSION_STATE; }

Reply ZooKeeperClient::create(const std::string& path, const zk::Create& wanted) {
  const std::string& data = wanted.data;
  const int flags = (wanted.ephemeral ? ZOO_EPHEMERAL : 0) | (wanted.sequential ? ZOO_SEQUENCE : 0) |
                    (wanted.container ? ZOO_CONTAINER : 0);
  std::string made(path.size() + 16, '\0');
  const int status = zoo_create(handle_.get(), path.c_str(), data.data(), static_cast<int>(data.size()),
                                &ZOO_OPEN_ACL_UNSAFE, flags, made.data(), static_cast<int>(made.size()));
  if (status == ZNONODE) {
    const Reply parent = create(path.substr(0, path.rfind('/')), {.container = live_});
    return parent.kind == Reply::Kind::error ? parent : create(path, wanted);
  }
  if (status == ZNOCHILDRENFOREPHEMERALS || status == ZBADARGUMENTS) return Reply::error(zerror(status));
  return succeeded(status, {ZNODEEXISTS}) ? Reply::text(made.c_str() + root_.size()) : Reply{};
}

Reply ZooKeeperClient::get(const std::string& path) {
  std::string data(kLongestData, '\0');
  int size = kLongestData;
  if (!succeeded(zoo_get(handle_.get(), path.c_str(), 0, data.data(), &size, nullptr), {ZNONODE})) return {};
  return Reply::text(data.substr(0, std::max(size, 0)));
}

Reply ZooKeeperClient::exists(const std::string& path, std::atomic<bool>* watch) {
  const int status =
      zoo_wexists(handle_.get(), path.c_str(), watch != nullptr ? on_change : nullptr, watch, nullptr);
  return Reply::integer(succeeded(status, {ZNONODE}) ? 1 : 0);
}

Reply ZooKeeperClient::children(const std::string& path, std::atomic<bool>* watch) {
  String_vector listed{};
  const std::unique_ptr<String_vector, int (*)(String_vector*)> owned(&listed, deallocate_String_vector);
  const int status =
      zoo_wget_children(handle_.get(), path.c_str(), watch != nullptr ? on_change : nullptr, watch, &listed);
  if (!succeeded(status, {ZNONODE})) exists(path, watch);
  Reply names = Reply::array({});
  for (const char* name : std::span(listed.data, listed.count)) names.items.push_back(Reply::text(name));
  return names;
}

// Notices of change and the ends of calls come through one queue, so after a call's end none is outstanding.
std::optional<Reply> ZooKeeperClient::await(const Watch& watch) {
  exists("/", nullptr);
  std::atomic<bool>& synced = flags_.emplace_back();
  succeeded(zoo_async(handle_.get(), "/", on_synced, &synced));
  server_.await("answer", [&] { return synced.load(); });
  const auto found = watches_.find(watch);
  if (found == watches_.end()) return Reply::failure("the watch went with an earlier session");
  if (!*found->second) return std::nullopt;
  watches_.erase(found);
  return Reply::integer(1);
}

}  // namespace locklab::real
