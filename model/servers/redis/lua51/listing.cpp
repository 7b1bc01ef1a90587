#include "model/servers/redis/lua51/listing.hpp"

#include <charconv>
#include <cstring>
#include <lua.hpp>

namespace locklab::lua51 {
namespace {

// Goes through a binary chunk, whose layout is that of Lua's ldump.c, and writes over its line tables.
class ChunkWalker {
 public:
  ChunkWalker(std::string& chunk, Listing& listing) : chunk_(chunk), listing_(listing) {}

  void function() {
    constexpr std::size_t kSizesOfFrame = 4;
    take_text();
    at_ += 2 * sizeof(int) + kSizesOfFrame;
    const std::size_t first = listing_.instructions.size();
    for (int left = take<int>(); left > 0; --left)
      listing_.instructions.push_back(
          {.word = take<std::uint32_t>(), .first_constant = listing_.constants.size()});
    for (int left = take<int>(); left > 0; --left) listing_.constants.push_back(take_constant());
    for (int left = take<int>(); left > 0; --left) function();
    for (int place = 0, count = take<int>(); place < count; ++place) {
      listing_.instructions[first + place].line = take<int>();
      const int address = Listing::kFirstAddress + static_cast<int>(first) + place;
      std::memcpy(&chunk_[at_ - sizeof address], &address, sizeof address);
    }
    for (int locals = take<int>(); locals > 0; --locals) {
      take_text();
      at_ += 2 * sizeof(int);
    }
    for (int upvalues = take<int>(); upvalues > 0; --upvalues) take_text();
  }

 private:
  template <class Value>
  Value take() {
    Value value{};
    std::memcpy(&value, &chunk_[at_], sizeof value);
    at_ += sizeof value;
    return value;
  }

  // Its size counts a closing zero.
  std::string take_text() {
    const auto size = take<std::size_t>();
    at_ += size;
    return size == 0 ? "" : chunk_.substr(at_ - size, size - 1);
  }

  Listing::Constant take_constant() {
    const char type = take<char>();
    if (type == LUA_TNUMBER) return take<double>();
    if (type == LUA_TSTRING) return take_text();
    if (type == LUA_TBOOLEAN) take<char>();
    return {};
  }

  static constexpr std::size_t kHeaderSize = 12;
  std::string& chunk_;
  Listing& listing_;
  std::size_t at_ = kHeaderSize;
};

}  // namespace

void Listing::renumber(lua_State* lua) {
  std::string chunk;
  const auto append = [](lua_State*, const void* bytes, std::size_t size, void* out) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
    return 0;
  };
  lua_dump(lua, append, &chunk);
  lua_pop(lua, 1);
  ChunkWalker(chunk, *this).function();
  luaL_loadbuffer(lua, chunk.data(), chunk.size(), "");
}

std::string Listing::with_lines(std::string error) const {
  constexpr std::string_view kMark = "user_script:";
  for (std::size_t at = error.find(kMark); at != std::string::npos; at = error.find(kMark, at)) {
    at += kMark.size();
    std::size_t address = 0;
    const char* end = std::from_chars(&error[at], error.data() + error.size(), address).ptr;
    if (address - kFirstAddress < instructions.size())
      error.replace(at, end - &error[at], std::to_string(instructions[address - kFirstAddress].line));
  }
  return error;
}

}  // namespace locklab::lua51
