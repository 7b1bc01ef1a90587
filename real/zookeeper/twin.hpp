// The twin of ZooKeeper. The server starts when a run first calls it.
#pragma once
#include <map>

#include "real/replay/server_pool.hpp"
#include "real/replay/twin.hpp"
#include "real/zookeeper/client.hpp"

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

 private:
  using Znodes = std::map<std::string, std::string>;

  // A run's own part of the server's tree.
  struct Subtree {
    explicit Subtree(ZooKeeperServer& shared);
    void list_under(const std::string& path, Znodes& found);

    const ZooKeeperServer& server;
    std::string root;
    ZooKeeperClient onlooker;  // it sees the whole tree
    std::map<ClientId, ZooKeeperClient> clients;
  };

  ZooKeeperClient& client_of(ClientId client);

  ServerPool& pool_;
  std::unique_ptr<Subtree> tree_;
  Znodes modelled_;
  bool unchecked_ = false;
};

}  // namespace locklab::real
