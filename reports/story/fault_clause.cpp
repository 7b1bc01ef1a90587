#include "reports/story/fault_clause.hpp"

#include "reports/story/ahead.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/display_names.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

struct FaultWords {
  const std::vector<Event>& events;
  std::size_t at;
  const RunView& before;
  DisplayNames display;

  Phrase operator()(const event::WorkSlowed& slowed) const {
    return msg::kWasSlow(display.name(slowed.thread));
  }
  Phrase operator()(const event::WorkRaised& raised) const {
    return msg::kWorkRaised(display.name(raised.thread));
  }
  Phrase operator()(const event::Crashed& crashed) const {
    return msg::kCrashed(DisplayNames::name(crashed.client));
  }
  Phrase operator()(const event::Paused& paused) const {
    const auto length = time_until(events, at, &event::Resumed::client, paused.client);
    const Phrase who = DisplayNames::name(paused.client);
    return length ? msg::kWasPausedFor(who, *length) : msg::kWasPaused(who);
  }

  Phrase operator()(const event::ReplicaLagged& lag) const {
    if (next_event(events, at, &event::Promoted::node, lag.node)) return {};
    return msg::kLagged(display.replica(lag.node, lag.replica));
  }
  Phrase operator()(const event::Promoted& promoted) const {
    return msg::kFailedOver(display.name(promoted.node));
  }
  Phrase operator()(const event::DiskLagged& lag) const { return msg::kDiskLagged(display.name(lag.node)); }
  Phrase operator()(const event::Restarted& restart) const {
    return msg::kRestarted(display.name(restart.node));
  }
  Phrase operator()(const event::Evicted& evicted) const {
    return msg::kEvicted(display.name(evicted.node), before.describe(evicted.node, evicted.key));
  }

  Phrase operator()(const event::ClientClockJumped& by) const {
    return jumped(DisplayNames::name(by.client), by.amount);
  }
  Phrase operator()(const event::ServerClockJumped& by) const {
    return jumped(display.name(by.node), by.amount);
  }
  Phrase operator()(const event::ClientClockDrifted& by) const {
    return drifted(DisplayNames::name(by.client), by.drift);
  }
  Phrase operator()(const event::ServerClockDrifted& by) const {
    return drifted(display.name(by.node), by.drift);
  }

  Phrase operator()(const event::ReplyLost& lost) const {
    return lost.by_partition ? Phrase{} : about_call(msg::kReplyWasLost, lost.thread);
  }
  Phrase operator()(const event::ReplyDelayed& held) const {
    return about_call(msg::kReplyWasDelayed, held.thread);
  }
  Phrase operator()(const event::RequestDelayed& held) const {
    return about_call(msg::kRequestWasDelayed, held.thread);
  }
  Phrase operator()(const event::Answered& answered) const {
    return answered.message ? msg::kRanAbandoned(display.tag(answered.thread)) : Phrase{};
  }
  // One clause names all the servers of one partition.
  Phrase operator()(const event::Partitioned& cut) const {
    if (last_event(events, at, &event::Partitioned::client, cut.client) >
        last_event(events, at, &event::Healed::client, cut.client))
      return {};
    const std::size_t end =
        next_event(events, at, &event::Healed::client, cut.client).value_or(events.size());
    std::vector<Phrase> servers;
    for (std::size_t i = at; i < end; ++i) {
      const auto* more = std::get_if<event::Partitioned>(&events[i].what);
      if (more != nullptr && more->client == cut.client) servers.push_back(display.name(more->node));
    }
    return msg::kWasCutOff(DisplayNames::name(cut.client), join(servers, msg::kListComma, msg::kListAnd));
  }

  Phrase operator()(const auto& /*no_fault*/) const { return {}; }

  static Phrase jumped(const Phrase& whose, Millis amount) {
    return amount < Millis{0} ? msg::kJumpedBack(whose, -amount) : msg::kJumpedAhead(whose, amount);
  }
  static Phrase drifted(const Phrase& whose, Drift rate) {
    return (rate < Drift{} ? msg::kRanSlow : msg::kRanFast)(whose, rate);
  }
  [[nodiscard]] Phrase about_call(const Message<2>& wording, ThreadId thread) const {
    const Call* call = call_under_way(events, at, thread);
    return call != nullptr ? wording(display.name(thread), code(call_name(*call))) : Phrase{};
  }
};

}  // namespace

Phrase fault_clause(const Trace& run, std::size_t at, const RunView& before) {
  return std::visit(FaultWords{run.events, at, before, DisplayNames(run.scenario)}, run.events[at].what);
}

}  // namespace locklab
