// Does on real servers what a run's events tell, and checks them against the model as it goes: every reply,
// and what a server holds after every call, expiry and fault there. One thread may use it at a time.
#pragma once
#include "real/redis/twin.hpp"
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
  Node& node(NodeId id) { return redis_->node(id); }

 private:
  Twin& twin_of(const Call& call);
  void move_to(Instant at);
  void compare_servers();
  [[noreturn]] void reject(ThreadId thread, const Call& call, std::string modelled, std::string real);
  [[noreturn]] void reject(Disagreement found);

  std::shared_ptr<ServerPool> pool_;
  Scenario scenario_;
  std::shared_ptr<RedisTwin> redis_;
  std::vector<std::shared_ptr<Twin>> twins_;
  std::optional<Reply> heard_;
  Instant at_{};
  int steps_ = 0;
};

}  // namespace locklab::real
