// The twin of ZooKeeper. The server starts when a run first calls it.
#pragma once
#include <map>

#include "real/replay/server_pool.hpp"
#include "real/replay/twin.hpp"
#include "real/zookeeper/client.hpp"
#include "real/zookeeper/link.hpp"

namespace locklab::real {

class ZooKeeperTwin final : public Twin {
 public:
  explicit ZooKeeperTwin(ServerPool& pool) : pool_(pool) {}

  [[nodiscard]] bool stands_for(NodeId server) const override { return server == kZooKeeper; }
  [[nodiscard]] std::string name(NodeId /*server*/) const override { return "ZooKeeper"; }
  void begin(const Scenario& scenario) override;
  void see(const Event& event) override;
  std::optional<Reply> call(ThreadId connection, const Call& call, bool again) override;
  std::optional<Disagreement> compare() override;
  // Leaves nothing of the run on the server.
  void end() override;
  [[nodiscard]] std::optional<Reply> reply_when_late(const Call& call) const override;
  // The order of children is the server's own; see sim/run/real_orders.hpp.
  [[nodiscard]] bool is_as_good(const event::Answered& modelled, const Reply& real) const override;

 private:
  using Znodes = std::map<std::string, std::string>;

  struct Session {
    Session(const ZooKeeperServer& server, const std::string& root) : link(server), client(link, root) {}
    // The connection is cut under the call, and the client comes back with its session.
    std::optional<Reply> call_in_vain(const zk::Request& request, int slot);

    ZooKeeperLink link;
    ZooKeeperClient client;
    bool misses_connection = false;  // in its next call
  };

  // A run's own part of the server's tree.
  struct Subtree {
    explicit Subtree(ZooKeeperServer& shared);
    void list_under(const std::string& path, Znodes& found);

    const ZooKeeperServer& server;
    std::string root;
    ZooKeeperClient onlooker;  // it sees the whole tree
    std::map<ClientId, Session> sessions;
  };

  Session& session_of(ClientId client);

  ServerPool& pool_;
  std::unique_ptr<Subtree> tree_;
  Znodes modelled_;
  bool unchecked_ = false;
};

}  // namespace locklab::real
