#include "model/servers/redis/lua51/open_hook.hpp"

#include <cmath>
#include <lua.hpp>

#include "model/servers/redis/lua51/bounds.hpp"
#include "model/servers/redis/lua51/convert.hpp"

namespace locklab::lua51 {
namespace {

// Of the registry. Changed operands wait in the slots after it.
constexpr int kHookSlot = 2;

// Those of Lua 5.1's opcodes that look at a number or into a text.
enum class Op : std::uint8_t {
  gettable = 6,
  settable = 9,
  self = 11,
  add,
  sub,
  mul,
  div,
  mod,
  pow,
  unm,
  len = 20,
  concat,
  eq = 23,
  lt,
  le,
  forprep = 32
};

OpenHook* hook_of(lua_State* lua) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, kHookSlot);
  auto* hook = static_cast<OpenHook*>(lua_touserdata(lua, -1));
  lua_pop(lua, 1);
  return hook;
}

// One instruction that is about to run. An operand from kFirstConstant on is a constant, and any other a
// register.
class Step {
 public:
  Step(lua_State* lua, lua_Debug* frame, OpenHook& hook)
      : lua_(lua),
        frame_(frame),
        hook_(hook),
        values_(*hook.values),
        it_(hook.listing.instructions[frame->currentline - Listing::kFirstAddress]) {}

  void finish_last() {
    for (; !hook_.changed.empty(); hook_.changed.pop_back()) {
      lua_rawgeti(lua_, LUA_REGISTRYINDEX, kHookSlot + static_cast<int>(hook_.changed.size()));
      lua_setlocal(lua_, frame_, hook_.changed.back() + 1);
    }
    if (hook_.result) set(hook_.result->first, hook_.result->second);
    hook_.result.reset();
  }

  void guard() {
    const auto a = static_cast<int>(it_.word >> 6U & 0xFFU);
    const auto c = static_cast<int>(it_.word >> 14U & 0x1FFU);
    const auto b = static_cast<int>(it_.word >> 23U);
    switch (const auto op = static_cast<Op>(it_.word & 0x3FU)) {
      case Op::gettable:
      case Op::self:
        return use_as_key(c);
      case Op::settable:
        return use_as_key(b);
      case Op::add:
        return calculate(Operation::add, a, b, c);
      case Op::sub:
        return calculate(Operation::sub, a, b, c);
      case Op::mul:
        return calculate(Operation::mul, a, b, c);
      case Op::div:
        return calculate(Operation::div, a, b, c);
      case Op::mod:
        return calculate(Operation::mod, a, b, c);
      case Op::pow:
        return calculate(Operation::pow, a, b, c);
      case Op::unm:
        return calculate(Operation::unm, a, b, b);
      case Op::len:
        return measure(push(b));
      case Op::concat:
        return concatenate(b, c);
      case Op::eq:
      case Op::lt:
      case Op::le:
        return compare(op, b, c);
      case Op::forprep:
        for (int bound = a; bound < a + 3; ++bound) make_plain(bound);
        return;
    }
  }

 private:
  static constexpr int kFirstConstant = 256;

  int push(int operand) {
    if (operand < kFirstConstant) {
      lua_getlocal(lua_, frame_, operand + 1);
      return lua_gettop(lua_);
    }
    const Listing::Constant& constant =
        hook_.listing.constants[it_.first_constant + operand - kFirstConstant];
    if (const auto* number = std::get_if<double>(&constant)) {
      lua_pushnumber(lua_, *number);
    } else if (const auto* text = std::get_if<std::string>(&constant)) {
      push_text(lua_, *text);
    } else {
      lua_pushnil(lua_);
    }
    return lua_gettop(lua_);
  }

  void set(int local, double number) {
    lua_pushnumber(lua_, number);
    lua_setlocal(lua_, frame_, local + 1);
  }

  // For this instruction only.
  void change(int local, double number) {
    hook_.changed.push_back(local);
    push(local);
    lua_rawseti(lua_, LUA_REGISTRYINDEX, kHookSlot + static_cast<int>(hook_.changed.size()));
    set(local, number);
  }

  [[nodiscard]] bool is_text(int at) const { return lua_type(lua_, at) == LUA_TSTRING; }
  [[nodiscard]] bool is_open_at(int at) const {
    return lua_type(lua_, at) == LUA_TNUMBER && is_open(lua_tonumber(lua_, at));
  }

  std::optional<double> as_number(int at) {
    if (const auto open = is_text(at) ? values_.number_in(text_at(lua_, at)) : std::nullopt) return open;
    return lua_isnumber(lua_, at) != 0 ? std::optional(lua_tonumber(lua_, at)) : std::nullopt;
  }

  void use_as_key(int operand) {
    const int key = push(operand);
    if (is_text(key)) values_.require_no_seal(text_at(lua_, key));
    if (is_open_at(key)) set(operand, values_.exact(lua_tonumber(lua_, key)));
  }

  void make_plain(int local) {
    const std::optional<double> number = as_number(push(local));
    if (number && is_open(*number)) set(local, values_.exact(*number));
  }

  void measure(int at) {
    const std::string_view text = is_text(at) ? text_at(lua_, at) : "";
    if (!values_.tokens_before(text, text.size()).empty()) values_.require_no_symbol(text);
  }

  // With any other operand there is an error, or a metamethod whose own instructions are seen.
  void calculate(Operation operation, int into, int first, int second) {
    const std::optional<double> left = as_number(push(first));
    const std::optional<double> right = as_number(push(second));
    if (!left || !right || (!is_open(*left) && !is_open(*right))) return;
    hook_.result = {into, values_.calculate(operation, *left, operation == Operation::unm ? 0 : *right)};
    if (is_open(*left)) change(first, 1);
    if (is_open(*right)) change(second, 1);
  }

  // The operands are temporaries, so each open number can be replaced by its text.
  void concatenate(int first, int last) {
    const int top = lua_gettop(lua_);
    bool calls_script = false;
    for (int local = first; local <= last; ++local, lua_settop(lua_, top))
      calls_script |= lua_isstring(lua_, push(local)) == 0;
    std::string joined;
    std::string sources;
    for (int local = first; local <= last; ++local, lua_settop(lua_, top)) {
      if (calls_script && is_open_at(push(local))) make_plain(local);
      if (const int value = push(local); is_open_at(value)) {
        push_text(lua_, values_.text_of(lua_tonumber(lua_, value), {Notation::Kind::lua51}));
        lua_setlocal(lua_, frame_, local + 1);
      }
      const int value = push(local);
      if (is_text(value)) sources.append(text_at(lua_, value)).push_back(' ');
      // What a metamethod gives is joined to the others unseen.
      if (calls_script) values_.require_no_symbol(text_at(lua_, value));
      joined += text_at(lua_, value);
    }
    values_.require_no_look_alike(joined, sources);
  }

  // A NaN makes every comparison false, so only one that holds needs other operands.
  void compare(Op op, int first, int second) {
    const int left = push(first);
    const int right = push(second);
    if (is_text(left) && is_text(right)) {
      if (op != Op::eq) return values_.require_known_order(text_at(lua_, left), text_at(lua_, right));
      values_.require_no_seal(text_at(lua_, left));
      return values_.require_no_seal(text_at(lua_, right));
    }
    if (lua_type(lua_, left) != LUA_TNUMBER || lua_type(lua_, right) != LUA_TNUMBER) return;
    const double low = lua_tonumber(lua_, left);
    const double high = lua_tonumber(lua_, right);
    if ((!is_open(low) && !is_open(high)) || !values_.is_below(low, high, op != Op::lt)) return;
    if (op == Op::eq && !values_.is_below(high, low, true)) return;
    const double common = is_open(low) ? (is_open(high) ? 0 : high) : low;
    if (is_open(low)) change(first, op == Op::eq ? common : -HUGE_VAL);
    if (is_open(high)) change(second, op == Op::eq ? common : HUGE_VAL);
  }

  lua_State* lua_;
  lua_Debug* frame_;
  OpenHook& hook_;
  OpenValues& values_;
  const Listing::Instruction& it_;
};

void before_instruction(lua_State* lua, lua_Debug* frame) {
  if (frame->event == LUA_HOOKCOUNT) return count_instructions(lua, frame);
  if (frame->currentline < Listing::kFirstAddress) return;
  const int top = lua_gettop(lua);
  Step step(lua, frame, *hook_of(lua));
  step.finish_last();
  step.guard();
  lua_settop(lua, top);
}

}  // namespace

void OpenHook::install(lua_State* lua) {
  lua_pushlightuserdata(lua, this);
  lua_rawseti(lua, LUA_REGISTRYINDEX, kHookSlot);
  lua_sethook(lua, before_instruction, LUA_MASKCOUNT | LUA_MASKLINE, lua_gethookcount(lua));
}

OpenValues* open_values(lua_State* lua) {
  const OpenHook* hook = hook_of(lua);
  return hook != nullptr ? hook->values : nullptr;
}

}  // namespace locklab::lua51
