// Proofs from a view of one client, or of a few, among outsiders. docs/checking.md has the argument.
//
// They hold for every stock and every number of clients. A view finds no violation, since its runs are not
// real.
#pragma once
#include "model/support/unrepresentable.hpp"
#include "sim/check/precision.hpp"

namespace locklab::checking {

class Views {
 public:
  // The scenario has been fitted to the design. All views together take at most half of the limit on states.
  Views(const Design& design, const Scenario& scenario, const CheckOptions& options);

  // Tries to prove those that it has not failed at. The view of one client may take so many states.
  void prove(Properties asked, std::uint64_t most_states);
  // The same, but only as often as a search of so many states can afford.
  void prove_if_worthwhile(Properties asked, std::uint64_t states);

  [[nodiscard]] Properties proved() const { return proved_; }
  [[nodiscard]] std::uint64_t states() const { return states_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }  // of the largest
  [[nodiscard]] Properties exercised() const { return exercised_; }
  [[nodiscard]] const std::optional<std::vector<int>>& dead_lines() const { return dead_lines_; }

 private:
  enum class Outcome : std::uint8_t { ended, too_large, refused };

  void prove_of_several(Properties asked);
  Outcome search(int clients, Properties asked, std::uint64_t most_states);
  bool adapt(const Unrepresentable& refusal);

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Design& design_;
  Scenario scenario_;
  const CheckOptions options_;
  Precision precision_;
  Properties untried_;
  Properties proved_;
  Properties exercised_;
  std::optional<std::vector<int>> dead_lines_;  // once the view of one client has ended
  std::uint64_t states_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint64_t next_try_;  // states
};

}  // namespace locklab::checking
