// What is done before each Lua instruction: count it, note its line, and step in where Lua offers no
// metamethod.
#include <algorithm>
#include <cmath>
#include <lua.hpp>

#include "model/lua/host.hpp"
#include "model/lua/open_host.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kEndlessComputing{
    "an endless loop: millions of instructions ran with no command, sleep() or work() between them",
    "这是一个死循环：执行了几百万条指令，其间没有任何命令、sleep() 或 work()。循环里需要有 sleep() "
    "或一条命令，并且要能退出。"};

}  // namespace locklab::err

namespace locklab {
namespace {

// One instruction's frame. What it pushes is dropped when it goes.
class Frame {
 public:
  Frame(lua_State* thread, lua_Debug* frame)
      : lua_(thread), frame_(frame), top_(lua_gettop(thread)), design_(Host::of(thread).design) {}
  ~Frame() {
    if (std::uncaught_exceptions() == 0) lua_settop(lua_, top_);
  }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  // A hook cannot replace an instruction, so the result of `#` is put right before the next one.
  std::optional<Host::Length> table_length(const Instruction& instruction) {
    const int table = push(instruction.b());
    if (!lua_istable(lua_, table) || has_metamethod(table, "__len")) return std::nullopt;
    return Host::Length{instruction.a() + 1, first_border(lua_, table)};
  }

  void open_text_length(const Instruction& instruction) {
    const std::string_view text = text_in(instruction.b());
    if (std::string tokens = design_.guards.tokens_before(text, text.size()); !tokens.empty())
      Host::of(lua_).length_to_set = {instruction.a() + 1, std::ssize(text), std::move(tokens)};
  }

  void set_length(const Host::Length& length) {
    lua_pushinteger(lua_, length.value);
    if (!length.tokens.empty()) {
      lua_pushlstring(lua_, length.tokens.data(), length.tokens.size());
      call_runtime("open_length", {top_ + 1, top_ + 2});
    }
    lua_setlocal(lua_, frame_, length.local);
  }

  // Lua finds a table unequal to any number. An open number that does equal one can be replaced by it.
  void compare(int open, int other) {
    const int value = push(open);
    if (lua_type(lua_, value) == LUA_TSTRING && lua_type(lua_, other) == LUA_TSTRING)
      require_no_seal(text_at(value));
    if (!is_open_number(lua_, value) || is_open_number(lua_, other)) return;
    if (lua_type(lua_, other) == LUA_TNUMBER) {
      call_runtime("if_equal", {value, other});
      lua_setlocal(lua_, frame_, open + 1);
    } else if (has_metamethod(other, "__eq")) {
      make_exact(open);
    }
  }

  void compare_both(int first, int second) {
    compare(first, push(second));
    compare(second, push(first));
  }

  // For a text that is a key, or is compared with a constant.
  void compare_text(int local) { require_no_seal(text_in(local)); }

  // Lua itself adds to a plain number, and the sum is then replaced. An open one goes to a metamethod.
  void accumulate(const Instruction& it) {
    Host& host = Host::of(lua_);
    const bool is_temporary = lua_getlocal(lua_, frame_, it.b() + 1)[0] == '(';
    if (it.counts == Counts::if_local && is_temporary) return;
    const int value = lua_gettop(lua_);
    const bool by_register = it.op() == Op::add || it.op() == Op::sub;
    host.accumulates =
        lua_type(lua_, value) != LUA_TNUMBER || (by_register && lua_type(lua_, push(it.c())) != LUA_TNUMBER);
    if (!arithmetic_of(lua_).may_count()) return;
    count_once(it);
    if (!host.accumulates) host.count_to_set = {.local = it.a(), .before = lua_tonumber(lua_, value)};
  }

  // The loop's own registers then hold its counter and its last value, but for the instant in which Lua
  // steps.
  void begin_loop(const Instruction& it) {
    const std::array bounds{push(it.a()), push(it.a() + 1), push(it.a() + 2)};
    const auto is_fit = [this](int at) {
      return lua_isinteger(lua_, at) != 0 && std::abs(lua_tonumber(lua_, at)) < 0x1p53;
    };
    if (!std::ranges::all_of(bounds, is_fit) || lua_tointeger(lua_, bounds[2]) == 0) return;
    const lua_Integer first = lua_tointeger(lua_, bounds[0]);
    const lua_Integer last = lua_tointeger(lua_, bounds[1]) -
                             (lua_tointeger(lua_, bounds[1]) - first) % lua_tointeger(lua_, bounds[2]);
    const auto counter = arithmetic_of(lua_).start_loop(static_cast<double>(first), static_cast<double>(last),
                                                        lua_tonumber(lua_, bounds[2]));
    if (!counter) return;
    Host& host = Host::of(lua_);
    host.count_to_set = {.local = it.a(), .of_loop = counter, .last = last};
    host.counted.push_back(&it + it.bx() + 1);
  }

  void turn_loop(const Instruction& it) {
    const int value = push(it.a());
    if (!is_open_number(lua_, value)) return;
    count_once(it);
    Number counter = number_at(lua_, value);
    const int last = push(it.a() + 1);
    const std::optional<Number> next = arithmetic_of(lua_).next_turn(counter, lua_tonumber(lua_, last));
    if (next)
      Host::of(lua_).count_to_set = {.local = it.a(), .of_loop = next, .last = lua_tointeger(lua_, last)};
    set_integer(it.a(), 0);
    set_integer(it.a() + 1, next ? 1 : 0);
  }

  // The runtime forgets the number once the process waits.
  void store_field(const Instruction& it) {
    const bool may_be_forgotten = it.counts != Counts::no || (!it.k() && is_open_number(lua_, push(it.c())));
    const Estimate estimate = arithmetic_of(lua_).here(Estimate::Kind::unread_field);
    if (!may_be_forgotten || !design_.estimates.allow(estimate)) return;
    if (it.op() == Op::settabup) {
      lua_getinfo(lua_, "f", frame_);
      lua_getupvalue(lua_, -1, it.a() + 1);
    } else {
      push(it.a());
    }
    const int table = lua_gettop(lua_);
    push_text(lua_, design_.code.fields[it.field]);
    push_number(lua_, Number::unread(estimate));
    if (lua_istable(lua_, table)) call_runtime("forget_later", {table, table + 1, table + 2});
  }

  void set_count(const Host::Count& count) {
    if (count.of_loop) {
      push_number(lua_, *count.of_loop);
      lua_pushvalue(lua_, -1);
      lua_setlocal(lua_, frame_, count.local + 1);
      lua_setlocal(lua_, frame_, count.local + 4);
      return set_integer(count.local + 1, count.last);
    }
    const Number sum = number_at(lua_, push(count.local));
    if (sum.offset == count.before || !(std::abs(sum.offset) + std::abs(count.before) < 0x1p53)) return;
    push_number(lua_, arithmetic_of(lua_).start_count(sum, sum.offset - count.before));
    lua_setlocal(lua_, frame_, count.local + 1);
  }

  void compare_with(int open, double number) {
    lua_pushnumber(lua_, number);
    compare(open, lua_gettop(lua_));
  }

  void order(int first, int second) {
    const std::string_view first_text = text_in(first);
    const std::string_view second_text = text_in(second);
    // With anything but a text, Lua raises an error. And no text is before the empty one.
    if (!first_text.empty() && !second_text.empty())
      design_.guards.require_known_order(first_text, second_text);
  }

  // The operands are temporaries, so each open number can be replaced by its text.
  void concatenate(int first, int count) {
    bool calls_design = false;
    for (int local = first; local < first + count; ++local) {
      calls_design = calls_design || has_metamethod(push(local), "__concat");
      lua_settop(lua_, top_);
    }
    std::string joined;
    std::string sources;
    for (int local = first; local < first + count; ++local) {
      replace(local, calls_design ? "exact" : "to_text");
      const int value = push(local);
      const bool is_text = lua_type(lua_, value) == LUA_TSTRING;
      const std::string_view part = text_at(value);
      // What a metamethod gives is joined to the others unseen.
      if (calls_design) design_.guards.require_no_symbol(part);
      joined += part;
      if (is_text) sources.append(part).push_back(' ');
      lua_settop(lua_, top_);
    }
    design_.guards.require_no_look_alike(joined, sources);
  }

  void make_exact(int local) { replace(local, "exact"); }

  void make_upvalue_exact(int upvalue) {
    lua_getinfo(lua_, "f", frame_);
    const int function = lua_gettop(lua_);
    lua_getupvalue(lua_, function, upvalue + 1);
    if (!is_open_number(lua_, -1)) return;
    call_runtime("exact", {function + 1});
    lua_setupvalue(lua_, function, upvalue + 1);
  }

  // Lua makes a number of a text here without asking the text's metatable.
  void coerce(int local) { design_.guards.require_no_symbol(text_in(local)); }

  int push(int local) {
    lua_getlocal(lua_, frame_, local + 1);
    return lua_gettop(lua_);
  }

 private:
  // A loop that turns with no wait in it would branch without end.
  void count_once(const Instruction& it) {
    Host& host = Host::of(lua_);
    if (std::ranges::count(host.counted, &it) > 0) refine({Estimate::Kind::count, it.line});
    host.counted.push_back(&it);
  }

  void set_integer(int local, lua_Integer number) {
    lua_pushinteger(lua_, number);
    lua_setlocal(lua_, frame_, local + 1);
  }

  void replace(int local, const char* conversion) {
    const int value = push(local);
    if (!is_open_number(lua_, value)) return;
    call_runtime(conversion, {value});
    lua_setlocal(lua_, frame_, local + 1);
  }

  bool has_metamethod(int value, const char* event) {
    if (luaL_getmetafield(lua_, value, event) == LUA_TNIL) return false;
    lua_pop(lua_, 1);
    return true;
  }

  // Of a text or a number; empty for anything else.
  std::string_view text_at(int value) {
    std::size_t size = 0;
    const char* bytes = lua_tolstring(lua_, value, &size);
    return {bytes, size};
  }

  // Empty unless the register has a text.
  std::string_view text_in(int local) {
    const int value = push(local);
    return lua_type(lua_, value) == LUA_TSTRING ? text_at(value) : std::string_view();
  }

  void call_runtime(const char* function, std::initializer_list<int> arguments) {
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, Host::of(lua_).runtime);
    lua_getfield(lua_, -1, function);
    for (const int argument : arguments) lua_pushvalue(lua_, argument);
    if (lua_pcall(lua_, static_cast<int>(arguments.size()), 1, 0) != LUA_OK)
      throw DesignMistake(Diagnostic::verbatim(lua_tostring(lua_, -1)));
  }

  lua_State* lua_;
  lua_Debug* frame_;
  int top_;
  const CompiledDesign& design_;
};

// Every instruction is named, with what makes it exact on a stand-in. Only the runtime may see that an open
// number is a table.
void guard_stand_ins(lua_State* thread, lua_Debug* debug, const Instruction& it, bool in_runtime) {
  // Most instructions need none.
  const auto frame = [&] { return Frame(thread, debug); };
  constexpr int kImmediateBias = 127;
  const auto index = [&](int table) {
    if (!in_runtime) frame().make_exact(table);
  };
  // clang-format off
  switch (it.op()) {
    // These copy values, test their truth, or have none.
    case Op::move: case Op::loadi: case Op::loadf: case Op::loadk: case Op::loadkx: case Op::loadfalse:
    case Op::lfalseskip: case Op::loadtrue: case Op::loadnil: case Op::getupval: case Op::setupval:
    case Op::newtable: case Op::not_: case Op::close: case Op::jmp:
    case Op::test: case Op::testset: case Op::return_: case Op::return0: case Op::return1:
    case Op::tforloop: case Op::setlist: case Op::closure: case Op::vararg: case Op::varargprep:
    case Op::extraarg:
    // These raise an error for a number and for its stand-in alike.
    case Op::call: case Op::tailcall: case Op::tbc: case Op::tforprep: case Op::tforcall:
    // These go to the metamethods of open numbers and of texts.
    case Op::mulk: case Op::modk: case Op::powk: case Op::divk:
    case Op::idivk: case Op::mul: case Op::mod: case Op::pow: case Op::div:
    case Op::idiv: case Op::unm: case Op::mmbin: case Op::mmbini: case Op::mmbink:
    case Op::lti: case Op::lei: case Op::gti: case Op::gei:
      return;
    case Op::addi: case Op::addk: case Op::subk: case Op::add: case Op::sub:
      if (it.counts != Counts::no) frame().accumulate(it);
      return;
    case Op::band: case Op::bor: case Op::bxor: case Op::shl: case Op::shr:
      frame().coerce(it.c());
      [[fallthrough]];
    case Op::bandk: case Op::bork: case Op::bxork: case Op::shri: case Op::shli: case Op::bnot:
      return frame().coerce(it.b());
      // clang-format on
    case Op::gettabup:
      if (!in_runtime) frame().make_upvalue_exact(it.b());
      return;
    case Op::settabup:
      if (!in_runtime) frame().make_upvalue_exact(it.a());
      if (!in_runtime) frame().store_field(it);
      return;
    case Op::gettable:
      frame().make_exact(it.c());
      frame().compare_text(it.c());
      [[fallthrough]];
    case Op::geti:
    case Op::getfield:
    case Op::self:
      return index(it.b());
    case Op::settable:
      frame().make_exact(it.b());
      frame().compare_text(it.b());
      [[fallthrough]];
    case Op::seti:
      return index(it.a());
    case Op::setfield:
      index(it.a());
      if (!in_runtime) frame().store_field(it);
      return;
    case Op::len:
      if (!in_runtime) frame().open_text_length(it);
      return index(it.b());
    case Op::concat:
      return frame().concatenate(it.a(), it.b());
    case Op::eq:
      return frame().compare_both(it.a(), it.b());
    case Op::eqi:
      return frame().compare_with(it.a(), it.b() - kImmediateBias);
    case Op::eqk:
      if (it.constant) frame().compare_with(it.a(), *it.constant);
      if (it.compares_text) frame().compare_text(it.a());
      return;
    case Op::lt:
    case Op::le:
      return frame().order(it.a(), it.b());
    case Op::forprep:
      for (int local = it.a(); local < it.a() + 3; ++local) {
        frame().make_exact(local);
        frame().coerce(local);
      }
      if (it.counts != Counts::no) frame().begin_loop(it);
      return;
    case Op::forloop:
      if (it.counts != Counts::no) frame().turn_loop(it);
      return;
  }
}

}  // namespace

void before_instruction(lua_State* thread, lua_Debug* frame) {
  Host& host = Host::of(thread);
  if (--host.instructions_left < 0) {
    throw DesignMistake(err::kEndlessComputing());
  }
  if (frame->currentline < 0) return;
  const Instruction& instruction = host.design.code.instructions[frame->currentline];
  if (host.length_to_set) Frame(thread, frame).set_length(*std::exchange(host.length_to_set, std::nullopt));
  if (host.count_to_set) Frame(thread, frame).set_count(*std::exchange(host.count_to_set, std::nullopt));
  const bool in_design = frame->currentline >= host.design.design_address;
  if (in_design) {
    host.line = instruction.line;
    host.accumulates = host.accumulates && instruction.op() >= Op::mmbin && instruction.op() <= Op::mmbink;
    host.ran[frame->currentline] = true;
  }
  if (host.design.opens_times())
    guard_stand_ins(thread, frame, instruction, frame->currentline < host.design.runtime_end);
  if (in_design && instruction.op() == Op::len && !host.length_to_set)
    host.length_to_set = Frame(thread, frame).table_length(instruction);
}

}  // namespace locklab
