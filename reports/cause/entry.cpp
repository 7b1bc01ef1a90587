#include "reports/cause/entry.hpp"

#include <algorithm>
#include <ranges>

#include "reports/cause/sifting.hpp"
#include "reports/cause/words.hpp"
#include "reports/story/ahead.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/display_names.hpp"

namespace locklab {
namespace {

// Where the try that led to this entry began.
std::size_t start_of_try(const Trace& run, std::size_t entry, ThreadId thread) {
  return std::max({last_event(run.events, entry, &event::Arrived::thread, thread),
                   last_event(run.events, entry, &event::Spawned::thread, thread),
                   last_event(run.events, entry, &event::Refused::thread, thread)})
      .value_or(0);
}

std::optional<Factor> failure_passed_over(const Trace& run, std::size_t entry, ThreadId thread) {
  for (std::size_t at = start_of_try(run, entry, thread); at < entry; ++at) {
    const auto factor = std::visit(
        [&]<class What>(const What& what) -> std::optional<Factor> {
          if constexpr (std::is_same_v<What, event::TimedOut> || std::is_same_v<What, event::Failed>) {
            if (what.thread != thread) return std::nullopt;
            return Factor{.kind = Factor::Kind::answer,
                          .event = at,
                          .clause = msg::kWentOnAfterFailure(DisplayNames(run.scenario).name(thread),
                                                             code(call_name(what.call))),
                          .line = what.line};
          }
          return std::nullopt;
        },
        run.events[at].what);
    if (factor) return factor;
  }
  return std::nullopt;
}

std::vector<Reply> contraries_of(const Reply& reply) {
  if (reply.kind == Reply::Kind::integer)
    return {Reply::integer(reply.number == 0 ? 1 : 0), Reply::integer(reply.number + 100)};
  if (reply.kind != Reply::Kind::array) return {Reply{}, Reply::text("1")};
  Reply reversed = reply;
  std::ranges::reverse(reversed.items);
  return {reversed, Reply::array(std::vector<Reply>(reply.items.size(), Reply::integer(0))),
          Reply::array(std::vector<Reply>(reply.items.size()))};
}

std::optional<std::size_t> deciding_call(const Trace& run, Counterfactuals& trials, std::size_t entry,
                                         ThreadId thread) {
  for (std::size_t at = entry, first = start_of_try(run, entry, thread); at-- > first;) {
    const auto* answered = std::get_if<event::Answered>(&run.events[at].what);
    if (answered == nullptr || answered->thread != thread ||
        answer_text(answered->call, answered->reply).empty())
      continue;
    for (const Reply& other : contraries_of(answered->reply)) {
      if (trials.ask({.replies = {{at, other}}}) == Counterfactuals::Answer::averted) return at;
    }
  }
  return std::nullopt;
}

// The last change of a key that the call names, if one who had not entered made it.
std::optional<Factor> outsiders_write(const Trace& run, const KeyHistory& history, std::size_t call) {
  const event::Answered& read = answered_at(run, call);
  for (const KeyChange& change : std::views::reverse(history)) {
    if (change.event > call || !change.changes_value() || !names_key(read.call, change.server, change.key))
      continue;
    if (!change.call || !is_client(change.by.client) || change.by == read.thread ||
        !last_event(run.events, change.event, &event::Refused::thread, change.by) ||
        last_event(run.events, change.event, &event::Entered::thread, change.by))
      break;
    const event::Answered& write = answered_at(run, *change.call);
    return Factor{
        Factor::Kind::loss,
        change.event,
        msg::kChangedUnentitled(DisplayNames(run.scenario).name(change.by), code(call_name(write.call)),
                                DisplayNames::key(change.server, change.key, {})),
        change.key,
        {{change.event, true, change.server, change.event}},
        write.line};
  }
  return std::nullopt;
}

}  // namespace

Factors entry_factors(const Trace& run, const KeyHistory& history, Counterfactuals& trials,
                      std::size_t entry) {
  RunView view(run.scenario);
  for (std::size_t at = 0; at <= entry; ++at) view.apply(run.events[at]);
  for (const Belief& holder : view.beliefs()) {
    const auto entered = last_event(run.events, entry + 1, &event::Entered::thread, holder.thread);
    if (const auto failure = failure_passed_over(run, entered.value_or(0), holder.thread)) return {*failure};
  }
  const ThreadId entrant = std::get<event::Entered>(run.events[entry].what).thread;
  const std::optional<std::size_t> call = deciding_call(run, trials, entry, entrant);
  if (!call) return {};
  const DisplayNames display(run.scenario);
  const event::Answered& decided = answered_at(run, *call);
  Phrase name = code(call_name(decided.call));
  if (run.scenario.nodes > 1) name = msg::kCallOn(name, display.name(decided.call.server()));
  Factors factors{{.kind = Factor::Kind::answer,
                   .event = *call,
                   .clause = msg::kWentByAnswer(display.name(entrant), name,
                                                code(answer_text(decided.call, decided.reply))),
                   .line = decided.line}};
  const std::optional<Factor> write = outsiders_write(run, history, *call);
  if (write && trials.ask(without(*write, run, trials)) == Counterfactuals::Answer::averted)
    factors.push_back(*write);
  return factors;
}

}  // namespace locklab
