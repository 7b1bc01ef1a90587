#include "model/servers/redis/lua51/script.hpp"

#include <lua.hpp>
#include <utility>

#include "model/servers/redis/lua51/convert.hpp"
#include "model/servers/redis/lua51/extra_libraries.hpp"
#include "model/servers/redis/lua51/redis_library.hpp"
#include "model/servers/redis/lua51/sandbox.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kShebang{"locklab does not model the #! line of an EVAL script: remove it",
                                  "locklab 没有模拟 EVAL 脚本的 #! 行：请删掉它"};
constexpr DiagnosticId<> kScriptIsBytecode{"EVAL takes Lua source text, not bytecode",
                                           "EVAL 接受 Lua 源代码，不接受字节码"};

}  // namespace locklab::err

namespace locklab::lua51 {
namespace {

// What the constructor leaves on the stack, below the compiled script.
constexpr int kGlobals = 1;
constexpr int kErrorHandler = 2;

// Turns any error into {error, "@user_script:line"}, while the frames are still there to ask.
int locate_error(lua_State* lua) {
  lua_createtable(lua, 2, 0);
  if (lua_istable(lua, 1)) {
    push_raw_field(lua, 1, "err");
  } else {
    lua_pushliteral(lua, "ERR ");
    push_as_text(lua, 1);
    lua_concat(lua, 2);
  }
  lua_rawseti(lua, -2, 1);
  lua_pushfstring(lua, "@user_script:%d", current_line(lua));
  lua_rawseti(lua, -2, 2);
  return 1;
}

void set_list(lua_State* lua, const char* name, std::span<const std::string> items) {
  lua_createtable(lua, static_cast<int>(items.size()), 0);
  int position = 0;
  for (const std::string& item : items) {
    push_text(lua, item);
    lua_rawseti(lua, -2, ++position);
  }
  lua_setfield(lua, kGlobals, name);
}

}  // namespace

Script::Script(Allocate* allocate, void* memory, std::string_view source, std::string sha,
               std::span<const EmbeddedFile> guards)
    : lua_(lua_newstate(allocate, memory)), sha_(std::move(sha)) {
  if (source.starts_with("#!")) {
    throw DesignMistake(err::kShebang());
  }
  if (source.starts_with(LUA_SIGNATURE[0])) throw DesignMistake(err::kScriptIsBytecode());
  open_standard_libraries(lua_);
  open_redis_library(lua_, &input_);
  // Every run pays for restoring the state, so it holds these two only if the script names them.
  if (source.find("cjson") != std::string_view::npos) open_json_library(lua_);
  if (source.find("bit") != std::string_view::npos) open_bit_library(lua_);
  lua_pushvalue(lua_, LUA_GLOBALSINDEX);
  set_list(lua_, "KEYS", {});
  set_list(lua_, "ARGV", {});
  meter_ = bound_libraries(lua_);
  if (!guards.empty()) guard_library(lua_, guards);
  seal_globals(lua_);
  lua_pushcfunction(lua_, locate_error);
  if (luaL_loadbuffer(lua_, source.data(), source.size(), "@user_script") != 0) {
    compile_error_ =
        error_line("ERR Error compiling script (new function): " + std::string(text_at(lua_, -1)));
  }
  if (!guards.empty() && !compile_error_) hook_.emplace().listing.renumber(lua_);
  lua_gc(lua_, LUA_GCCOLLECT, 0);  // so that a short run never has to collect
  bound_instructions(lua_);
  if (hook_) hook_->install(lua_);
}

std::vector<std::string> Script::texts() const {
  std::vector<std::string> all;
  for (const Listing::Constant& constant :
       hook_ ? hook_->listing.constants : std::vector<Listing::Constant>()) {
    if (const auto* text = std::get_if<std::string>(&constant)) all.push_back(*text);
  }
  return all;
}

Reply Script::run(const Input& input) {
  if (compile_error_) return *compile_error_;
  input_ = &input;
  if (hook_) {
    hook_->values = input.open;
    hook_->changed.clear();
    hook_->result.reset();
  }
  set_list(lua_, "KEYS", input.keys);
  set_list(lua_, "ARGV", input.arguments);
  Reply reply = lua_pcall(lua_, 0, 1, kErrorHandler) == 0 ? pop_reply(lua_) : runtime_error();
  if (hook_) reply.bytes = hook_->listing.with_lines(std::move(reply.bytes));
  return reply;
}

Reply Script::runtime_error() {
  // The handler cannot run when the C stack is what overflowed.
  if (!lua_istable(lua_, -1)) return Reply::error("ERR " + std::string(text_at(lua_, -1)));
  lua_rawgeti(lua_, -1, 1);
  lua_rawgeti(lua_, -2, 2);
  const std::string cause(lua_isstring(lua_, -2) != 0 ? text_at(lua_, -2) : "ERR unknown error");
  return error_line(cause + " script: " + sha_ + ", on " + std::string(text_at(lua_, -1)) + ".");
}

}  // namespace locklab::lua51
