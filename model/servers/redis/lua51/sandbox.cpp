#include "model/servers/redis/lua51/sandbox.hpp"

#include <algorithm>
#include <array>
#include <lua.hpp>

#include "model/servers/redis/lua51/convert.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kInScript{"line {0} of an EVAL script: {1}", "EVAL 脚本第 {0} 行：{1}"};
constexpr DiagnosticId<> kKeyOrder{
    "the order of keys that are tables or functions varies: use strings or numbers",
    "以表或函数为键时顺序不固定：请用字符串或数字"};
constexpr DiagnosticId<> kRawString{"locklab does not model raw access to a string: pass a table",
                                    "locklab 没有模拟对字符串的原始访问：请传入表"};
constexpr DiagnosticId<2> kUnmodelledFunction{
    "locklab does not model {0}{1}: do that in the client, and pass the result in ARGV",
    "locklab 没有模拟 {0}{1}：请在客户端完成，再通过 ARGV 传入结果"};
constexpr DiagnosticId<1> kNameInFull{"write the name {0} out in full", "请把名字 {0} 完整写出"};
constexpr DiagnosticId<> kRawGlobals{
    "locklab does not model raw access to _G or a library: name the field instead",
    "locklab 没有模拟对 _G 或库的原始访问：请直接写出字段名"};
constexpr DiagnosticId<> kAddress{
    "the text of a table or a function is its address, which varies: use a field, such as .ok",
    "表或函数转成文本得到的是地址，每次都不同：请使用字段，例如 .ok"};

}  // namespace locklab::err

namespace locklab::lua51 {
namespace {

constexpr std::array kAbsentFromRedis{"dofile", "loadfile", "print"};

struct Name {
  std::string_view library;
  const char* field;
};

constexpr auto kUnmodelled = std::to_array<Name>({
    {"_G", "cmsgpack"},
    {"_G", "collectgarbage"},
    {"_G", "coroutine"},
    {"_G", "gcinfo"},
    {"_G", "getfenv"},
    {"_G", "load"},
    {"_G", "loadstring"},
    {"_G", "newproxy"},
    {"_G", "setfenv"},
    {"_G", "struct"},
    {"cjson", "_NAME"},
    {"cjson", "_VERSION"},
    {"cjson", "decode_invalid_numbers"},
    {"cjson", "decode_max_depth"},
    {"cjson", "encode_invalid_numbers"},
    {"cjson", "encode_keep_buffer"},
    {"cjson", "encode_max_depth"},
    {"cjson", "encode_number_precision"},
    {"cjson", "encode_sparse_array"},
    {"cjson", "new"},
    {"bit", "tohex"},  // it writes outside its buffer for some widths
    {"math", "random"},
    {"math", "randomseed"},
    {"redis", "REDIS_VERSION"},
    {"redis", "REDIS_VERSION_NUM"},
    {"redis", "REPL_ALL"},
    {"redis", "REPL_AOF"},
    {"redis", "REPL_NONE"},
    {"redis", "REPL_REPLICA"},
    {"redis", "REPL_SLAVE"},
    {"redis", "acl_check_cmd"},
    {"redis", "breakpoint"},
    {"redis", "debug"},
    {"redis", "set_repl"},
    {"redis", "setresp"},
    {"string", "dump"},
    {"table", "foreach"},
});

bool known_by_address(lua_State* lua, int index) {
  return lua_topointer(lua, index) != nullptr || lua_islightuserdata(lua, index);
}

int to_string(lua_State* lua) {
  luaL_checkany(lua, 1);
  push_as_text(lua, 1);
  return 1;
}

int next(lua_State* lua) {
  refuse_view(lua);
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  if (lua_next(lua, 1) == 0) {
    lua_pushnil(lua);
    return 1;
  }
  if (known_by_address(lua, -2)) {
    stop_script(lua, err::kKeyOrder());
  }
  return 2;
}

int pairs(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_pushcfunction(lua, next);
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}

// Redis's own pcall gives the text of an error reply, not its table.
int protected_call(lua_State* lua) {
  luaL_checkany(lua, 1);
  const bool succeeded = lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0) == 0;
  if (!succeeded && lua_istable(lua, 1)) {
    push_raw_field(lua, 1, "err");
    lua_remove(lua, lua_isstring(lua, 2) != 0 ? 1 : 2);
  }
  lua_checkstack(lua, 1);
  lua_pushboolean(lua, static_cast<int>(succeeded));
  lua_insert(lua, 1);
  return lua_gettop(lua);
}

int refuse_write(lua_State* lua) { return luaL_error(lua, "Attempt to modify a readonly table"); }

// Upvalue 1 is a function that goes round metatables, or reaches them.
int raw_access(lua_State* lua) {
  refuse_view(lua);
  if (lua_type(lua, 1) == LUA_TSTRING) stop_script(lua, err::kRawString());
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

// The __index of the library that upvalue 1 names.
int read_missing(lua_State* lua) {
  const std::string_view library = text_at(lua, lua_upvalueindex(1));
  const std::string_view field = text_at(lua, 2);
  const bool global = library == "_G";
  const auto is_it = [&](const Name& name) { return name.library == library && name.field == field; };
  if (std::ranges::any_of(kUnmodelled, is_it)) {
    stop_script(lua, err::kUnmodelledFunction(global ? "" : std::string(library) + ".", field));
  }
  if (!global) return 0;
  if (field == "cjson" || field == "bit") stop_script(lua, err::kNameInFull(field));
  if (lua_isstring(lua, 2) == 0) {
    return luaL_error(lua, "Second argument to luaProtectedTableError must be a string or number");
  }
  return luaL_error(lua, "Script attempted to access nonexistent global variable '%s'", lua_tostring(lua, 2));
}

// Replaces the global `library`, if there is one, with a read-only view of itself.
void seal(lua_State* lua, const char* library) {
  lua_getglobal(lua, library);
  if (lua_isnil(lua, -1)) return lua_pop(lua, 1);
  const int table = lua_gettop(lua);
  for (const Name& name : kUnmodelled) {
    if (name.library != library) continue;
    lua_pushnil(lua);
    lua_setfield(lua, table, name.field);
  }
  lua_createtable(lua, 0, 1);
  lua_pushstring(lua, library);
  lua_pushcclosure(lua, read_missing, 1);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, table);

  lua_newtable(lua);
  lua_createtable(lua, 0, 2);
  lua_pushvalue(lua, table);
  lua_setfield(lua, -2, "__index");
  lua_pushcfunction(lua, refuse_write);
  lua_setfield(lua, -2, "__newindex");
  lua_setmetatable(lua, -2);
  lua_setglobal(lua, library);
  lua_pop(lua, 1);
}

}  // namespace

void open_standard_libraries(lua_State* lua) {
  for (const lua_CFunction open : {luaopen_base, luaopen_table, luaopen_string, luaopen_math}) {
    lua_pushcfunction(lua, open);
    lua_call(lua, 0, 0);
  }
  for (const char* name : kAbsentFromRedis) {
    lua_pushnil(lua);
    lua_setglobal(lua, name);
  }
  for (const char* name : {"rawget", "rawset", "getmetatable", "setmetatable"}) {
    lua_getglobal(lua, name);
    lua_pushcclosure(lua, raw_access, 1);
    lua_setglobal(lua, name);
  }
  lua_register(lua, "tostring", to_string);
  lua_register(lua, "next", next);
  lua_register(lua, "pairs", pairs);
  lua_register(lua, "pcall", protected_call);
}

void seal_globals(lua_State* lua) {
  for (const char* library : {"bit", "cjson", "math", "redis", "string", "table", "_G"}) seal(lua, library);
  lua_getglobal(lua, "_G");
  lua_replace(lua, LUA_GLOBALSINDEX);
}

void refuse_view(lua_State* lua, int index) {
  const int top = lua_gettop(lua);
  const bool view = top >= index && luaL_getmetafield(lua, index, "__newindex") != 0 &&
                    lua_tocfunction(lua, -1) == refuse_write;
  lua_settop(lua, top);
  if (view) stop_script(lua, err::kRawGlobals());
}

void push_as_text(lua_State* lua, int index) {
  if (luaL_callmeta(lua, index, "__tostring") != 0) return;
  if (known_by_address(lua, index)) {
    stop_script(lua, err::kAddress());
  }
  if (lua_isnil(lua, index)) {
    lua_pushliteral(lua, "nil");
  } else if (lua_isboolean(lua, index)) {
    lua_pushstring(lua, lua_toboolean(lua, index) != 0 ? "true" : "false");
  } else {
    push_text(lua, text_at(lua, index));
  }
}

int current_line(lua_State* lua) {
  lua_Debug frame;
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "l", &frame);
    if (frame.currentline > 0) return frame.currentline;
  }
  return 0;
}

void stop_script(lua_State* lua, const Diagnostic& cause) {
  throw DesignMistake(err::kInScript(current_line(lua), cause));
}

}  // namespace locklab::lua51
