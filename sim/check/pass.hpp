// One exhaustive search through one Lens: progress, then safety, then whether the lock can get stuck.
#pragma once
#include <chrono>
#include <map>
#include <set>

#include "sim/check/explorer.hpp"
#include "sim/check/timetable.hpp"

namespace locklab::checking {

class Pass {
 public:
  // The search must begin again through this lens.
  struct Refocus {
    Lens lens;
  };

  // Only the properties in `asked` are searched for. Throws DesignMistake if the design does not compile.
  Pass(const Design& design, const Scenario& scenario, Properties asked, const Lens& lens,
       const CheckOptions& options, std::chrono::steady_clock::time_point start);

  // Throws Refocus, Unrepresentable and MistakenRun. What it has found by then stands.
  void run();

  // A property that was asked for and is not here has no verdict from this pass.
  [[nodiscard]] const std::map<Property, Finding>& findings() const { return findings_; }
  [[nodiscard]] std::optional<Limit> limit() const { return limit_; }
  [[nodiscard]] std::uint64_t states() const { return explorer_.store().size(); }
  [[nodiscard]] std::size_t bytes() const { return explorer_.bytes(); }
  // Only a search of every state can tell.
  [[nodiscard]] std::optional<std::vector<int>> lines_never_run() const;
  StateGraph graph();

 private:
  bool explore(std::vector<StateId> roots, std::optional<Move> first_move, Properties sought);
  bool within_limits();
  void examine(const std::vector<Sighting>& sightings, Properties sought);
  void test_liveness(std::vector<StateId> roots, Move first_move, Property property);
  std::set<StateId> loop_for_ever(std::vector<StateId> looping);
  void confirm(Property property, const std::vector<std::optional<Schedule>>& schedules);
  void conclude(Property property);

  const Design& design_;
  const Scenario& scenario_;
  Scenario narrowed_;
  Lens lens_;
  const CheckOptions& options_;
  std::chrono::steady_clock::time_point start_;
  CompiledDesign compiled_;
  Explorer explorer_;

  std::map<Property, Finding> findings_;
  Properties doubted_;  // a path to a violation was found, but no real timing for it
  std::optional<Limit> limit_;
  bool searched_all_ = false;
};

}  // namespace locklab::checking
