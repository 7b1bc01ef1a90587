#include "model/lua/vm.hpp"

#include <fmt/core.h>

#include <lua.hpp>

#include "model/lua/open_host.hpp"
#include "model/lua/step_watcher.hpp"
#include "model/support/error.hpp"
#include "model/support/unrepresentable.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kOutOfMemory{
    "a process may use {0} MiB, and go through {1} MiB between two waits: look for endless recursion, or a "
    "table or string that keeps growing",
    "一个进程最多使用 {0} MiB，两次等待之间最多分配 {1} MiB：请检查是否有无限递归，或不断变大的表和字符串"};
constexpr DiagnosticId<> kUnprintable{"an error could not be shown as text", "有一个错误无法显示为文本"};

}  // namespace locklab::err

namespace locklab {

namespace {

// The limits of one resume(), and of one process.
constexpr int kMostInstructions = 2'000'000;
constexpr int kMostQuestions = 1'000;
constexpr std::size_t kMemoryMiB = 16;

// The main thread's stack always holds the runtime's table here.
constexpr int kRuntime = 1;

void push_reply(lua_State* lua, const Reply& reply) {
  lua_checkstack(lua, 2);
  switch (reply.kind) {
    case Reply::Kind::nil:
      return lua_pushnil(lua);
    case Reply::Kind::integer:
      return reply.is_open() ? push_number(lua, unseal(reply.bytes)) : lua_pushinteger(lua, reply.number);
    case Reply::Kind::text:
    case Reply::Kind::status:
    case Reply::Kind::error:
    case Reply::Kind::failure:
      // A server's symbols are true ones, but it may have computed the digits of a real time.
      if (const CompiledDesign& design = Host::of(lua).design; design.opens_times())
        design.guards.require_no_look_alike(reply.bytes, reply.bytes);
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

DesignMistake out_of_memory(int line) {
  return DesignMistake(err::kOutOfMemory(kMemoryMiB, kMemoryMiB * Arena::kMostTurns), line);
}

}  // namespace

Vm::Vm(const CompiledDesign& design, const Scenario& scenario, const Tuning& tuning)
    : host_(design), arena_(kMemoryMiB << 20U), lua_(lua_newstate(Arena::allocate, &arena_)) {
  *static_cast<Host**>(lua_getextraspace(lua_)) = &host_;
  host_.instructions_left = kMostInstructions;
  load_runtime(scenario, tuning);
  lua_getfield(lua_, kRuntime, "Open");
  host_.open_number = lua_topointer(lua_, -1);
  lua_copy(lua_, kRuntime, -1);
  host_.runtime = luaL_ref(lua_, LUA_REGISTRYINDEX);
  if (design.values != Values::exact) constants_ = number_constants(lua_, kRuntime);
  lua_gc(lua_, LUA_GCCOLLECT);
  lua_sethook(lua_, before_instruction, LUA_MASKLINE, 0);
  arena_.save();
}

void Vm::load_runtime(const Scenario& scenario, const Tuning& tuning) {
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
  push_host_table(lua_, scenario, tuning);
  lua_setfield(lua_, kRuntime, "host");
  for (const std::string& chunk : host_.design.runtime_chunks) {
    luaL_loadbufferx(lua_, chunk.data(), chunk.size(), "", "b");
    lua_pushvalue(lua_, kRuntime);
    if (lua_pcall(lua_, 1, 0, 0) != LUA_OK)
      broken(fmt::format("the runtime loads ({})", lua_tostring(lua_, -1)));
  }
}

void Vm::reset() { arena_.restore(); }

std::vector<Action> Vm::resume(int slot, const Reply& input, Answerer& answerer) {
  host_.answerer = &answerer;
  host_.actions.clear();
  host_.instructions_left = kMostInstructions;
  host_.questions_left = kMostQuestions;
  host_.line = 0;
  host_.length_to_set.reset();
  host_.count_to_set.reset();
  host_.accumulates = false;
  host_.counted.clear();
  arena_.restart_count();
  const WatchedStep watched(host_.design.file, host_.line);
  try {
    lua_getfield(lua_, kRuntime, "resume");
    lua_pushinteger(lua_, slot);
    push_reply(lua_, input);
    lua_pushstring(lua_, problem_of(input));
    if (lua_pcall(lua_, 3, 0, 0) != LUA_OK) {
      throw DesignMistake(lua_isstring(lua_, -1) != 0 ? Diagnostic::verbatim(lua_tostring(lua_, -1))
                                                      : err::kUnprintable());
    }
  } catch (const Arena::Full&) {
    throw out_of_memory(host_.line);
  } catch (DesignMistake& mistake) {
    if (mistake.line == 0) mistake.line = host_.line;
    // A survey goes on after a mistake, and must not meet an endless loop again and again for free.
    if (const Allowance& left = host_.design.instructions_left)
      *left -= kMostInstructions - host_.instructions_left;
    throw;
  } catch (Unrepresentable& refusal) {
    refusal.line = host_.line;
    throw;
  }
  spend(host_.design.instructions_left, kMostInstructions - host_.instructions_left + arena_.effort());
  return std::move(host_.actions);
}

Fingerprint Vm::fingerprint() {
  arena_.restart_count();
  try {
    return take_fingerprint(lua_, kRuntime, constants_, host_.design.shapes, host_.design.renames_tokens());
  } catch (const Arena::Full&) {
    throw out_of_memory(host_.line);
  }
}

bool Vm::has_invariant() {
  lua_getfield(lua_, kRuntime, "invariant");
  lua_call(lua_, 0, 1);
  const bool has = lua_isfunction(lua_, -1);
  lua_pop(lua_, 1);
  return has;
}

std::set<std::string> Vm::global_names() {
  std::set<std::string> names;
  for (lua_pushnil(push_globals()); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
    if (lua_type(lua_, -2) == LUA_TSTRING) names.insert(lua_tostring(lua_, -2));
  }
  lua_pop(lua_, 1);
  return names;
}

lua_State* Vm::push_globals() {
  lua_getfield(lua_, kRuntime, "env");
  return lua_;
}

}  // namespace locklab
