#include "reports/story/call_clauses.hpp"

#include "reports/servers/server_words.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/vocabulary.hpp"

namespace locklab {

Phrase blocked_clause(const event::Blocked& blocked, const DisplayNames& display) {
  const NodeId server = blocked.call.server();
  return words_of(server).blocked_clause(display.name(blocked.thread), blocked.call, display.name(server));
}

Phrase answered_clause(const event::Answered& answered, const DisplayNames& display, bool delayed) {
  const Call& call = answered.call;
  const Phrase who = display.name(answered.thread);
  const Phrase text = code(call_text(call));
  const Phrase server = display.name(call.server());
  const std::string answer = answer_text(call, answered.reply);
  const Phrase reply = code(answer.empty() ? reply_text(answered.reply) : answer);
  if (answered.message) return msg::kArrivesAbandoned(who, text, server, reply);
  if (delayed) return msg::kArrivesLate(who, text, server, reply);
  if (Phrase own = words_of(call.server()).answered_clause(who, answered, server); !own.empty()) return own;
  if (answered.reply.kind == Reply::Kind::failure || answered.reply.kind == Reply::Kind::error)
    return msg::kCallRefused(who, text, server, with_errors_translated(plain(answer)));
  if (answered.was_blocked) return msg::kWaitEnds(who, text, reply);
  return answer.empty() ? msg::kCalls(who, text) : msg::kCallsWithAnswer(who, text, reply);
}

}  // namespace locklab
