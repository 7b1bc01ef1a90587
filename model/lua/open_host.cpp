#include "model/lua/open_host.hpp"

#include <array>
#include <cmath>
#include <lua.hpp>

#include "model/lua/host.hpp"
#include "model/support/unrepresentable.hpp"

namespace locklab {
namespace {

int push_truth(lua_State* lua, bool value) {
  lua_pushboolean(lua, value ? 1 : 0);
  return 1;
}

int push_result(lua_State* lua, const std::optional<Number>& number) {
  if (!number || (number->is_known() && number->is_integer && std::abs(number->offset) >= 0x1p53)) return 0;
  push_number(lua, *number);
  return 1;
}

// A counter changes in place, since what a comparison finds out is true of every variable that holds it.
void write_back(lua_State* lua, int at, const Number& number) {
  if (!number.is_count()) return;
  push_text(lua, seal(number));
  lua_rawseti(lua, at, 1);
}

// ---- Numbers. Those that give nothing need exact operands. ----

int calculate(lua_State* lua) {
  static constexpr std::array<const char*, 13> kNames{"add", "sub",   "mul",  "div", "idiv", "mod",  "pow",
                                                      "unm", "floor", "ceil", "min", "max",  nullptr};
  const auto operation = static_cast<Operation>(luaL_checkoption(lua, 1, nullptr, kNames.data()));
  Number left = number_at(lua, 2);
  const Number right = lua_isnoneornil(lua, 3) ? Number{} : number_at(lua, 3);
  if (!std::exchange(Host::of(lua).accumulates, false) || operation > Operation::sub)
    return push_result(lua, arithmetic_of(lua).calculate(operation, left, right));

  const std::optional<Number> sum =
      arithmetic_of(lua).accumulate(left, operation == Operation::sub ? negated(right) : right);
  write_back(lua, 2, left);
  return push_result(lua, sum);
}

int compare_numbers(lua_State* lua) {
  static constexpr std::array<const char*, 4> kRelations{"<", "<=", "==", nullptr};
  const int relation = luaL_checkoption(lua, 1, nullptr, kRelations.data());
  Number left = number_at(lua, 2);
  Number right = number_at(lua, 3);
  Arithmetic arithmetic = arithmetic_of(lua);
  const bool holds =
      relation == 2 ? arithmetic.is_equal(left, right) : arithmetic.is_below(left, right, relation == 1);
  write_back(lua, 2, left);
  write_back(lua, 3, right);
  return push_truth(lua, holds);
}

int exact_number(lua_State* lua) {
  push_number(lua, arithmetic_of(lua).exact(number_at(lua, 1)));
  return 1;
}

// Whether it is an integer, and whether it is sure to be whole.
int type_of_number(lua_State* lua) {
  const Number number = number_at(lua, 1);
  if (number.form == Number::Form::unread) refine(number.estimate);
  return push_truth(lua, number.is_integer) + push_truth(lua, number.is_whole());
}

// Whether it is sure to be a whole number between the two.
int is_within(lua_State* lua) {
  const Number number = number_at(lua, 1);
  if (number.form == Number::Form::unread) return push_truth(lua, false);
  const auto [low, high] = arithmetic_of(lua).bounds_of(number);
  return push_truth(lua, number.is_whole() && low >= lua_tonumber(lua, 2) && high <= lua_tonumber(lua, 3));
}

// A plain number; and if the rest is open, its two symbols, as numbers and as a text.
int duration_of(lua_State* lua) {
  const Number span = arithmetic_of(lua).duration(number_at(lua, 1));
  if (!span.plus || !span.minus) return push_result(lua, span);
  return push_integer(lua, std::llround(span.offset)) + push_integer(lua, span.plus->symbol) +
         push_integer(lua, span.minus->symbol) +
         push_text(lua, time_text(span.plus->symbol) + time_text(span.minus->symbol));
}

Symbol new_symbol(lua_State* lua, const Question& question) {
  return static_cast<Symbol>(Host::of(lua).answer(question));
}

int read_wall_clock(lua_State* lua) {
  Host& host = Host::of(lua);
  if (!host.design.guards.reads_wall_clock) refuse(Obstacle::exact_clock);
  const auto drift = static_cast<Drift>(host.answer({Question::Kind::drift}));
  if (drift != Drift{} && !arithmetic_of(lua).may_estimate()) refuse(Obstacle::drifting_clock);
  Number reading = Number::reading(new_symbol(lua, {Question::Kind::wall_symbol}));
  reading.drift = drift;
  if (drift != Drift{}) reading.read_at = new_symbol(lua, {Question::Kind::true_wall_symbol});
  return push_result(lua, reading);
}

int read_monotonic_clock(lua_State* lua) {
  return push_result(lua, Number::reading(new_symbol(lua, {Question::Kind::monotonic_symbol})));
}

// It is given the least and the greatest value, and a reading of the monotonic clock.
int draw_open(lua_State* lua) {
  const Question question{Question::Kind::random_symbol, lua_tointeger(lua, 1), lua_tointeger(lua, 2)};
  if (lua_tonumber(lua, 1) < -kLongestOffset || lua_tonumber(lua, 2) > kLongestOffset)
    refuse(Obstacle::vast_range);
  Number drawn =
      Number::span(new_symbol(lua, question), number_at(lua, 3).plus.value_or(Number::Term{}).symbol);
  drawn.is_drawn = true;
  return push_result(lua, drawn);
}

// ---- Texts ----

const TextGuards& guards_of(lua_State* lua) { return Host::of(lua).design.guards; }

int spell_number(lua_State* lua) {
  static constexpr std::array<const char*, 5> kKinds{"word", "tostring", "", "fixed", nullptr};
  const Notation notation{static_cast<Notation::Kind>(luaL_checkoption(lua, 2, nullptr, kKinds.data())),
                          static_cast<int>(lua_tointeger(lua, 3))};
  const std::optional<std::string> text = arithmetic_of(lua).text_of(number_at(lua, 1), notation);
  return text ? push_text(lua, *text) : 0;
}

// Whether no argument is an open number, or a text with a symbol or a seal.
int is_plain(lua_State* lua) {
  for (int at = lua_gettop(lua); at > 0; --at) {
    if (is_open_number(lua, at) ||
        (lua_type(lua, at) == LUA_TSTRING && !guards_of(lua).is_plain(view_at(lua, at))))
      return push_truth(lua, false);
  }
  return push_truth(lua, true);
}

// Gives back its arguments.
int each_text(lua_State* lua, const auto& check) {
  for (int at = 1; at <= lua_gettop(lua); ++at) {
    if (lua_type(lua, at) == LUA_TSTRING) check(view_at(lua, at));
  }
  return lua_gettop(lua);
}

int inspect(lua_State* lua) {
  return each_text(lua, [&](std::string_view text) { guards_of(lua).require_no_symbol(text); });
}

// They were made of no symbol.
int made(lua_State* lua) {
  return each_text(lua, [&](std::string_view text) { guards_of(lua).require_no_look_alike(text); });
}

// Gives back a text, which was made of the second.
int joined(lua_State* lua) {
  guards_of(lua).require_no_look_alike(view_at(lua, 1), view_at(lua, 2));
  lua_settop(lua, 1);
  return 1;
}

int tokens_before_place(lua_State* lua) {
  const auto size = static_cast<std::size_t>(std::max<lua_Integer>(lua_tointeger(lua, 2), 0));
  return push_text(lua, guards_of(lua).tokens_before(view_at(lua, 1), size));
}

constexpr auto kOpenFunctions = std::to_array<luaL_Reg>({
    {"calculate", calculate},
    {"compare", compare_numbers},
    {"exact", exact_number},
    {"type_of", type_of_number},
    {"is_within", is_within},
    {"duration", duration_of},
    {"wall_clock", read_wall_clock},
    {"monotonic_clock", read_monotonic_clock},
    {"draw", draw_open},
    {"spell", spell_number},
    {"number_in", [](lua_State* lua) { return push_result(lua, Arithmetic::number_in(view_at(lua, 1))); }},
    {"is_plain", is_plain},
    {"inspect", inspect},
    {"comparable", [](lua_State* lua) { return each_text(lua, require_no_seal); }},
    {"made", made},
    {"joined", joined},
    {"tokens_before", tokens_before_place},
    {"has_open_time", [](lua_State* lua) { return push_truth(lua, has_open_time(view_at(lua, 1))); }},
    {"is_open", [](lua_State* lua) { return push_truth(lua, is_open_number(lua, 1)); }},
    {"need_real_tokens",
     [](lua_State* /*lua*/) -> int { throw Unrepresentable{Unrepresentable::Cause::tokens}; }},
    {nullptr, nullptr},
});

}  // namespace

void add_open_functions(lua_State* lua) { luaL_setfuncs(lua, kOpenFunctions.data(), 0); }

bool is_open_number(lua_State* lua, int at) {
  if (!lua_istable(lua, at) || lua_getmetatable(lua, at) == 0) return false;
  const bool open = lua_topointer(lua, -1) == Host::of(lua).open_number;
  lua_pop(lua, 1);
  return open;
}

Number number_at(lua_State* lua, int at) {
  if (!lua_istable(lua, at)) return Number::known(lua_tonumber(lua, at), lua_isinteger(lua, at) != 0);
  lua_rawgeti(lua, at, 1);
  const Number number = unseal(view_at(lua, -1));
  lua_pop(lua, 1);
  return number;
}

void push_number(lua_State* lua, const Number& number) {
  lua_checkstack(lua, 3);
  if (number.is_known())
    return number.is_integer ? lua_pushinteger(lua, std::llround(number.offset))
                             : lua_pushnumber(lua, number.offset);
  lua_createtable(lua, 1, 0);
  push_text(lua, seal(number));
  lua_rawseti(lua, -2, 1);
  lua_rawgeti(lua, LUA_REGISTRYINDEX, Host::of(lua).runtime);
  lua_getfield(lua, -1, "Open");
  lua_setmetatable(lua, -3);
  lua_pop(lua, 1);
}

Arithmetic arithmetic_of(lua_State* lua) {
  Host& host = Host::of(lua);
  return {host, host.design.estimates, host.line};
}

}  // namespace locklab
