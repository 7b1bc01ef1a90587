#include "real/replay/real_replay.hpp"

#include "real/replay/real_conformance.hpp"
#include "real/sentinel/live_replay.hpp"

namespace locklab {

RealReplay::RealReplay(const std::string& server, Millis timeout, real::DatabaseKind database)
    : pool_(std::make_shared<real::ServerPool>(real::Program{real::find_server(server), timeout}, database)) {
  real::allow_many_descriptors();
}

Scenario RealReplay::narrowed(Scenario scenario) const {
  const bool may_lag = scenario.faults.has(Fault::failover) || scenario.faults.has(Fault::split_brain);
  if (scenario.wait_scope != WaitScope::either || !may_lag) return scenario;
  std::unique_ptr<real::Node> node = pool_->take();
  scenario.wait_scope = node->master().wait_scope();
  pool_->give_back(std::move(node));
  return scenario;
}

ConformanceFactory RealReplay::conformance_checks(const Scenario& scenario) const {
  return [pool = pool_, scenario] { return std::make_unique<real::RealConformance>(pool, scenario); };
}

Replay RealReplay::replay_with_sentinel(const Trace& saved) const { return real::replay_live(saved, pool_); }

void RealReplay::keep_shop() const { pool_->want_shop(); }

std::string RealReplay::shop_file() const { return pool_->shop(); }

RealStats RealReplay::stats() const { return pool_->stats(); }

}  // namespace locklab
