// One session with a real ZooKeeper, through its C client.
#pragma once
#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <optional>

#include <tuple>
#include "model/servers/call.hpp"
#include "model/servers/zookeeper/calls.hpp"
#include "real/zookeeper/server.hpp"

struct _zhandle;  // NOLINT(bugprone-reserved-identifier): ZooKeeper's name

namespace locklab::real {

class ZooKeeperClient {
 public:
  // Paths are taken to lie under `root`. A `live_session` is one in real time, among other clients, that
  // expires after so long a silence. Only that makes its parents containers, since the server deletes those
  // in its own time.
  ZooKeeperClient(const ZooKeeperEndpoint& server, std::string root, std::optional<Millis> live_session = {});

  // There is no reply if it awaits a watch that has not fired, and a failure if the connection is lost or the
  // session is over.
  std::optional<Reply> call(const zk::Request& request, int slot = 0);
  // Whether call() has a reply to this. It costs no word to the server.
  [[nodiscard]] bool can_answer(const zk::Request& request) const;
  [[nodiscard]] bool connected() const;
  [[nodiscard]] bool expired() const;

  void lose_session();
  [[nodiscard]] bool session_over() const { return session_over_; }

 private:
  using Handle = std::unique_ptr<_zhandle, int (*)(_zhandle*)>;
  using Watch = std::tuple<std::string, bool, int>;  // the path, whether of its children, and the slot
  struct ConnectionLost {};
  struct SessionOver {};

  Reply create(const std::string& path, const zk::Create& wanted);
  Reply get(const std::string& path);
  Reply children(const std::string& path, std::atomic<bool>* watch);
  Reply exists(const std::string& path, std::atomic<bool>* watch);
  std::optional<Reply> await(const Watch& watch);
  // Whether the status is ZOK. It gives false for one that the caller expects, and throws on any other.
  bool succeeded(int status, std::initializer_list<int> expected = {}) const;

  const ZooKeeperEndpoint& server_;
  std::string root_;
  bool live_;
  bool session_over_ = false;
  std::deque<std::atomic<bool>> flags_;  // the client's thread sets them, for as long as it runs
  std::map<Watch, std::atomic<bool>*> watches_;
  Handle handle_;
};

}  // namespace locklab::real
