#include "real/replay/server_pool.hpp"

namespace locklab::real {

std::unique_ptr<Node> ServerPool::take() {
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
  stats_.name = node->master().name();
  return node;
}

void ServerPool::give_back(std::unique_ptr<Node> node) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(node));
}

std::unique_ptr<Database> ServerPool::take_database() {
  const std::scoped_lock lock(mutex_);
  if (idle_shops_.empty()) idle_shops_.push_back(open_database(database_, program_.timeout));
  std::unique_ptr<Database> shop = std::move(idle_shops_.back());
  idle_shops_.pop_back();
  stats_.database = shop->name();
  return shop;
}

void ServerPool::give_back(std::unique_ptr<Database> shop) {
  const std::scoped_lock lock(mutex_);
  idle_shops_.push_back(std::move(shop));
}

ZooKeeperServer& ServerPool::zookeeper() {
  const std::scoped_lock lock(mutex_);
  if (!zookeeper_) zookeeper_ = std::make_unique<ZooKeeperServer>(program_.timeout);
  stats_.zookeeper = zookeeper_->version();
  return *zookeeper_;
}

void ServerPool::offer_shop(const std::function<std::string()>& file) {
  if (!wants_shop_) return;
  const std::scoped_lock lock(mutex_);
  shop_ = file();
}

std::string ServerPool::shop() const {
  const std::scoped_lock lock(mutex_);
  return shop_;
}

void ServerPool::count(const RealStats& more) {
  const std::scoped_lock lock(mutex_);
  stats_.runs += more.runs;
  stats_.commands += more.commands;
  stats_.mismatches += more.mismatches;
  if (more.sentinel) stats_.sentinel = more.sentinel;
}

RealStats ServerPool::stats() const {
  const std::scoped_lock lock(mutex_);
  return stats_;
}

}  // namespace locklab::real
