#include "reports/words/calls.hpp"

#include <fmt/format.h>

#include "reports/servers/server_words.hpp"
#include "reports/words/characters.hpp"

namespace locklab {

std::string word_text(std::string_view word) {
  const std::string text = shortened(printable(word), kWordRoom);
  return text.empty() || text.find(' ') != std::string::npos ? '"' + text + '"' : text;
}

std::string lua_string(std::string_view text) { return '"' + shortened(printable(text), kWordRoom) + '"'; }

Phrase short_word(std::string_view word) { return plain(shortened(word_text(word), kDetailRoom)); }

Words limit_argument(std::optional<WaitLimit> limit) {
  return limit ? Words{std::to_string(limit->fixed.count())} : Words{};
}

std::string call_text(const Call& call) { return words_of(call.server()).call_text(call); }

std::string call_label(const Call& call) { return words_of(call.server()).call_label(call); }

std::string call_name(const Call& call) {
  const std::string label = call_label(call);
  return label.ends_with("…") ? label.substr(0, label.find(' ')) : label;
}

std::string answer_text(const Call& call, const Reply& reply) {
  const bool failed = reply.kind == Reply::Kind::error || reply.kind == Reply::Kind::failure;
  return failed ? reply_text(reply) : words_of(call.server()).answer_text(call, reply);
}

std::string reply_text(const Reply& reply) {
  switch (reply.kind) {
    case Reply::Kind::nil:
      return "nil";
    case Reply::Kind::integer:
      return std::to_string(reply.number);
    case Reply::Kind::text:
      return lua_string(reply.bytes);
    case Reply::Kind::status:
    case Reply::Kind::error:
    case Reply::Kind::failure:
      return shortened(printable(reply.bytes), kCallRoom);
    case Reply::Kind::array:
      break;
  }
  Words items;
  for (const Reply& item : reply.items) items.push_back(reply_text(item));
  return shortened(fmt::format("[{}]", fmt::join(items, ", ")), kCallRoom);
}

}  // namespace locklab
