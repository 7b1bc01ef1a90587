// Makes the run of any number of a random search. Each thread has one.
#pragma once
#include <map>

#include "sim/memo/world_memo.hpp"
#include "sim/run/confirm.hpp"

namespace locklab {

// To hasten a wait may outlast a deadline that each try would have put off, so some runs do not.
constexpr bool hastens(std::uint64_t run) { return run % 13 != 12; }

class Runner {
 public:
  struct Outcome {
    int stock = 0;
    bool cut = false;
    bool overslept = false;
    Properties violated;
    std::map<Property, Suspect> suspects;  // if asked for
  };

  // It uses a memo for as long as that pays, if it is told how many runs it is to make.
  Runner(const Design& design, const Scenario& scenario, std::uint64_t seed, std::uint64_t planned_runs = 0)
      : design_(design),
        scenario_(scenario),
        seed_(seed),
        planned_runs_(planned_runs),
        stocks_(scenario.stocks()) {}

  // `wanted` are the properties of which a suspect is to be made. Throws MistakenRun.
  Outcome run(std::uint64_t number, ConformanceCheck* conformance, Properties wanted);

  Confirmer& confirmer(int stock);
  [[nodiscard]] int first_stock() const { return stocks_.front(); }
  [[nodiscard]] Properties exercised() const;

 private:
  void begin(std::optional<Run>& run, int stock, Observer* observer, Run::Dice dice);
  ModelContext& context_for(int stock);

  const Design& design_;
  const Scenario& scenario_;
  std::uint64_t seed_;
  std::uint64_t planned_runs_;
  std::vector<int> stocks_;
  std::unique_ptr<Programs> programs_;
  std::map<int, ModelContext> contexts_;
  std::optional<WorldMemo> memo_;
  std::map<int, Confirmer> confirmers_;
};

}  // namespace locklab
