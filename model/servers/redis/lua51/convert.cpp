#include "model/servers/redis/lua51/convert.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <lua.hpp>

#include "model/servers/redis/commands/limits.hpp"
#include "model/servers/redis/lua51/open_hook.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kScriptReturnsTooMuch{
    "an EVAL script may return at most {0} values, nested {1} deep: return less",
    "EVAL 脚本最多返回 {0} 个值，最多嵌套 {1} 层：请少返回一些"};
constexpr DiagnosticId<2> kScriptReturnsTooLong{
    "an EVAL script returned {0} bytes, and the limit is {1}: return less",
    "EVAL 脚本返回了 {0} 字节，上限是 {1}：请少返回一些"};
constexpr DiagnosticId<1> kUnmodelledResp3{
    "locklab does not model the RESP3 field '{0}' in what an EVAL script returns: return a list",
    "locklab 没有模拟 EVAL 脚本返回值里的 RESP3 字段 '{0}'：请返回列表"};

}  // namespace locklab::err

namespace locklab::lua51 {
namespace {

void push_record(lua_State* lua, const char* field, std::string_view text) {
  lua_createtable(lua, 0, 1);
  push_text(lua, text);
  lua_setfield(lua, -2, field);
}

// Redis casts. Out of range, that gives the least integer on x86-64.
std::int64_t truncated(double number) {
  constexpr auto kLeast = std::numeric_limits<std::int64_t>::min();
  constexpr auto kEdge = static_cast<double>(kLeast);
  return number >= kEdge && number < -kEdge ? static_cast<std::int64_t>(number) : kLeast;
}

class ReplyReader {
 public:
  explicit ReplyReader(lua_State* lua) : lua_(lua) {}

  Reply pop(int depth) {
    if (++items_ > redis::kMaxReplyItems || depth > redis::kMaxReplyDepth) {
      throw DesignMistake(err::kScriptReturnsTooMuch(redis::kMaxReplyItems, redis::kMaxReplyDepth));
    }
    const int index = lua_gettop(lua_);
    Reply reply = read(index, depth);
    lua_settop(lua_, index - 1);
    return reply;
  }

 private:
  Reply read(int index, int depth) {
    switch (lua_type(lua_, index)) {
      case LUA_TSTRING:
        return read_text(index);
      case LUA_TNUMBER:
        if (is_open(lua_tonumber(lua_, index))) return open_values(lua_)->reply_of(lua_tonumber(lua_, index));
        return Reply::integer(truncated(lua_tonumber(lua_, index)));
      case LUA_TBOOLEAN:
        return lua_toboolean(lua_, index) != 0 ? Reply::integer(1) : Reply{};
      case LUA_TTABLE:
        return read_table(index, depth);
      default:
        return {};
    }
  }

  Reply read_text(int index) {
    const std::string_view text = text_at(lua_, index);
    if (text.size() > redis::kMaxWordBytes) {
      throw DesignMistake(err::kScriptReturnsTooLong(text.size(), redis::kMaxWordBytes));
    }
    return Reply::text(std::string(text));
  }

  Reply read_table(int index, int depth) {
    lua_checkstack(lua_, LUA_MINSTACK);
    if (push_raw_field(lua_, index, "err") == LUA_TSTRING) return error_line(text_at(lua_, -1));
    if (push_raw_field(lua_, index, "ok") == LUA_TSTRING) return Reply::status(one_line(text_at(lua_, -1)));
    for (const char* field : {"double", "big_number", "verbatim_string", "map", "set"}) {
      if (push_raw_field(lua_, index, field) == LUA_TNIL) continue;
      throw DesignMistake(err::kUnmodelledResp3(field));
    }
    std::vector<Reply> items;
    for (int position = 1;; ++position) {
      lua_rawgeti(lua_, index, position);
      if (lua_isnil(lua_, -1)) return Reply::array(std::move(items));
      items.push_back(pop(depth + 1));
    }
  }

  lua_State* lua_;
  int items_ = 0;
};

}  // namespace

std::string_view text_at(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* bytes = lua_tolstring(lua, index, &size);
  return {bytes, size};
}

void push_text(lua_State* lua, std::string_view text) { lua_pushlstring(lua, text.data(), text.size()); }

int push_raw_field(lua_State* lua, int index, const char* name) {
  lua_pushstring(lua, name);
  lua_rawget(lua, index);
  return lua_type(lua, -1);
}

std::string one_line(std::string_view text) {
  std::string line(text.substr(0, text.find('\0')));
  std::ranges::replace_if(line, [](char byte) { return byte == '\r' || byte == '\n'; }, ' ');
  return line;
}

Reply error_line(std::string_view text) {
  return Reply::error(one_line(text.substr(0, text.find_last_not_of("\r\n") + 1)));
}

std::optional<Words> stack_as_words(lua_State* lua) {
  const int count = lua_gettop(lua);
  Words words;
  words.reserve(static_cast<std::size_t>(count));
  for (int index = 1; index <= count; ++index) {
    const int type = lua_type(lua, index);
    if (type == LUA_TSTRING) {
      words.emplace_back(text_at(lua, index));
    } else if (OpenValues* open = type == LUA_TNUMBER ? open_values(lua) : nullptr) {
      words.push_back(open->text_of(lua_tonumber(lua, index), {Notation::Kind::word}));
    } else if (type == LUA_TNUMBER) {
      words.push_back(fmt::format("{:.17g}", lua_tonumber(lua, index)));  // Lua's own text has only 14 digits
    } else {
      return std::nullopt;
    }
  }
  return words;
}

void push_reply(lua_State* lua, const Reply& reply) {
  switch (reply.kind) {
    case Reply::Kind::nil:
      return lua_pushboolean(lua, 0);
    case Reply::Kind::integer:
      return lua_pushnumber(
          lua, reply.is_open() ? open_values(lua)->number_of(reply) : static_cast<double>(reply.number));
    case Reply::Kind::text:
      return push_text(lua, reply.bytes);
    case Reply::Kind::status:
      return push_record(lua, "ok", reply.bytes);
    case Reply::Kind::error:
    case Reply::Kind::failure:
      return push_record(lua, "err", reply.bytes);
    case Reply::Kind::array:
      lua_createtable(lua, static_cast<int>(reply.items.size()), 0);
      for (int position = 0; const Reply& item : reply.items) {
        push_reply(lua, item);
        lua_rawseti(lua, -2, ++position);
      }
  }
}

Reply pop_reply(lua_State* lua) { return ReplyReader(lua).pop(0); }

}  // namespace locklab::lua51
