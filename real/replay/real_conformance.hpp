// Does on real servers what a run's events tell, and checks them against the model as it goes: every reply,
// and what a server holds after every call, expiry and fault there. One thread may use it at a time.
#pragma once
#include <memory>
#include <vector>

#include "model/spec/scenario.hpp"
#include "real/redis/expected_keys.hpp"
#include "real/replay/server_pool.hpp"
#include "real/shop/twin.hpp"
#include "real/zookeeper/twin.hpp"
#include "sim/run/conformance_check.hpp"

namespace locklab::real {

class RealConformance final : public ConformanceCheck {
 public:
  RealConformance(std::shared_ptr<ServerPool> pool, Scenario scenario);

  void begin(int stock) override;
  Reply answer(Instant at, const event::Answered& modelled) override;
  [[nodiscard]] std::optional<Reply> last_heard() const override { return heard_; }
  void see(const Event& event) override;
  void end(Instant at, Properties violated) override;

  // Between begin() and end().
  Node& node(NodeId id) { return *nodes_.at(index(id)).servers; }

 private:
  struct WatchedNode {
    std::unique_ptr<Node> servers;
    ExpectedKeys keys;
    bool unchecked = false;
  };

  void act_on(const Event::What& what);
  std::optional<Reply> ask(ThreadId thread, const Call& call, bool again);
  Clients& clients_of(NodeId node) { return nodes_.at(index(node)).servers->clients(); }
  void move_to(Instant at);
  // The node's keys are due for a check, once the events that follow have told what changed.
  ExpectedKeys& changing_keys(NodeId node);
  Node& acting_on(NodeId node);
  ZooKeeperTwin& zookeeper();
  void check_servers();
  void check(std::optional<Disagreement> found);
  [[noreturn]] void reject(ThreadId thread, const Call& call, std::string modelled, std::string real);
  [[noreturn]] void reject(Disagreement found);

  std::shared_ptr<ServerPool> pool_;
  Scenario scenario_;
  std::vector<WatchedNode> nodes_;
  ShopTwin shop_;
  std::optional<ZooKeeperTwin> zookeeper_;
  std::optional<Reply> heard_;
  bool shop_unchecked_ = false;
  bool znodes_unchecked_ = false;
  Instant at_{};
  int steps_ = 0;
};

}  // namespace locklab::real
