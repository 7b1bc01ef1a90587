// What commands do around an exhaustive search.
#pragma once
#include <chrono>
#include <optional>
#include <string>

#include "cli/io/console.hpp"
#include "cli/io/outputs.hpp"
#include "real/replay/confirm.hpp"
#include "real/replay/real_replay.hpp"
#include "sim/check/check.hpp"

namespace locklab::cli {

// Shows the states, the rate, the memory and the verdicts of a search that takes long.
class CheckMeter {
 public:
  explicit CheckMeter(Language language) : language_(language) {}

  // Another search begins. `label` stands before its figures.
  void restart(std::string label);
  void update(const CheckProgress& progress);
  // The verdict is shown as soon as the search has proved to be a long one.
  void settle(const Finding& finding);

 private:
  void show_verdicts();

  Language language_;
  std::string label_;
  std::uint64_t states_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  StatusLine line_;
  std::vector<std::string> unshown_verdicts_;
  bool is_long_ = false;
};

// Whether the search is to be kept short (sim/survey/endless.hpp). If so, it says why.
bool warn_if_endless(const Design& design, const Scenario& scenario);

// Replays each counterexample on real servers, and notes that in `result`. If a server disagrees, it shows
// that, and gives the exit code.
std::optional<ExitCode> confirm_for_real(Result& result, const RealReplay& real, const Outputs& outputs);

}  // namespace locklab::cli
