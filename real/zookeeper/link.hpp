// The way from one client to a real ZooKeeper, which can be cut. It carries one connection at a time, and
// changes no byte.
#pragma once
#include <atomic>
#include <thread>

#include "real/zookeeper/server.hpp"

namespace locklab::real {

class ZooKeeperLink final : public ZooKeeperEndpoint {
 public:
  explicit ZooKeeperLink(const ZooKeeperServer& server);
  ~ZooKeeperLink() override;
  ZooKeeperLink(const ZooKeeperLink&) = delete;
  ZooKeeperLink& operator=(const ZooKeeperLink&) = delete;

  [[nodiscard]] std::string address() const override;
  void await(std::string_view goal, const std::function<bool()>& done) const override {
    server_.await(goal, done);
  }

  // The client's next request never arrives, and its connection closes. It may then connect again.
  void cut_at_next_request() { cuts_ = true; }
  [[nodiscard]] int connections_made() const { return connections_made_; }

 private:
  void serve();
  void carry(const Descriptor& client, const Descriptor& server);

  const ZooKeeperServer& server_;
  Descriptor listener_;
  Descriptor stop_;
  std::atomic<bool> cuts_ = false;
  std::atomic<int> connections_made_ = 0;
  std::thread carrier_;
};

}  // namespace locklab::real
