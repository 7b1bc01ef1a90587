#include "reports/story/call_clauses.hpp"

#include "reports/words/calls.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

Phrase fenced(const Phrase& clause, const Words& words, std::size_t place) {
  return place < words.size() ? msg::kAside(clause, msg::kFence(plain(words[place]))) : clause;
}

// Empty for a call that reads best as Lua.
Phrase shop_clause(const Phrase& who, const Words& words, const Reply& reply) {
  const std::string& verb = words.front();
  const Phrase number = plain(reply_text(reply));
  if (verb == "stock") return fenced(msg::kReadsStock(who, number), words, 1);
  if (verb == "sell") return fenced(msg::kSells(who, plain(words.at(1))), words, 2);
  if (verb.starts_with("decrement")) return (reply.number == 1 ? msg::kDecrements : msg::kFindsNoStock)(who);
  if (verb == "add_order") return msg::kAddsOrder(who);
  if (verb == "orders") return msg::kCountsOrders(who, number);
  if (verb == "begin") return msg::kBeginsTransaction(who);
  if (verb == "commit") return msg::kCommits(who);
  return verb == "rollback" ? msg::kRollsBack(who) : Phrase{};
}

}  // namespace

Phrase blocked_clause(const event::Blocked& blocked, const DisplayNames& display) {
  const Call& call = blocked.call;
  const Phrase who = display.name(blocked.thread);
  const Phrase text = code(call_text(call));
  if (call.service == Service::redis) return msg::kBlocked(who, text, display.name(call.node));
  if (call.service == Service::shop) return msg::kAwaitsRow(who, text);
  const auto& wording = call.service == Service::channel ? msg::kAwaitsMessage : msg::kAwaitsZnode;
  return wording(who, text, code(word_text(call.words.at(1))));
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
  if (call.service == Service::redis)
    return (answered.was_blocked ? msg::kUnblocked : msg::kSends)(who, text, server, reply);
  if (answered.reply.kind == Reply::Kind::failure || answered.reply.kind == Reply::Kind::error)
    return msg::kCallRefused(who, text, server, plain(answer));
  if (call.service == Service::shop) {
    if (Phrase clause = shop_clause(who, call.words, answered.reply); !clause.empty()) return clause;
  }
  if (answered.was_blocked) return msg::kWaitEnds(who, text, reply);
  return answer.empty() ? msg::kCalls(who, text) : msg::kCallsWithAnswer(who, text, reply);
}

}  // namespace locklab
