// What the witnesses of all threads share: the nodes that no run is using, and the totals.
#pragma once
#include <memory>
#include <mutex>
#include <vector>

#include "real/redis/node.hpp"
#include "sim/result.hpp"

namespace locklab::real {

class NodePool {
 public:
  explicit NodePool(Program program) : program_(std::move(program)) {}

  // An idle node, or else a new one. It still holds what its last run left.
  std::unique_ptr<Node> take();
  // Only for a node whose run ended well: any other may be in any state.
  void give_back(std::unique_ptr<Node> node);

  void count(const RealStats& more);
  [[nodiscard]] RealStats stats() const;

 private:
  const Program program_;
  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Node>> idle_;
  RealStats stats_;
};

}  // namespace locklab::real
