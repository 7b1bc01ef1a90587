// The C++ side of the runtime: the functions of its `host` table, and the hook that sees each instruction.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "model/lua/action.hpp"
#include "model/lua/source/compiled_design.hpp"
#include "model/open/number.hpp"
#include "model/spec/scenario.hpp"

struct lua_State;
struct lua_Debug;

namespace locklab {

// What a process in a load test needs to have otherwise than one in the world.
struct Tuning {
  int most_threads = 32;
  std::optional<Millis> retry;  // in place of the scenario's
};

// What they work on. Every thread of a Lua state points to its Host from Lua's extra space.
struct Host final : Answerer {
  explicit Host(const CompiledDesign& compiled) : design(compiled), ran(compiled.code.instructions.size()) {}
  static Host& of(lua_State* lua);
  // It passes the question on, within the limit of one resume().
  std::int64_t answer(const Question& question) override;

  const CompiledDesign& design;
  std::vector<bool> ran;              // by address
  int runtime = 0;                    // a reference to the runtime's table, in the registry
  const void* open_number = nullptr;  // the metatable of open numbers

  // The resume() in progress.
  Answerer* answerer = nullptr;
  std::vector<Action> actions;
  int instructions_left = 0;
  int questions_left = 0;
  int line = 0;  // of the design's last instruction
  struct Length {
    int local = 0;
    std::int64_t value = 0;
    std::string tokens;  // of a text, whose real length may then be greater
  };
  std::optional<Length> length_to_set;

  // A counter, to be put in its register before the next instruction.
  struct Count {
    int local = 0;
    double before = 0;  // of a sum
    std::optional<Number> of_loop;
    std::int64_t last = 0;  // of a loop
  };
  std::optional<Count> count_to_set;
  bool accumulates = false;                 // the design's last instruction is `x = x + n`
  std::vector<const Instruction*> counted;  // in this resume()
};

void push_host_table(lua_State* lua, const Scenario& scenario, const Tuning& tuning);
void before_instruction(lua_State* thread, lua_Debug* frame);

// The last two give the number of results.
std::string_view view_at(lua_State* lua, int at);
int push_text(lua_State* lua, std::string_view text);
int push_integer(lua_State* lua, std::int64_t number);

// Lua lets `#` give any border of a table with holes. Here it is the first.
std::int64_t first_border(lua_State* lua, int at);

}  // namespace locklab
