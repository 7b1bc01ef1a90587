// cjson keeps its buffers outside the state's memory, where restoring the state cannot undo them. So it is
// told to keep none between calls, and no exception may cut one of its calls short.
#include "model/servers/redis/lua51/extra_libraries.hpp"

#include <algorithm>
#include <cstring>
#include <exception>
#include <lua.hpp>
#include <vector>

extern "C" {
#include <lua-bitop.h>
#include <lua-cjson.h>
}

namespace locklab::lua51 {
namespace {

// Stands in for a state's allocator. Once that has thrown, it lends memory until the call is over.
class Overdraft {
 public:
  explicit Overdraft(lua_State* lua) : lua_(lua), allocate_(lua_getallocf(lua, &memory_)) {
    lua_setallocf(lua, allocate, this);
  }
  ~Overdraft() { lua_setallocf(lua_, allocate_, memory_); }
  Overdraft(const Overdraft&) = delete;
  Overdraft& operator=(const Overdraft&) = delete;

  void throw_if_used() const {
    if (refusal_) std::rethrow_exception(refusal_);
  }

 private:
  static void* allocate(void* overdraft, void* block, std::size_t old_size, std::size_t new_size) {
    Overdraft& self = *static_cast<Overdraft*>(overdraft);
    try {
      if (!self.refusal_) return self.allocate_(self.memory_, block, old_size, new_size);
    } catch (...) {
      self.refusal_ = std::current_exception();
    }
    if (new_size == 0) return nullptr;
    void* fresh = self.loans_.emplace_back(new_size).data();
    if (block != nullptr) std::memcpy(fresh, block, std::min(old_size, new_size));
    return fresh;
  }

  lua_State* lua_;
  void* memory_ = nullptr;
  lua_Alloc allocate_;
  std::exception_ptr refusal_;
  std::vector<std::vector<std::byte>> loans_;
};

// Calls the function at the bottom of the stack, and gives false if it raised an error.
bool call_to_the_end(lua_State* lua) {
  Overdraft overdraft(lua);
  const bool succeeded = lua_pcall(lua, lua_gettop(lua) - 1, 1, 0) == 0;
  overdraft.throw_if_used();
  return succeeded;
}

// The library's own table is in the registry, since the meters of bounds.cpp take over upvalues.
int call_json(lua_State* lua, const char* name) {
  lua_getfield(lua, LUA_REGISTRYINDEX, "cjson");
  lua_getfield(lua, -1, name);
  lua_insert(lua, 1);
  lua_pop(lua, 1);
  return call_to_the_end(lua) ? 1 : luaL_error(lua, "%s", lua_tostring(lua, -1));
}

int encode_json(lua_State* lua) { return call_json(lua, "encode"); }
int decode_json(lua_State* lua) { return call_json(lua, "decode"); }

}  // namespace

void open_json_library(lua_State* lua) {
  lua_pushcfunction(lua, luaopen_cjson);
  lua_call(lua, 0, 1);
  lua_getfield(lua, -1, "encode_keep_buffer");
  lua_pushboolean(lua, 0);
  lua_call(lua, 1, 0);
  lua_setfield(lua, LUA_REGISTRYINDEX, "cjson");

  lua_createtable(lua, 0, 3);
  lua_pushcfunction(lua, encode_json);
  lua_setfield(lua, -2, "encode");
  lua_pushcfunction(lua, decode_json);
  lua_setfield(lua, -2, "decode");
  lua_pushlightuserdata(lua, nullptr);
  lua_setfield(lua, -2, "null");
  lua_setglobal(lua, "cjson");
}

void open_bit_library(lua_State* lua) {
  lua_pushcfunction(lua, luaopen_bit);
  lua_call(lua, 0, 0);
}

}  // namespace locklab::lua51
