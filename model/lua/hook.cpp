// What is done before each Lua instruction: count it, note its line, and step in where Lua offers no
// metamethod.
#include <fmt/core.h>

#include <lua.hpp>

#include "model/error.hpp"
#include "model/lua/host.hpp"

namespace locklab {
namespace {

// One instruction's frame. What it pushes is dropped when it goes.
class Frame {
 public:
  Frame(lua_State* thread, lua_Debug* frame) : lua_(thread), frame_(frame), top_(lua_gettop(thread)) {}
  ~Frame() {
    if (std::uncaught_exceptions() == 0) lua_settop(lua_, top_);
  }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  // A hook cannot replace an instruction, so the result of `#` is put right before the next one.
  std::optional<Host::Length> length(const Instruction& instruction) {
    const int table = push(instruction.b());
    if (!lua_istable(lua_, table) || luaL_getmetafield(lua_, table, "__len") != LUA_TNIL) return std::nullopt;
    return Host::Length{instruction.a() + 1, first_border(lua_, table)};
  }

  // Lua finds a table unequal to any number. An open number that does equal one can be replaced by it.
  void compare(int open, int number) {
    const int value = push(open);
    if (!is_open_number(lua_, value) || lua_type(lua_, number) != LUA_TNUMBER) return;
    call_runtime("equal", {value, number});
    if (lua_toboolean(lua_, -1) != 0) make_exact(open);
  }

  void compare_with(int open, double number) {
    lua_pushnumber(lua_, number);
    compare(open, lua_gettop(lua_));
  }

  void make_exact(int local) {
    const int value = push(local);
    if (!is_open_number(lua_, value)) return;
    call_runtime("exact", {value});
    lua_setlocal(lua_, frame_, local + 1);
  }

  void inspect(int local) {
    const int value = push(local);
    if (lua_type(lua_, value) == LUA_TSTRING) call_runtime("inspect", {value});
  }

  int push(int local) {
    lua_getlocal(lua_, frame_, local + 1);
    return lua_gettop(lua_);
  }

 private:
  void call_runtime(const char* function, std::initializer_list<int> arguments) {
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, Host::of(lua_).runtime);
    lua_getfield(lua_, -1, function);
    for (const int argument : arguments) lua_pushvalue(lua_, argument);
    if (lua_pcall(lua_, static_cast<int>(arguments.size()), 1, 0) != LUA_OK)
      throw DesignMistake(lua_tostring(lua_, -1));
  }

  lua_State* lua_;
  lua_Debug* frame_;
  int top_;
};

void guard_open_values(Frame frame, const Instruction& it) {
  constexpr int kImmediateBias = 127;
  const Op op = it.op();
  if (op == Op::eq) {
    frame.compare(it.a(), frame.push(it.b()));
    frame.compare(it.b(), frame.push(it.a()));
  }
  if (op == Op::eqi) frame.compare_with(it.a(), it.b() - kImmediateBias);
  if (it.constant) frame.compare_with(it.a(), *it.constant);
  if (op == Op::lt || op == Op::le) {
    frame.inspect(it.a());
    frame.inspect(it.b());
  }
  if (op == Op::gettable) frame.make_exact(it.c());
  if (op == Op::settable) frame.make_exact(it.b());
  for (int part = 0; op == Op::forprep && part < 3; ++part) frame.make_exact(it.a() + part);
}

}  // namespace

void before_instruction(lua_State* thread, lua_Debug* frame) {
  Host& host = Host::of(thread);
  if (--host.instructions_left < 0) {
    throw DesignMistake(
        "an endless loop: millions of instructions ran with no command, sleep() or work() between them");
  }
  if (frame->currentline < 0) return;
  const Instruction& instruction = host.design.code.instructions[frame->currentline];
  if (const auto length = std::exchange(host.length_to_set, std::nullopt)) {
    lua_pushinteger(thread, length->value);
    lua_setlocal(thread, frame, length->local);
  }
  if (frame->currentline >= host.design.design_address) {
    host.line = instruction.line;
    host.ran[frame->currentline] = true;
    if (instruction.op() == Op::len) host.length_to_set = Frame(thread, frame).length(instruction);
  }
  if (host.design.opens_times()) guard_open_values(Frame(thread, frame), instruction);
}

}  // namespace locklab
