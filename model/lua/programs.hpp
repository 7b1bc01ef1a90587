// The states of a design's processes, as numbers that a World can hold and copy.
//
// A state is a history: all that the process was resumed with and was answered. Histories form a tree whose
// edges are remembered, so a step that some process has taken before costs a lookup and runs no Lua. One
// thread may use it at a time.
#pragma once
#include <deque>
#include <memory>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "model/design.hpp"
#include "model/lua/action.hpp"

namespace locklab {

class Vm;

struct ProgramState {
  std::uint32_t node = 0;  // 0: the process has not started
  bool operator==(const ProgramState&) const = default;
};

class Programs {
 public:
  Programs(const Design& design, const Scenario& scenario);
  ~Programs();
  Programs(const Programs&) = delete;
  Programs& operator=(const Programs&) = delete;

  // Resumes thread `slot`, moves `state` on, and gives what the process did. Throws DesignMistake.
  const std::vector<Action>& resume(ProgramState& state, int slot, const Reply& input, Answerer& answerer);

  // The call that thread `slot` is waiting on.
  [[nodiscard]] const Action& call(const ProgramState& state, int slot) const;

  // Keeps memory bounded. It may forget every state, so call it only when no World is in use.
  void trim();

 private:
  struct Node {
    std::uint32_t parent = 0;
    int slot = 0;
    Reply input;
    std::vector<std::int64_t> answers;
    std::vector<Action> actions;
    std::vector<const Action*> calls;  // by slot
  };

  // A Lua state, and the node that it stands at.
  struct Machine {
    std::unique_ptr<Vm> vm;
    std::uint32_t node = 0;
    std::uint64_t last_use = 0;
  };

  std::uint32_t run(std::uint32_t from, int slot, const Reply& input, Answerer& answerer);
  Machine& machine_at(std::uint32_t node);

  std::shared_ptr<const CompiledDesign> design_;
  Scenario scenario_;
  std::deque<Node> nodes_;
  // From a node, a slot, an input and the answers so far, to the next question or the next node.
  std::unordered_map<std::string, std::variant<Question, std::uint32_t>> edges_;
  std::size_t bytes_ = 0;
  std::vector<Machine> machines_;
  std::uint64_t uses_ = 0;

  // The step in progress.
  std::string key_;
  std::vector<std::int64_t> answers_;
};

}  // namespace locklab
