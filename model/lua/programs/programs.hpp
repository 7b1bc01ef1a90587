// The states of a design's processes, as small values that a World can hold and copy.
//
// Steps are remembered, so one that some process has taken before costs a lookup and runs no Lua. One thread
// may use a Programs at a time.
#pragma once
#include <vector>

#include "model/lua/action.hpp"

namespace locklab {

struct CompiledDesign;

struct ProgramState {
  std::uint32_t node = 0;       // 0: the process has not started
  std::vector<Symbol> symbols;  // the world's names for the symbols that the process knows
  bool operator==(const ProgramState&) const = default;
};

class Programs {
 public:
  virtual ~Programs() = default;

  // Resumes thread `slot`, moves `state` on, and gives what the process did, until the next call of this.
  // The words of a call are to be had from call(). Throws DesignMistake.
  virtual const std::vector<Action>& resume(ProgramState& state, int slot, const Reply& input,
                                            Answerer& answerer) = 0;

  // The call that thread `slot` is waiting on.
  virtual const Action& call(const ProgramState& state, int slot) = 0;

  [[nodiscard]] virtual const CompiledDesign& design() const = 0;

  // Keeps memory bounded. It may forget every state, so call it only when no World is in use, and gives
  // whether it did.
  virtual bool trim() { return false; }
};

}  // namespace locklab
