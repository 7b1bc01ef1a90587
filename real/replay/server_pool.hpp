// What the conformance checks of all threads share: the nodes that no run is using, ZooKeeper, and the
// totals.
#pragma once
#include <memory>
#include <mutex>
#include <vector>

#include "real/redis/node.hpp"
#include "real/shop/database.hpp"
#include "real/zookeeper/server.hpp"
#include "sim/run/result.hpp"

namespace locklab::real {

class ServerPool {
 public:
  explicit ServerPool(Program program, DatabaseKind database = DatabaseKind::sqlite)
      : program_(std::move(program)), database_(database) {}

  // An idle node, or else a new one. It still holds what its last run left.
  std::unique_ptr<Node> take();
  // Only for a node whose run ended well: any other may be in any state.
  void give_back(std::unique_ptr<Node> node);

  // The same for a shop.
  std::unique_ptr<Database> take_database();
  void give_back(std::unique_ptr<Database> shop);

  // It starts when a run first needs it.
  ZooKeeperServer& zookeeper();

  // Of the last run, once that has been asked for.
  void want_shop() { wants_shop_ = true; }
  void offer_shop(const std::function<std::string()>& file);
  [[nodiscard]] std::string shop() const;

  void count(const RealStats& more);
  [[nodiscard]] RealStats stats() const;

 private:
  const Program program_;
  const DatabaseKind database_;
  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Node>> idle_;
  std::vector<std::unique_ptr<Database>> idle_shops_;
  std::unique_ptr<ZooKeeperServer> zookeeper_;
  std::atomic<bool> wants_shop_ = false;
  std::string shop_;
  RealStats stats_;
};

}  // namespace locklab::real
