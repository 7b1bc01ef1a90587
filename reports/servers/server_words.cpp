#include "reports/servers/server_words.hpp"

#include <fmt/format.h>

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

const ServerWords& words_of(NodeId server) {
  const auto* const found =
      std::ranges::find(kWordedServers, is_redis(server) ? NodeId{} : server, &WordedServer::id);
  ensure(found != kWordedServers.end(), "every server has its words");
  return found->words();
}

}  // namespace locklab
