#include "model/lua/programs/fingerprint.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <lua.hpp>

#include "model/lua/arena.hpp"
#include "model/lua/host.hpp"
#include "model/support/bytes.hpp"
#include "model/support/error.hpp"

namespace locklab {
namespace {

enum class Tag : std::uint8_t {
  nil,
  no,
  yes,
  integer,
  real,
  text,
  constant,
  object,
  open_upvalue,
  end,
  unread
};

constexpr int kWorkingSlots = 32;

// Walks breadth first, so that no depth of nesting can overflow the stack. Objects wait in a Lua table.
class Walker {
 public:
  Walker(lua_State* lua, const Constants& constants, const FrameShapes& shapes, bool tokens)
      : lua_(lua), constants_(constants), shapes_(shapes), tokens_(tokens), queue_(lua_gettop(lua) + 1) {
    constexpr int kUsualObjects = 64;
    lua_checkstack(lua, kWorkingSlots);
    numbers_.reserve(4 * std::size_t{kUsualObjects});
    lua_createtable(lua, kUsualObjects, 0);
    lua_newtable(lua);
    lua_newtable(lua);
  }

  // An open upvalue is a register and an upvalue at once. Lua does not say which register, so each one
  // that may be shared is swapped for a marker, which the closures then show.
  void mark_shared_registers(lua_State* thread) {
    lua_checkstack(thread, 2);
    lua_Debug frame;
    for (int level = 0; lua_getstack(thread, level, &frame) != 0; ++level) {
      lua_getinfo(thread, "l", &frame);
      if (frame.currentline <= 0 || shapes_[frame.currentline].captured.none()) continue;
      for (int local = 1; const char* name = lua_getlocal(thread, &frame, local); ++local) {
        if (name[0] == '(' || !shapes_[frame.currentline].captured[local - 1]) {
          lua_pop(thread, 1);
          continue;
        }
        markers_.push_back({thread, frame, local});
        lua_xmove(thread, lua_, 1);
        lua_rawseti(lua_, saved(), std::ssize(markers_));
        lua_pushlightuserdata(thread, std::bit_cast<void*>(markers_.size()));
        lua_setlocal(thread, &frame, local);
      }
    }
  }

  // Takes the value from the top of the stack.
  void pop_value() {
    switch (lua_type(lua_, -1)) {
      case LUA_TNIL:
        put(Tag::nil);
        break;
      case LUA_TBOOLEAN:
        put(lua_toboolean(lua_, -1) != 0 ? Tag::yes : Tag::no);
        break;
      case LUA_TNUMBER:
        lua_isinteger(lua_, -1) != 0 ? put(Tag::integer, lua_tointeger(lua_, -1))
                                     : put(Tag::real, std::bit_cast<std::int64_t>(lua_tonumber(lua_, -1)));
        break;
      case LUA_TSTRING:
        put_string();
        break;
      case LUA_TLIGHTUSERDATA:
        put_marker(std::bit_cast<std::size_t>(lua_touserdata(lua_, -1)));
        break;
      default:
        put_object();
    }
    lua_pop(lua_, 1);
  }

  // Calls visit() with each function that it meets on top of the stack.
  Fingerprint finish(const std::function<void()>& visit = {}) {
    for (lua_Integer next = 1; next <= queued_; ++next) {
      const int type = lua_rawgeti(lua_, queue_, next);
      put_number(print_.bytes, type);
      ensure(type != LUA_TUSERDATA, "a design can reach nothing opaque");
      if (type == LUA_TTABLE) walk_table();
      if (type == LUA_TFUNCTION) walk_function();
      if (type == LUA_TTHREAD) walk_thread(lua_tothread(lua_, -1));
      if (type == LUA_TFUNCTION && visit) visit();
      lua_pop(lua_, 1);
    }
    for (lua_Integer next = 1; next <= unread_count_; ++next) {
      lua_rawgeti(lua_, unread(), next);
      if (put_identity(lua_topointer(lua_, -1))) walk_table(false);
      lua_pop(lua_, 1);
    }
    for (lua_Integer place = 1; Marker & marker : markers_) {
      lua_rawgeti(lua_, saved(), place++);
      lua_xmove(lua_, marker.thread, 1);
      lua_setlocal(marker.thread, &marker.frame, marker.local);
    }
    lua_settop(lua_, queue_ - 1);
    return std::move(print_);
  }

 private:
  struct Marker {
    lua_State* thread;
    lua_Debug frame;
    int local;
  };

  struct Key {
    int type = 0;
    double number = 0;
    std::string_view text;
    lua_Integer integer = 0;
    int place = 0;  // on the stack, unless it is an integer
    auto operator<=>(const Key&) const = default;
  };

  [[nodiscard]] int saved() const { return queue_ + 1; }
  [[nodiscard]] int unread() const { return queue_ + 2; }

  // Whether the top value is a table with no metatable, whose keys are all numbers and texts.
  bool is_plain_table() {
    const int table = lua_gettop(lua_);
    bool is_plain = lua_type(lua_, table) == LUA_TTABLE && !constants_.contains(lua_topointer(lua_, table)) &&
                    lua_getmetatable(lua_, table) == 0;
    for (lua_pushnil(lua_); is_plain && lua_next(lua_, table) != 0; lua_pop(lua_, 1))
      is_plain = lua_isstring(lua_, -2) != 0;
    lua_settop(lua_, table);
    return is_plain;
  }

  // Its frame will only store into it and measure it, as with a log of tries. So its values matter only if
  // something else reaches it, which is known at the end.
  void pop_uninspected() {
    if (!is_plain_table()) return pop_value();
    put(Tag::unread);
    lua_rawseti(lua_, unread(), ++unread_count_);
  }

  void put(Tag tag, std::int64_t number = 0) {
    print_.bytes += static_cast<char>(tag);
    put_number(print_.bytes, number);
  }

  void put_string() {
    const std::string_view text = view_at(lua_, -1);
    put(Tag::text, std::ssize(text));
    const std::size_t start = print_.bytes.size();
    print_.bytes += text;
    rename_symbols(print_.bytes, start, tokens_,
                   [this](Symbol symbol) { return place_among(print_.symbols, symbol); });
  }

  // Markers are made in an order that follows from the frames, so the number names the register.
  void put_marker(std::size_t place) {
    put(Tag::open_upvalue, static_cast<std::int64_t>(place));
    lua_rawgeti(lua_, saved(), static_cast<lua_Integer>(place));
    pop_value();
  }

  // Gives whether the thing is met for the first time.
  bool put_identity(const void* thing) {
    const auto [known, fresh] = numbers_.try_emplace(thing, numbers_.size());
    put(Tag::object, known->second);
    return fresh;
  }

  void put_object() {
    const void* object = lua_topointer(lua_, -1);
    if (const auto constant = constants_.find(object); constant != constants_.end()) {
      return put(Tag::constant, constant->second);
    }
    if (!put_identity(object)) return;
    lua_pushvalue(lua_, -1);
    lua_rawseti(lua_, queue_, ++queued_);
  }

  // Of the table on top of the stack. Those that are no integers are left above it.
  void list_keys() {
    constexpr int kKeysAtOnce = 32;
    const int table = lua_gettop(lua_);
    keys_.clear();
    for (lua_pushnil(lua_); lua_next(lua_, table) != 0;) {
      if (keys_.size() % kKeysAtOnce == 0 && lua_checkstack(lua_, kWorkingSlots + kKeysAtOnce) == 0)
        throw Arena::Full{};
      if (lua_isinteger(lua_, -2) != 0) {
        keys_.push_back(
            {.type = LUA_TNUMBER, .number = lua_tonumber(lua_, -2), .integer = lua_tointeger(lua_, -2)});
        lua_pop(lua_, 1);
        continue;
      }
      const int type = lua_type(lua_, -2);
      keys_.push_back({.type = type,
                       .number = type == LUA_TNUMBER ? lua_tonumber(lua_, -2) : 0,
                       .text = type == LUA_TSTRING ? view_at(lua_, -2) : std::string_view(),
                       .place = lua_gettop(lua_) - 1});
      lua_copy(lua_, -2, -1);
    }
  }

  // Keys that are objects stay in the order of the hash table. That is faithful, though it may tell equal
  // states apart.
  void walk_table(bool with_values = true) {
    const int table = lua_gettop(lua_);
    list_keys();
    std::sort(keys_.begin(), keys_.end());
    for (const Key& key : keys_) {
      key.place == 0 ? lua_pushinteger(lua_, key.integer) : lua_pushvalue(lua_, key.place);
      lua_pushvalue(lua_, -1);
      pop_value();
      lua_rawget(lua_, table);
      with_values ? pop_value() : lua_pop(lua_, 1);
    }
    lua_settop(lua_, table);
    // Where a table has holes, library functions go by this border.
    put(Tag::end, static_cast<std::int64_t>(lua_rawlen(lua_, table)));
    if (lua_getmetatable(lua_, table) == 0) lua_pushnil(lua_);
    pop_value();
  }

  void walk_function() {
    const int function = lua_gettop(lua_);
    lua_Debug about;
    lua_pushvalue(lua_, function);
    lua_getinfo(lua_, ">S", &about);
    put_number(print_.bytes, about.linedefined);
    // By its place in Lua's library, which unlike its address is the same in every process.
    if (const lua_CFunction native = lua_tocfunction(lua_, function))
      put_number(print_.bytes,
                 std::bit_cast<std::intptr_t>(native) - std::bit_cast<std::intptr_t>(&luaopen_base));
    for (int upvalue = 1; lua_getupvalue(lua_, function, upvalue) != nullptr; ++upvalue) {
      put_identity(lua_upvalueid(lua_, function, upvalue)) ? pop_value() : lua_pop(lua_, 1);
    }
  }

  void walk_thread(lua_State* thread) {
    const auto pop_local = [&] {
      lua_xmove(thread, lua_, 1);
      pop_value();
    };
    lua_Debug frame;
    for (int level = 0; lua_getstack(thread, level, &frame) != 0; ++level) {
      lua_getinfo(thread, "fl", &frame);
      pop_local();
      put_number(print_.bytes, frame.currentline);
      for (int local = 1; lua_getlocal(thread, &frame, local) != nullptr; ++local) {
        if (frame.currentline <= 0 || shapes_[frame.currentline].inspected[local - 1]) {
          pop_local();
        } else if (shapes_[frame.currentline].live[local - 1]) {
          lua_xmove(thread, lua_, 1);
          pop_uninspected();
        } else {
          lua_pop(thread, 1);
        }
      }
      put(Tag::end);
      for (int vararg = -1; lua_getlocal(thread, &frame, vararg) != nullptr; --vararg) pop_local();
      put(Tag::end);
    }
    put(Tag::end);
  }

  lua_State* lua_;
  const Constants& constants_;
  const FrameShapes& shapes_;
  bool tokens_;
  int queue_;
  lua_Integer queued_ = 0;
  lua_Integer unread_count_ = 0;
  boost::unordered_flat_map<const void*, std::int64_t> numbers_;
  std::vector<Marker> markers_;
  std::vector<Key> keys_;  // kept for its memory

  Fingerprint print_;
};

}  // namespace

Constants number_constants(lua_State* lua, int runtime) {
  Constants constants;
  const auto add = [&](const void* thing) { constants.try_emplace(thing, constants.size()); };
  const FrameShapes no_frames;
  const Constants none;
  Walker walker(lua, none, no_frames, false);
  lua_pushvalue(lua, runtime);
  walker.pop_value();
  walker.finish([&] {
    add(lua_topointer(lua, -1));
    // A design may replace it. If it were then collected, a closure of the design's could get its address.
    lua_pushvalue(lua, -1);
    luaL_ref(lua, LUA_REGISTRYINDEX);
  });

  add(lua_topointer(lua, runtime));
  lua_getfield(lua, runtime, "host");
  lua_pushglobaltable(lua);
  add(lua_topointer(lua, -2));
  add(lua_topointer(lua, -1));
  lua_pop(lua, 2);

  // No table has the iterator of ipairs. Its place in the library differs between builds, and would steer the
  // order of clients.
  lua_getglobal(lua, "ipairs");
  lua_newtable(lua);
  lua_call(lua, 1, 1);
  add(lua_topointer(lua, -1));
  lua_pop(lua, 1);
  return constants;
}

Fingerprint take_fingerprint(lua_State* lua, int runtime, const Constants& constants,
                             const FrameShapes& shapes, bool rename_tokens) {
  constexpr int kMostThreads = 32;
  Walker walker(lua, constants, shapes, rename_tokens);
  lua_getfield(lua, runtime, "state");
  lua_getfield(lua, -1, "threads");
  for (int slot = 0; slot < kMostThreads; ++slot) {
    if (lua_rawgeti(lua, -1, slot) == LUA_TTABLE) {
      lua_getfield(lua, -1, "coroutine");
      walker.mark_shared_registers(lua_tothread(lua, -1));
      lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
  walker.pop_value();
  // The design can change `env` and the libraries in it, even those that it has since dropped.
  for (const char* root : {"env", "libraries"}) {
    lua_getfield(lua, runtime, root);
    walker.pop_value();
  }
  return walker.finish();
}

}  // namespace locklab
