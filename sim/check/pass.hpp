// One exhaustive search through one Precision: progress, then safety, then whether the lock can get stuck.
#pragma once
#include <chrono>
#include <map>
#include <set>

#include "sim/check/breadth_first_search.hpp"
#include "sim/check/idle_calls.hpp"
#include "sim/check/search.hpp"
#include "sim/check/timetable.hpp"
#include "sim/run/confirm.hpp"

namespace locklab::checking {

class Pass {
 public:
  // The search must begin again through this precision.
  struct Refinement {
    Precision precision;
  };

  // This property can get no verdict, though the others may.
  struct Undecidable {
    Property property;
    Obstacle obstacle;
  };

  // Only the properties in `asked` are searched for. Throws DesignMistake if the design does not compile.
  Pass(const Design& design, const Scenario& scenario, Properties asked, const Precision& precision,
       const CheckOptions& options, std::chrono::steady_clock::time_point start, Shortcut shortcut = {});

  // Throws Refinement, Undecidable, Unrepresentable and MistakenRun. What it has found by then stands.
  void run();

  // A property that was asked for and is not here has no verdict from this pass.
  [[nodiscard]] const std::map<Property, Finding>& findings() const { return findings_; }
  // Those of which it has seen a violation that was not real.
  [[nodiscard]] Properties unconfirmed() const { return unconfirmed_; }
  // The lines at which it overslept on the ways to a violation that turned out not to be real.
  [[nodiscard]] const std::set<int>& overslept() const { return overslept_; }
  // Likewise, the estimates in doubt.
  [[nodiscard]] const std::set<Estimate>& doubtful() const { return doubtful_; }
  [[nodiscard]] Millis longest_span() const { return search_.longest_span(); }
  [[nodiscard]] Properties exercised() const { return search_.exercised(); }
  [[nodiscard]] std::optional<Limit> limit() const { return limit_; }
  [[nodiscard]] std::uint64_t states() const { return search_.store().size(); }
  [[nodiscard]] std::size_t bytes() const { return search_.bytes(); }
  // Only a search of every state can tell.
  [[nodiscard]] std::optional<std::vector<int>> lines_never_run() const;
  StateGraph graph();

 private:
  bool explore(std::vector<StateId> roots, std::optional<Move> first_move, Properties sought,
               const std::function<void()>& after_level = {});
  [[nodiscard]] bool is_sought(Property property) const;
  void check_assumptions();
  void check_outsiders();
  void check_counters();
  void try_shortcut();
  bool within_limits();
  void examine(const std::vector<CandidateViolation>& candidates, Properties sought);
  void test_stuck(std::vector<StateId> states);
  void search_for_loops(std::vector<StateId> roots, Move first_move, Property property);
  void examine_loops(Property property);
  bool confirm_loop(const Edges& candidate, Property property);
  bool confirm(Property property, const std::vector<Suspect>& suspects);
  void conclude(Property property);
  void settle(Finding finding);

  const Scenario& scenario_;
  Scenario narrowed_;
  Precision precision_;
  const CheckOptions& options_;
  std::chrono::steady_clock::time_point start_;
  Shortcut shortcut_;
  CompiledDesign compiled_;
  BreadthFirstSearch search_;
  Confirmer confirmer_;
  IdleCallAudit idle_calls_;
  int last_line_;                                 // of the design
  std::uint64_t next_check_of_counters_ = 2'000;  // states

  std::map<Property, Finding> findings_;
  Properties unconfirmed_;  // a way to a violation was seen, but has not been confirmed
  std::set<int> overslept_;
  std::set<Estimate> doubtful_;
  std::set<Estimate> being_tried_;  // on the ways that have yet to be confirmed
  std::optional<Limit> limit_;
  bool searched_all_ = false;
};

}  // namespace locklab::checking
