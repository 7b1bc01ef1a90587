#include "reports/story/cause.hpp"

#include <algorithm>
#include <set>

#include "model/support/error.hpp"
#include "reports/servers/server_words.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/display_names.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

constexpr int kMessageRoom = 200;

// The nodes on which the run loses a key in the same way.
Phrase nodes_of(const Loss& loss, const Trace& run) {
  RunView view(run.scenario);
  std::set<NodeId> nodes;
  for (const Event& event : run.events) {
    for (const Loss& other : view.apply(event)) {
      if (other.kind == loss.kind && other.owner == loss.owner && other.by == loss.by &&
          other.key == loss.key)
        nodes.insert(other.node);
    }
  }
  std::vector<Phrase> names;
  for (const NodeId node : nodes) names.push_back(DisplayNames(run.scenario).name(node));
  return join(names, msg::kListComma, msg::kListAnd);
}

Phrase loss_clause(const Loss& loss, const Trace& run) {
  const Phrase owner = DisplayNames::tag(loss.owner);
  const Phrase key = (run.scenario.nodes == 1 && !is_old_master(loss.node)) || !is_redis(loss.node)
                         ? msg::kOwnersKey(owner, DisplayNames::kind_of_key(loss.node))
                         : msg::kOwnersKeyOn(owner, nodes_of(loss, run));
  switch (loss.kind) {
    case Loss::Kind::expired:
      return msg::kExpired(key);
    case Loss::Kind::vanished:
      if (Phrase own = words_of(loss.node).vanishing(owner); !own.empty()) return own;
      return msg::kWasLost(key);
    case Loss::Kind::deleted:
      return msg::kDeletedBy(key, DisplayNames::name(loss.by));
    case Loss::Kind::overwritten:
      return msg::kOverwrittenBy(key, DisplayNames::name(loss.by));
  }
  broken("every loss has a kind");
}

// Empty unless a fault has put an older value in a key's place. One with a TTL is a lock, and told as a loss.
Phrase setback_clause(const Event& event, const RunView& before) {
  const auto* changed = std::get_if<event::KeyChanged>(&event.what);
  if (changed == nullptr || !changed->value || changed->expires || before.actor()) return {};
  const StoredKey* old = before.find(changed->node, changed->key);
  if (old == nullptr || old->value == changed->value) return {};
  return msg::kWentBack(DisplayNames::key(changed->node, changed->key, {}), code(word_text(*changed->value)));
}

bool is_named_by(const Call& call, const StoredKey& stored) {
  return call.server() == stored.node && words_of(stored.node).key_of(call) == stored.key;
}

bool was_renewed(const StoredKey& stored, const Trace& run) {
  return std::ranges::count_if(run.events, [&](const Event& event) {
           const auto* changed = std::get_if<event::KeyChanged>(&event.what);
           return changed != nullptr && changed->node == stored.node && changed->key == stored.key &&
                  changed->value == stored.value && changed->expires;
         }) > 2;
}

// A key that another client left, and that `thread`'s calls name.
Phrase obstacle_clause(const Trace& run, ThreadId thread, const RunView& view) {
  for (const Event& event : run.events) {
    const auto* sent = std::get_if<event::Sent>(&event.what);
    if (sent == nullptr || sent->thread != thread) continue;
    for (const StoredKey& stored : view.keys()) {
      if (!is_named_by(sent->call, stored) || stored.only_writer() == thread.client) continue;
      if (run.design.program && stored.writers().empty()) continue;  // it is no key of the lock
      const Phrase key = view.describe(stored.node, stored.key);
      if (is_redis(stored.node) && !stored.expires) return msg::kLeftForEver(key);
      return was_renewed(stored, run) ? msg::kKeptAlive(key) : msg::kLeftBehind(key);
    }
  }
  return {};
}

// Empty unless `entrant` is one too many.
Phrase intrusion_clause(const Belief& entrant, const RunView& view, const Scenario& scenario) {
  if (!view.is_one_too_many(entrant, scenario)) return {};
  const DisplayNames display(scenario);
  const auto holder = [&](const Belief& belief) {
    return belief.shared ? msg::kSharer(display.name(belief.thread)) : display.name(belief.thread);
  };
  std::vector<Phrase> rivals;
  bool mixed = false;
  for (const Belief& other : view.company_of(entrant)) {
    mixed = mixed || other.shared != entrant.shared;
    if (!other.shared || !entrant.shared) rivals.push_back(holder(other));
  }
  const Phrase clause = (rivals.size() == 1 ? msg::kDoubleHold : msg::kDoubleHoldMany)(
      holder(entrant), join(rivals, msg::kListComma, msg::kListAnd));
  return mixed || scenario.holders == 1 ? clause
                                        : msg::kAside(clause, msg::kHoldersAllowed(scenario.holders));
}

// Empty unless the event reads the shop between another's release and its commit.
Phrase late_commit_clause(const Event& event, const RunView& view, const DisplayNames& display) {
  const auto* read = std::get_if<event::Answered>(&event.what);
  const auto writer = read != nullptr ? view.unseen_writer(*read) : std::nullopt;
  if (read == nullptr || !writer || !view.transactions().at(*writer).unlocked) return {};
  return msg::kComma(msg::kUnlockedEarly(display.name(*writer)),
                     msg::kReadTooEarly(display.name(read->thread), display.tag(*writer)));
}

// Empty for most events.
Phrase fault_clause(const Scene& scene) {
  const auto* answered = std::get_if<event::Answered>(&scene.event().what);
  if (answered != nullptr && answered->message) {
    const std::vector<Event>& events = scene.run.events;
    const bool changed =
        scene.at + 1 < events.size() && events[scene.at + 1].kind().role == event::Role::change;
    return changed ? msg::kRanAbandoned(scene.display.tag(answered->thread)) : Phrase{};
  }
  return incident_at(scene).value_or(Incident{}).cause;
}

bool is_liveness(Property property) {
  return property == Property::stuck || property == Property::no_progress;
}

// A foreign release is itself a loss, which the outcome tells.
bool explains(const Loss& loss, Property property) {
  return !is_liveness(property) &&
         (property != Property::foreign_release || loss.kind != Loss::Kind::deleted);
}

// The clauses of a cause, as the events go by. Of each sort but the faults, only the first is told.
class Chain {
 public:
  Chain(const Trace& run, Property property) : run_(run), property_(property), view_(run.scenario) {}

  void follow(std::size_t at) {
    const Event& event = run_.events[at];
    if (tell(fault_clause({run_, at, view_}))) fault_told_ = true;
    if (std::holds_alternative<event::Evicted>(event.what)) loss_told_ = true;
    if (Properties{Property::oversell, Property::lost_update, Property::duplicate_order}.has(property_))
      follow_harm_to_shop(event);
    for (const Loss& loss : view_.apply(event)) {
      if (!loss_told_ && explains(loss, property_)) loss_told_ = tell(loss_clause(loss, run_));
    }
  }

  Phrase end_with(const event::Violated& violated) {
    if (is_liveness(property_)) tell(obstacle_clause(run_, violated.thread, view_));
    tell(outcome(violated, run_.scenario, view_));
    const Phrase chain = join(clauses_, msg::kComma, msg::kCommaAnd);
    return sentence(fault_told_ ? chain : msg::kWithNoFault(chain));
  }

 private:
  bool tell(const Phrase& clause) {
    clauses_.push_back(clause);
    return !clause.empty();
  }

  void follow_harm_to_shop(const Event& event) {
    if (!setback_told_) setback_told_ = tell(setback_clause(event, view_));
    if (overlap_told_) return;
    if (const auto* read = std::get_if<event::SnapshotRead>(&event.what)) {
      overlap_told_ = tell(msg::kReadSnapshot(DisplayNames(run_.scenario).name(read->thread)));
      return;
    }
    const auto* entered = std::get_if<event::Entered>(&event.what);
    overlap_told_ =
        tell(entered != nullptr
                 ? intrusion_clause({entered->thread, entered->key, entered->shared}, view_, run_.scenario)
                 : late_commit_clause(event, view_, DisplayNames(run_.scenario)));
  }

  const Trace& run_;
  Property property_;
  RunView view_;
  std::vector<Phrase> clauses_;
  bool fault_told_ = false;
  bool loss_told_ = false;
  bool setback_told_ = false;
  bool overlap_told_ = false;
};

Phrase invariant_clause(const std::string& message) {
  if (message.empty()) return msg::kInvariantBroke();
  return msg::kColon(msg::kInvariantBroke(), code(shortened(printable(message), kMessageRoom)));
}

}  // namespace

Phrase cause(const Trace& run) {
  if (!run.property) return {};
  Chain chain(run, *run.property);
  for (std::size_t i = 0; i < run.events.size(); ++i) {
    chain.follow(i);
    const auto* violated = std::get_if<event::Violated>(&run.events[i].what);
    if (violated != nullptr && violated->property == run.property) return chain.end_with(*violated);
  }
  return {};
}

Phrase outcome(const event::Violated& violated, const Scenario& scenario, const RunView& view) {
  const DisplayNames display(scenario);
  const Phrase who = is_client(violated.thread.client) ? display.name(violated.thread) : Phrase{};
  const bool other_is_named =
      violated.other && is_client(violated.other) && violated.other != violated.thread.client;
  const Phrase other = other_is_named ? DisplayNames::name(*violated.other) : msg::kAnother();
  const Purchase purchase = view.purchase_of(violated.thread);
  switch (violated.property) {
    case Property::double_hold: {
      // It follows the Entered that broke the rule.
      const Phrase clause =
          view.beliefs().empty() ? Phrase{} : intrusion_clause(view.beliefs().back(), view, scenario);
      return clause.empty() ? msg::kDoubleHold(who, other) : clause;
    }
    case Property::oversell: {
      const Phrase clause =
          msg::kOversell(who, view.products().at(purchase.product - 1).orders, scenario.stock);
      return scenario.products > 1 ? msg::kAside(clause, msg::kProduct(purchase.product)) : clause;
    }
    case Property::lost_update:
      return msg::kLostUpdate(who, other);
    case Property::duplicate_order:
      return msg::kDuplicateOrder(who, msg::kUser(purchase.user));
    case Property::foreign_release:
      return msg::kForeignRelease(who, other);
    case Property::stuck:
      if (violated.late) return msg::kStillBlocked(who, scenario.recovery.value_or(Millis{}));
      if (violated.period == Millis{0}) return msg::kWaitsForEver(who);
      return violated.period ? msg::kAside(msg::kStuck(who), msg::kLoopRepeats(*violated.period))
                             : msg::kStuck(who);
    case Property::no_progress:
      if (violated.period == Millis{0}) return msg::kNeverEnds(who);
      return violated.period ? msg::kAside(msg::kNeverEnds(who), msg::kLoopRepeats(*violated.period))
                             : msg::kNoProgress(who);
    case Property::invariant:
      return invariant_clause(violated.message);
  }
  broken("every property has an outcome");
}

}  // namespace locklab
