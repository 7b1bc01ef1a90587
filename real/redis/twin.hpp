// The twin of a run's Redis nodes.
#pragma once
#include "real/redis/expected_keys.hpp"
#include "real/replay/server_pool.hpp"
#include "real/replay/twin.hpp"

namespace locklab::real {

class RedisTwin final : public Twin {
 public:
  explicit RedisTwin(ServerPool& pool) : pool_(pool) {}

  [[nodiscard]] bool stands_for(NodeId server) const override { return is_redis(server); }
  [[nodiscard]] std::string name(NodeId server) const override;
  void begin(const Scenario& scenario) override;
  void move_to(Instant at) override;
  void see(const Event& event) override;
  std::optional<Reply> call(ThreadId connection, const Call& call, bool again) override;
  std::optional<Disagreement> compare() override;
  void end() override;
  [[nodiscard]] std::optional<Reply> reply_when_late(const Call& call) const override;
  [[nodiscard]] bool is_as_good(const event::Answered& modelled, const Reply& real) const override;
  void require_support(const Call& call) override;

  // Between begin() and end().
  Node& node(NodeId id);
  // All nodes are compared next, also those that nothing has touched.
  void distrust_all();

 private:
  struct WatchedNode {
    std::unique_ptr<Node> servers;
    ExpectedKeys keys;
    ExpectedKeys old_masters_keys;
    bool unchecked = false;
  };

  WatchedNode& touch(NodeId id);
  ExpectedKeys& changing_keys(NodeId id);
  // Calls use(clients) for the node's master, and for its old master if it has one.
  void on_masters(NodeId id, const auto& use);
  void require_scope(const event::WaitScoped& needed);

  ServerPool& pool_;
  std::vector<WatchedNode> nodes_;
  Instant at_{};
};

}  // namespace locklab::real
