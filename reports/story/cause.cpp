#include "reports/story/cause.hpp"

#include <algorithm>
#include <set>

#include "model/error.hpp"
#include "reports/story/ahead.hpp"
#include "reports/words/cast.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

Phrase jump_clause(const Phrase& whose, Millis amount) {
  return amount < Millis{0} ? msg::kJumpedBack(whose, -amount) : msg::kJumpedAhead(whose, amount);
}

// Empty for an event that is no fault, and for a lag that a failover will tell of.
Phrase fault_clause(const Trace& run, std::size_t at) {
  const Cast cast(run.scenario);
  const Event::What& what = run.events[at].what;
  if (const auto* slowed = std::get_if<event::WorkSlowed>(&what))
    return msg::kWasSlow(cast.name(slowed->thread));
  if (const auto* crashed = std::get_if<event::Crashed>(&what))
    return msg::kCrashed(Cast::name(crashed->client));
  if (const auto* paused = std::get_if<event::Paused>(&what)) {
    const auto length = time_until(run.events, at, &event::Resumed::client, paused->client);
    const Phrase who = Cast::name(paused->client);
    return length ? msg::kWasPausedFor(who, *length) : msg::kWasPaused(who);
  }
  if (const auto* lag = std::get_if<event::ReplicaLagged>(&what)) {
    if (next_event(run.events, at, &event::Promoted::node, lag->node)) return {};
    return msg::kLagged(cast.replica(lag->node, lag->replica));
  }
  if (const auto* promoted = std::get_if<event::Promoted>(&what))
    return msg::kFailedOver(cast.name(promoted->node));
  if (const auto* restart = std::get_if<event::Restarted>(&what))
    return msg::kRestarted(cast.name(restart->node));
  if (const auto* jump = std::get_if<event::ClientClockJumped>(&what)) {
    return jump_clause(Cast::name(jump->client), jump->amount);
  }
  if (const auto* jump = std::get_if<event::ServerClockJumped>(&what)) {
    return jump_clause(cast.name(jump->node), jump->amount);
  }
  return {};
}

// The nodes on which the run loses a key in the same way.
Phrase nodes_of(const Loss& loss, const Trace& run) {
  Board board(run.scenario);
  std::set<NodeId> nodes;
  for (const Event& event : run.events) {
    const auto other = board.apply(event);
    if (other && other->kind == loss.kind && other->owner == loss.owner && other->by == loss.by &&
        other->key == loss.key) {
      nodes.insert(other->node);
    }
  }
  std::vector<Phrase> names;
  for (const NodeId node : nodes) names.push_back(Cast(run.scenario).name(node));
  return join(names, msg::kListComma, msg::kListAnd);
}

Phrase loss_clause(const Loss& loss, const Trace& run) {
  const Phrase owner = Cast::tag(loss.owner);
  const Phrase key =
      run.scenario.nodes == 1 ? msg::kOwnersKey(owner) : msg::kOwnersKeyOn(owner, nodes_of(loss, run));
  switch (loss.kind) {
    case Loss::Kind::expired:
      return msg::kExpired(key);
    case Loss::Kind::vanished:
      return msg::kWasLost(key);
    case Loss::Kind::deleted:
      return msg::kDeletedBy(key, Cast::name(loss.by));
    case Loss::Kind::overwritten:
      return msg::kOverwrittenBy(key, Cast::name(loss.by));
  }
  broken("every loss has a kind");
}

// A key with no expiry that another client left, and that `thread`'s commands name.
Phrase obstacle_clause(const Trace& run, ThreadId thread, const Board& board) {
  for (const Event& event : run.events) {
    const auto* answered = std::get_if<event::Answered>(&event.what);
    if (answered == nullptr || answered->thread != thread || answered->call.words.size() < 2) continue;
    const StoredKey* key = board.find(answered->call.node, answered->call.words[1]);
    if (key != nullptr && !key->expires && key->writer != thread.client) {
      return msg::kLeftForEver(Cast::key(key->key, key->writer));
    }
  }
  return {};
}

// Empty unless the event lets a second request in.
Phrase intrusion_clause(const Event& event, const Board& before, const Scenario& scenario) {
  const auto* entered = std::get_if<event::Entered>(&event.what);
  if (entered == nullptr) return {};
  const auto inside = std::ranges::find(before.beliefs(), entered->key, &Belief::key);
  if (inside == before.beliefs().end()) return {};
  const Cast cast(scenario);
  return msg::kDoubleHold(cast.name(entered->thread), cast.name(inside->thread));
}

bool is_liveness(Property property) {
  return property == Property::stuck || property == Property::no_progress;
}

// A foreign release is itself a loss, which the outcome tells.
bool explains(const Loss& loss, Property property) {
  return !is_liveness(property) &&
         (property != Property::foreign_release || loss.kind != Loss::Kind::deleted);
}

}  // namespace

Phrase cause(const Trace& run) {
  if (!run.property) return {};
  const bool harms_stock = run.property == Property::oversell || run.property == Property::lost_update;
  Board board(run.scenario);
  std::vector<Phrase> clauses;
  const auto tell = [&](const Phrase& clause) {
    clauses.push_back(clause);
    return !clause.empty();
  };
  bool fault_told = false;
  bool loss_told = false;
  bool intrusion_told = false;
  for (std::size_t i = 0; i < run.events.size(); ++i) {
    const Event& event = run.events[i];
    if (tell(fault_clause(run, i))) fault_told = true;
    if (harms_stock && !intrusion_told) intrusion_told = tell(intrusion_clause(event, board, run.scenario));
    const auto loss = board.apply(event);
    if (loss && !loss_told && explains(*loss, *run.property)) loss_told = tell(loss_clause(*loss, run));

    const auto* violated = std::get_if<event::Violated>(&event.what);
    if (violated == nullptr || violated->property != run.property) continue;
    if (is_liveness(violated->property)) tell(obstacle_clause(run, violated->thread, board));
    tell(outcome(*violated, run.scenario, board));
    const Phrase chain = join(clauses, msg::kComma, msg::kCommaAnd);
    return sentence(fault_told ? chain : msg::kWithNoFault(chain));
  }
  return {};
}

Phrase outcome(const event::Violated& violated, const Scenario& scenario, const Board& board) {
  const Cast cast(scenario);
  const Phrase who = cast.name(violated.thread);
  const bool other_is_named =
      violated.other && is_client(violated.other) && violated.other != violated.thread.client;
  const Phrase other = other_is_named ? Cast::name(*violated.other) : msg::kAnother();
  switch (violated.property) {
    case Property::double_hold:
      for (const Belief& belief : board.beliefs()) {
        const bool is_other = belief.thread != violated.thread && belief.thread.client == violated.other;
        if (is_other) return msg::kDoubleHold(who, cast.name(belief.thread));
      }
      return msg::kDoubleHold(who, other);
    case Property::oversell:
      return msg::kOversell(who, board.orders(), scenario.stock);
    case Property::lost_update:
      return msg::kLostUpdate(who, other);
    case Property::duplicate_order:
      return msg::kDuplicateOrder(who);
    case Property::invariant:
      return violated.message.empty() ? msg::kInvariantBroke()
                                      : msg::kColon(msg::kInvariantBroke(), plain(violated.message));
    case Property::foreign_release:
      return msg::kForeignRelease(who, other);
    case Property::stuck:
      return msg::kStuck(who);
    case Property::no_progress:
      return msg::kNoProgress(who);
  }
  broken("every property has an outcome");
}

}  // namespace locklab
