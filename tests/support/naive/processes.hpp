// A design's processes, which run its Lua on exact values. Two are one state only if they have the same
// fingerprint, clock readings and tokens included.
#pragma once
#include <deque>
#include <unordered_map>
#include <variant>

#include "model/lua/programs/machines.hpp"
#include "model/lua/programs/programs.hpp"
#include "tests/support/naive/blanks.hpp"
#include "tests/support/naive/every_draw.hpp"
#include "tests/support/naive/waiters.hpp"

namespace locklab::testing::naive {

class Processes final : public Programs {
 public:
  // A process, apart from what is blanked out of it.
  struct Outline {
    std::uint32_t number = 0;
    Blanks blanks;
    std::set<int> waiting;  // slots
  };

  Processes(const Design& design, const Scenario& scenario, EveryDraw& time, bool blanks_tokens);

  const std::vector<Action>& resume(ProgramState& state, int slot, const Reply& input,
                                    Answerer& answerer) override;
  const Action& call(const ProgramState& state, int slot) override {
    return *nodes_[state.node].calls.at(slot);
  }
  [[nodiscard]] const CompiledDesign& design() const override { return design_; }

  [[nodiscard]] const Outline& outline(const ProgramState& state) const { return nodes_[state.node].outline; }
  // Since the last call of this.
  Deeds take_deeds() { return std::exchange(deeds_, {}); }
  // How often Lua has had to run.
  [[nodiscard]] std::size_t steps_run() const { return steps_.size(); }

 private:
  struct Node {
    const History* history = nullptr;  // one of those that lead here
    std::map<int, const Action*> calls;
    Waiters waiters;
    Outline outline;
  };

  struct Step {
    History history;
    std::vector<Action> actions;
    Deeds deeds;
    std::uint32_t to = 0;
  };

  std::int64_t answer(const Question& question, Answerer& world);
  const Step& run(std::uint32_t from, History history, std::string key, Answerer& world);
  std::uint32_t number_of(Node node, std::string fingerprint);

  CompiledDesign design_;
  Machines machines_;
  EveryDraw& time_;
  bool blanks_tokens_;
  std::deque<Node> nodes_;
  std::deque<Step> steps_;
  // By a node, a slot, an input and the answers so far.
  std::unordered_map<std::string, std::variant<Question, const Step*>> known_;
  std::unordered_map<std::string, std::uint32_t> node_numbers_;
  std::unordered_map<std::string, std::uint32_t> outline_numbers_;
  Deeds deeds_;
};

}  // namespace locklab::testing::naive
