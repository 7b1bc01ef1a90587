// Runs again on real servers what the model ran (docs/real-servers.md).
//
// A conformance check throws a Mismatch when a server disagrees with the model, and an InputError when a
// server fails to start, dies or hangs. No server or file outlives the program, however it ends.
#pragma once
#include <memory>
#include <string>

#include "model/spec/scenario.hpp"
#include "real/replay/coverage.hpp"
#include "real/replay/mismatch.hpp"
#include "real/shop/database.hpp"
#include "sim/run/conformance_check.hpp"
#include "sim/run/replay.hpp"
#include "sim/run/result.hpp"

namespace locklab {

namespace real {
class ServerPool;
}  // namespace real

// Any number of threads may share one. It starts servers when a run first needs them, and reuses them for
// later runs, also of other designs and scenarios.
class RealReplay {
 public:
  static constexpr Millis kTimeout{10'000};

  // `server` is what --server names: a path, or a name on PATH. If it is empty, the installed Redis is used.
  // Throws an InputError if there is no such program. A server that is silent for `timeout` has hung.
  explicit RealReplay(const std::string& server = {}, Millis timeout = kTimeout,
                      real::DatabaseKind database = real::DatabaseKind::sqlite);

  // The scenario, with what is left open narrowed to what these servers do.
  [[nodiscard]] Scenario narrowed(Scenario scenario) const;
  [[nodiscard]] ConformanceFactory conformance_checks(const Scenario& scenario) const;

  // See real/sentinel/live_replay.hpp.
  [[nodiscard]] Replay replay_with_sentinel(const Trace& saved) const;

  // From then on, shop_file() gives the shop of the run that ended last, as a SQLite file.
  void keep_shop() const;
  [[nodiscard]] std::string shop_file() const;

  // Totals over all conformance checks so far.
  [[nodiscard]] RealStats stats() const;

 private:
  std::shared_ptr<real::ServerPool> pool_;
};

}  // namespace locklab
