// Does on a real ZooKeeper what one run's events tell, and compares its znodes with the model's.
#pragma once
#include "model/trace/event.hpp"
#include "real/replay/mismatch.hpp"
#include "real/zookeeper/client.hpp"

namespace locklab::real {

class ZooKeeperTwin {
 public:
  explicit ZooKeeperTwin(ZooKeeperServer& server);

  std::optional<Reply> call(ThreadId thread, const Words& words);
  void see(const Event& event);

  // With no step.
  std::optional<Disagreement> compare(Instant at);
  // Leaves nothing of the run on the server.
  void clear();

 private:
  using Znodes = std::map<std::string, std::string>;
  void list_under(const std::string& path, Znodes& found);

  const ZooKeeperServer& server_;
  std::string root_;
  ZooKeeperClient onlooker_;  // it sees the whole tree
  std::map<ClientId, ZooKeeperClient> clients_;
  Znodes modelled_;
};

}  // namespace locklab::real
