#include "real/node_pool.hpp"

namespace locklab::real {

std::unique_ptr<Node> NodePool::take() {
  std::unique_lock lock(mutex_);
  if (!idle_.empty()) {
    std::unique_ptr<Node> node = std::move(idle_.back());
    idle_.pop_back();
    return node;
  }
  lock.unlock();
  auto node = std::make_unique<Node>(program_);
  lock.lock();
  stats_.server = node->master().version();
  return node;
}

void NodePool::give_back(std::unique_ptr<Node> node) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(node));
}

void NodePool::count(const RealStats& more) {
  const std::scoped_lock lock(mutex_);
  stats_.runs += more.runs;
  stats_.commands += more.commands;
  stats_.mismatches += more.mismatches;
}

RealStats NodePool::stats() const {
  const std::scoped_lock lock(mutex_);
  return stats_;
}

}  // namespace locklab::real
