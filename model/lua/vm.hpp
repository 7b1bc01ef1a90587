// One client process: a design and the runtime (the .lua files here) in a sandboxed Lua 5.4 state.
//
// What it does follows from what it is resumed with and from the answers to its questions, and from nothing
// else. Limits and mistakes are C++ exceptions thrown through Lua, so that no pcall can catch them; after
// any exception the state must be reset().
#pragma once
#include <memory>
#include <string>
#include <vector>

#include "model/lua/action.hpp"
#include "model/lua/arena.hpp"
#include "model/lua/bytecode.hpp"
#include "model/scenario.hpp"

struct lua_State;
struct lua_Debug;

namespace locklab {

// A design and the runtime, compiled once for all processes.
struct CompiledDesign {
  // A syntax error is a DesignMistake.
  explicit CompiledDesign(std::string_view source);

  Code code;
  std::vector<std::string> runtime_chunks;
  int design_address = 0;  // the design's instructions are this one and all later ones
  std::string design_chunk;
};

class Vm {
 public:
  Vm(std::shared_ptr<const CompiledDesign> design, const Scenario& scenario);

  // Back to a process that has not started.
  void reset();

  // Runs thread `slot`, and those that it starts or frees, until all wait. Throws DesignMistake.
  std::vector<Action> resume(int slot, const Reply& input, Answerer& answerer);

  // Pushes the design's globals, for a caller that only reads them.
  lua_State* push_globals();

 private:
  friend struct HostFunctions;

  void load_runtime(const Scenario& scenario);
  void before_instruction(lua_State* thread, lua_Debug* frame);

  std::shared_ptr<const CompiledDesign> design_;
  Arena arena_;
  lua_State* lua_;

  // The resume() in progress.
  Answerer* answerer_ = nullptr;
  std::vector<Action> actions_;
  int instructions_left_ = 0;
  int questions_left_ = 0;
  int line_ = 0;  // of the design's last instruction
  struct {
    int local = 0;
    std::int64_t length = 0;
  } length_to_set_;
};

}  // namespace locklab
