#include "reports/servers/server_words.hpp"

#include <fmt/format.h>

#include <cctype>
#include "model/support/text.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/messages.hpp"

namespace locklab {

std::string ServerWords::call_text(const Call& call) const {
  const LuaCall made = lua_call(call);
  return fmt::format("{}{}({})", made.table, made.name, fmt::join(made.arguments, ", "));
}

std::string ServerWords::answer_text(const Call& /*call*/, const Reply& reply) const {
  if (reply.kind == Reply::Kind::status) return "";
  if (reply.kind != Reply::Kind::integer) return reply_text(reply);
  return reply.number == 1 ? "true" : "false";
}

Phrase ServerWords::blocked_clause(const Phrase& who, const Call& call, const Phrase& server) const {
  return msg::kBlocked(who, code(call_text(call)), server);
}

bool has_word(const Design& design, std::string_view word) {
  const std::string text = folded(design.source);
  const auto is_in_word = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    if (!is_in_word(at - 1) && !is_in_word(at + word.size())) return true;
  }
  return false;
}

const ServerWords& words_of(NodeId server) {
  const auto found =
      std::ranges::find(kWordedServers, is_redis(server) ? NodeId{} : server, &WordedServer::id);
  ensure(found != kWordedServers.end(), "every server has its words");
  return found->words();
}

}  // namespace locklab
