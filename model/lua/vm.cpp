#include "model/lua/vm.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <lua.hpp>

#include "model/embedded.hpp"
#include "model/error.hpp"
#include "model/lua/token.hpp"

namespace locklab {

std::span<const EmbeddedFile> runtime_files();

namespace {

// The limits of one resume(), and of one process.
constexpr int kMostInstructions = 2'000'000;
constexpr int kMostQuestions = 1'000;
constexpr std::size_t kMostActions = 1'000;
constexpr std::size_t kLongestText = 64 << 10;
constexpr std::size_t kMostWords = 1'000;
constexpr std::size_t kMemoryMiB = 16;

// The main thread's stack always holds the runtime's table here.
constexpr int kRuntime = 1;

Vm& vm_of(lua_State* lua) { return **static_cast<Vm**>(lua_getextraspace(lua)); }

std::string text_at(lua_State* lua, int at) {
  std::size_t size = 0;
  const char* bytes = lua_tolstring(lua, at, &size);
  if (size > kLongestText) {
    throw DesignMistake(
        fmt::format("a text of {} bytes is too long to send or log: the limit is {}", size, kLongestText));
  }
  return {bytes, size};
}

Words words_at(lua_State* lua, int at) {
  const std::size_t count = lua_rawlen(lua, at);
  if (count > kMostWords)
    throw DesignMistake(fmt::format("a command may have at most {} arguments", kMostWords));
  Words words(count);
  for (std::size_t i = 0; i < count; ++i) {
    lua_rawgeti(lua, at, static_cast<lua_Integer>(i) + 1);
    words[i] = text_at(lua, -1);
    lua_pop(lua, 1);
  }
  return words;
}

void push_reply(lua_State* lua, const Reply& reply) {
  lua_checkstack(lua, 2);
  switch (reply.kind) {
    case Reply::Kind::nil:
      return lua_pushnil(lua);
    case Reply::Kind::integer:
      return lua_pushinteger(lua, reply.number);
    case Reply::Kind::text:
    case Reply::Kind::status:
    case Reply::Kind::error:
    case Reply::Kind::failure:
      lua_pushlstring(lua, reply.bytes.data(), reply.bytes.size());
      return;
    case Reply::Kind::array:
      lua_createtable(lua, static_cast<int>(reply.items.size()), 0);
      for (lua_Integer place = 1; const Reply& item : reply.items) {
        // A nil would cut the list short.
        item.kind == Reply::Kind::nil ? lua_pushboolean(lua, 0) : push_reply(lua, item);
        lua_rawseti(lua, -2, place++);
      }
      return;
  }
}

const char* problem_of(const Reply& reply) {
  if (reply.kind == Reply::Kind::error) return "error";
  return reply.kind == Reply::Kind::failure ? "failure" : nullptr;
}

// Lua lets `#` give any border of a table with holes. Here it is the first.
lua_Integer first_border(lua_State* lua, int at) {
  constexpr lua_Integer kLongestScan = 256;  // appending to a long list must not cost its length each time
  const auto some_border = static_cast<lua_Integer>(lua_rawlen(lua, at));
  for (lua_Integer place = 1; place <= std::min(some_border, kLongestScan); ++place) {
    const bool hole = lua_rawgeti(lua, at, place) == LUA_TNIL;
    lua_pop(lua, 1);
    if (hole) return place - 1;
  }
  return some_border;
}

// The runtime writes "line N: cause", perhaps inside a longer text of the design's.
[[noreturn]] void throw_mistake(std::string_view message) {
  constexpr std::string_view kMark = "line ";
  int line = 0;
  if (const std::size_t at = message.find(kMark); at != std::string_view::npos) {
    std::from_chars(message.data() + at + kMark.size(), message.data() + message.size(), line);
    if (at == 0 && line > 0) message.remove_prefix(message.find(": ") + 2);
  }
  throw DesignMistake(std::string(message), line);
}

}  // namespace

// The `host` table of the runtime. Only the runtime can reach it, so arguments are not checked.
struct HostFunctions {
  static int act(lua_State* lua) {
    static constexpr std::array<const char*, 11> kKinds{"call",  "sleep",  "work",  "ready", "spawn", "end",
                                                        "enter", "refuse", "leave", "log",   nullptr};
    Vm& vm = vm_of(lua);
    if (vm.actions_.size() == kMostActions) {
      throw DesignMistake("an endless loop: the code keeps logging or locking, and never waits");
    }
    const auto kind = static_cast<Action::Kind>(luaL_checkoption(lua, 1, nullptr, kKinds.data()));
    Action& action = vm.actions_.emplace_back(
        Action{.kind = kind, .slot = static_cast<std::uint8_t>(lua_tointeger(lua, 2)), .line = vm.line_});
    switch (kind) {
      case Action::Kind::call:
        action.call = {.service = text_at(lua, 3) == "redis" ? Service::redis : Service::shop,
                       .node = static_cast<NodeId>(lua_tointeger(lua, 4)),
                       .words = words_at(lua, 5)};
        action.acquiring = lua_toboolean(lua, 6) != 0;
        action.releasing = lua_toboolean(lua, 7) != 0;
        break;
      case Action::Kind::sleep:
        action.duration = Millis{lua_tointeger(lua, 3)};
        action.has_mutex = lua_toboolean(lua, 4) != 0;
        break;
      case Action::Kind::spawn:
        action.parent = static_cast<std::uint8_t>(lua_tointeger(lua, 3));
        break;
      case Action::Kind::refuse:
        action.first_try = lua_toboolean(lua, 3) != 0;
        break;
      case Action::Kind::end:
      case Action::Kind::enter:
      case Action::Kind::leave:
      case Action::Kind::log:
        action.text = text_at(lua, 3);
        break;
      case Action::Kind::work:
      case Action::Kind::ready:
        break;
    }
    return 0;
  }

  static int ask(lua_State* lua) {
    static constexpr std::array<const char*, 6> kKinds{"token",  "wall_clock", "monotonic_clock",
                                                       "random", "user",       nullptr};
    Vm& vm = vm_of(lua);
    if (--vm.questions_left_ < 0) {
      throw DesignMistake(
          "an endless loop: time passes only while a thread waits, so put a sleep() or a command in it");
    }
    const auto kind = static_cast<Question::Kind>(luaL_checkoption(lua, 1, nullptr, kKinds.data()));
    lua_pushinteger(lua, vm.answerer_->answer({kind, lua_tointeger(lua, 2), lua_tointeger(lua, 3)}));
    return 1;
  }

  // The source line of an address, or of the design's last instruction.
  static int line(lua_State* lua) {
    const Vm& vm = vm_of(lua);
    const std::vector<Instruction>& instructions = vm.design_->code.instructions;
    const auto address = static_cast<std::size_t>(lua_tointeger(lua, 1));
    lua_pushinteger(lua,
                    address > 0 && address < instructions.size() ? instructions[address].line : vm.line_);
    return 1;
  }

  // What follows is done by the runtime, and by no line of the design.
  static int own_line(lua_State* lua) {
    vm_of(lua).line_ = 0;
    return 0;
  }

  static int mistake(lua_State* lua) { throw_mistake(text_at(lua, 1)); }

  // The design's top level, as a function with the given globals.
  static int design(lua_State* lua) {
    const std::string& chunk = vm_of(lua).design_->design_chunk;
    ensure(luaL_loadbufferx(lua, chunk.data(), chunk.size(), "", "b") == LUA_OK, "a compiled design loads");
    lua_pushvalue(lua, 1);
    lua_setupvalue(lua, -2, 1);
    return 1;
  }

  static int token(lua_State* lua) {
    lua_pushstring(lua, token_text(lua_tointeger(lua, 1)).c_str());
    return 1;
  }

  static int length(lua_State* lua) {
    lua_pushinteger(lua, first_border(lua, 1));
    return 1;
  }

  static void push(lua_State* lua, const Scenario& scenario) {
    static constexpr std::array<luaL_Reg, 9> kFunctions{{{"act", act},
                                                         {"ask", ask},
                                                         {"line", line},
                                                         {"own_line", own_line},
                                                         {"mistake", mistake},
                                                         {"design", design},
                                                         {"token", token},
                                                         {"length", length},
                                                         {nullptr, nullptr}}};
    lua_newtable(lua);
    luaL_setfuncs(lua, kFunctions.data(), 0);
    lua_newtable(lua);
    for (const auto& [name, value] :
         std::initializer_list<std::pair<const char*, lua_Integer>>{{"threads", scenario.threads},
                                                                    {"nodes", scenario.nodes},
                                                                    {"replicas", scenario.replicas},
                                                                    {"attempts", scenario.attempts},
                                                                    {"lease", scenario.lease.count()},
                                                                    {"retry", scenario.retry().count()},
                                                                    {"work", scenario.work.count()}}) {
      lua_pushinteger(lua, value);
      lua_setfield(lua, -2, name);
    }
    lua_setfield(lua, -2, "scenario");
  }
};

CompiledDesign::CompiledDesign(std::string_view source) {
  for (const EmbeddedFile& file : runtime_files())
    runtime_chunks.push_back(compile_stripped(file.text, "runtime"));
  design_address = static_cast<int>(code.instructions.size());
  design_chunk = code.add(source, "design");
}

Vm::Vm(std::shared_ptr<const CompiledDesign> design, const Scenario& scenario)
    : design_(std::move(design)), arena_(kMemoryMiB << 20U), lua_(lua_newstate(Arena::allocate, &arena_)) {
  *static_cast<Vm**>(lua_getextraspace(lua_)) = this;
  load_runtime(scenario);
  lua_gc(lua_, LUA_GCCOLLECT);
  lua_sethook(
      lua_, [](lua_State* thread, lua_Debug* frame) { vm_of(thread).before_instruction(thread, frame); },
      LUA_MASKLINE, 0);
  arena_.save();
}

void Vm::load_runtime(const Scenario& scenario) {
  for (const auto& [name, open] : std::initializer_list<luaL_Reg>{{LUA_GNAME, luaopen_base},
                                                                  {LUA_COLIBNAME, luaopen_coroutine},
                                                                  {LUA_MATHLIBNAME, luaopen_math},
                                                                  {LUA_STRLIBNAME, luaopen_string},
                                                                  {LUA_TABLIBNAME, luaopen_table},
                                                                  {LUA_UTF8LIBNAME, luaopen_utf8}}) {
    luaL_requiref(lua_, name, open, 1);
    lua_pop(lua_, 1);
  }
  lua_newtable(lua_);
  HostFunctions::push(lua_, scenario);
  lua_setfield(lua_, kRuntime, "host");
  for (const std::string& chunk : design_->runtime_chunks) {
    luaL_loadbufferx(lua_, chunk.data(), chunk.size(), "", "b");
    lua_pushvalue(lua_, kRuntime);
    if (lua_pcall(lua_, 1, 0, 0) != LUA_OK)
      broken(fmt::format("the runtime loads ({})", lua_tostring(lua_, -1)));
  }
}

void Vm::reset() { arena_.restore(); }

std::vector<Action> Vm::resume(int slot, const Reply& input, Answerer& answerer) {
  answerer_ = &answerer;
  actions_.clear();
  instructions_left_ = kMostInstructions;
  questions_left_ = kMostQuestions;
  line_ = 0;
  length_to_set_ = {};
  try {
    lua_getfield(lua_, kRuntime, "resume");
    lua_pushinteger(lua_, slot);
    push_reply(lua_, input);
    lua_pushstring(lua_, problem_of(input));
    if (lua_pcall(lua_, 3, 0, 0) != LUA_OK) {
      throw DesignMistake(lua_isstring(lua_, -1) != 0 ? text_at(lua_, -1)
                                                      : "an error could not be shown as text");
    }
  } catch (const Arena::Full&) {
    throw DesignMistake(
        fmt::format(
            "a process may use {} MiB: look for endless recursion, or a table or string that keeps growing",
            kMemoryMiB),
        line_);
  } catch (DesignMistake& mistake) {
    if (mistake.line == 0) mistake.line = line_;
    throw;
  }
  return std::move(actions_);
}

lua_State* Vm::push_globals() {
  lua_getfield(lua_, kRuntime, "env");
  return lua_;
}

void Vm::before_instruction(lua_State* thread, lua_Debug* frame) {
  if (--instructions_left_ < 0) {
    throw DesignMistake(
        fmt::format("an endless loop: {} instructions ran with no command, sleep() or work() between them",
                    kMostInstructions));
  }
  if (frame->currentline < design_->design_address) return;
  const Instruction& instruction = design_->code.instructions[frame->currentline];
  line_ = instruction.line;

  // A hook cannot replace an instruction, so the result of `#` is put right before the next one.
  if (length_to_set_.local != 0) {
    lua_pushinteger(thread, length_to_set_.length);
    lua_setlocal(thread, frame, length_to_set_.local);
    length_to_set_ = {};
  }
  if (instruction.op() == Op::len) {
    const int top = lua_gettop(thread);
    lua_getlocal(thread, frame, instruction.b() + 1);
    if (lua_istable(thread, -1) && luaL_getmetafield(thread, -1, "__len") == LUA_TNIL) {
      length_to_set_ = {instruction.a() + 1, first_border(thread, top + 1)};
    }
    lua_settop(thread, top);
  }
}

}  // namespace locklab
