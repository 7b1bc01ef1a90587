#include "reports/story/story.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "model/servers/shop/calls.hpp"
#include "reports/story/ahead.hpp"
#include "reports/story/call_clauses.hpp"
#include "reports/story/incidents.hpp"
#include "reports/story/outcome.hpp"
#include "reports/story/repeats.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/display_names.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/vocabulary.hpp"

namespace locklab {
namespace msg {

constexpr Message<1> kHeirLacks{"the new master lacks {0}", "新主节点上没有{0}"};

}  // namespace msg

namespace {

using Kind = StoryLine::Kind;

constexpr int kLogRoom = 300;
constexpr int kValueRoom = 70;

// Words each event, given how things stood before and after it.
class StoryBuilder {
 public:
  StoryBuilder(const Trace& run, const std::set<std::string>& harmless)
      : run_(run), display_(run.scenario), before_(run.scenario), view_(run.scenario, harmless) {}

  Story tell(std::size_t first) && {
    for (; index_ < first; ++index_) {
      const Event& event = run_.events[index_];
      if (is_step(event)) ++steps_;
      view_.apply(event);
      if (const auto* held = std::get_if<event::RequestDelayed>(&event.what)) delayed_.insert(held->thread);
      if (const auto* sent = std::get_if<event::Sent>(&event.what)) hear(*sent);
    }
    for (; index_ < run_.events.size(); ++index_) {
      const Event& event = run_.events[index_];
      if (is_step(event)) ++steps_;
      before_ = view_;
      const std::vector<Loss> losses = view_.apply(event);
      std::visit([this](const auto& what) { hear(what); }, event.what);
      for (const Loss& loss : losses) {
        if (!before_.is_misled(loss.owner)) add_false_beliefs(loss.owner);
      }
      if (!story_.empty()) story_.back().after = view_;
    }
    return std::move(story_);
  }

 private:
  [[nodiscard]] Instant now() const { return run_.events[index_].at; }

  template <class What>
  [[nodiscard]] bool follows() const {
    return index_ > 0 && std::holds_alternative<What>(run_.events[index_ - 1].what);
  }

  void begin(Kind kind, const Phrase& clause, int design_line = 0) {
    story_.push_back({.kind = kind,
                      .number = is_step(run_.events[index_]) ? steps_ : 0,
                      .event = index_,
                      .last_event = index_,
                      .at = now(),
                      .text = sentence(clause),
                      .design_line = design_line,
                      .after = view_});
  }

  // A consequence goes on the line of its cause.
  void add(const Phrase& clause) {
    if (story_.empty()) return begin(Kind::note, clause);
    story_.back().text = msg::kNextSentence(story_.back().text, sentence(clause));
  }

  void add_false_beliefs(ClientId client) {
    for (const Belief& belief : view_.beliefs()) {
      if (belief.thread.client == client) add(msg::kStillBelieves(display_.tag(belief.thread)));
    }
  }

  // ---- Clients ----

  void hear(const event::Arrived& arrived) {
    const Scenario& scenario = run_.scenario;
    const Phrase who = display_.name(arrived.thread);
    const Phrase wish = join(std::array{arrived.user > 0 ? msg::kUser(arrived.user) : Phrase{},
                                        scenario.products > 1 ? msg::kProduct(arrived.product) : Phrase{}},
                             msg::kListComma);
    if (arrived.newcomer) {
      begin(Kind::note, msg::kNewcomer(wish.empty() ? who : msg::kAside(who, wish)));
    } else if (!wish.empty() || scenario.rounds > 1) {
      begin(Kind::note, wish.empty() ? msg::kBeginsRequest(who) : msg::kBeginsRequestFor(who, wish));
    }
  }
  void hear(const event::Ended& ended) {
    const ClientId client = ended.thread.client;
    const Phrase who = display_.name(ended.thread);
    const bool inside =
        std::ranges::any_of(view_.beliefs(), [&](const Belief& at) { return at.thread.client == client; });
    if (follows<event::Left>() && !inside) add_key_left_by(client);
    if (!ended.error.empty()) {
      begin(Kind::note, msg::kEndsInError(who, with_errors_translated(quoted(ended.error))));
    } else if (inside && !display_.serves_requests(ended.thread)) {
      begin(Kind::note, msg::kThreadEnds(who));
    }
  }
  void add_key_left_by(ClientId client) {
    for (const StoredKey& key : before_.keys()) {
      if (std::ranges::any_of(key.ownerships,
                              [&](const Ownership& at) { return at.writer == client && at.counted_on; }))
        return add(msg::kEndsLeaving(before_.describe(key.node, key.key)));
    }
  }
  void hear(const event::Entered& entered) {
    const Phrase who = display_.name(entered.thread);
    const Phrase belief = (entered.shared ? msg::kBelievesShared : msg::kBelieves)(
        entered.task.empty() ? who : msg::kAside(who, code(word_text(entered.task))));
    begin(Kind::note, run_.scenario.deals() > 1 ? msg::kAside(belief, code(word_text(entered.key))) : belief);
    const std::vector<Belief> company = view_.company_of({entered.thread, entered.key});
    const bool alike = std::ranges::count(company, !entered.shared, &Belief::shared) == 0;
    std::vector<Phrase> others;
    for (const Belief& other : company) {
      const Phrase tag = display_.tag(other.thread);
      others.push_back(alike ? tag : (other.shared ? msg::kSharer : msg::kLoner)(tag));
    }
    const auto& so_do = others.size() == 1 ? msg::kSoDoes : msg::kSoDo;
    if (!others.empty())
      add((alike ? so_do : msg::kAlsoInside)(join(others, msg::kListComma, msg::kListAnd)));
    if (view_.is_misled(entered.thread.client))
      add(msg::kAlreadyLost(display_.tag(entered.thread), view_.kind_lost_by(entered.thread.client)));
  }
  void hear(const event::Refused& refused) {
    begin(Kind::note, msg::kRefused(display_.name(refused.thread)));
  }
  void hear(const event::Left& left) {
    begin(Kind::note, msg::kLeaves(display_.name(left.thread)));
    const auto open = view_.transactions().find(left.thread);
    if (open != view_.transactions().end() && open->second.wrote) add(msg::kStillUncommitted());
  }
  void hear(const event::Slept& slept) {
    if (!display_.serves_requests(slept.thread)) return;  // a watchdog's naps show in the times of its steps
    begin(Kind::note, msg::kSleeps(display_.name(slept.thread), slept.duration), slept.line);
  }
  void hear(const event::WorkBegan& began) {
    const auto length = time_until(run_.events, index_, &event::WorkEnded::thread, began.thread);
    const Phrase who = display_.name(began.thread);
    if (length == Millis{0}) return;
    begin(Kind::note, length ? msg::kWorks(who, *length) : msg::kBeginsWork(who), began.line);
  }
  void hear(const event::Logged& logged) {
    begin(Kind::note, msg::kLogs(display_.name(logged.thread), quoted(logged.text)), logged.line);
  }
  void hear(const event::Woke& woke) {
    const auto slept = last_event(run_.events, index_, &event::Slept::thread, woke.thread);
    if (!slept || last_event(run_.events, index_, &event::Woke::thread, woke.thread) > slept ||
        last_event(run_.events, index_, &event::Resumed::client, woke.thread.client) > slept)
      return;
    const Event& nap = run_.events[*slept];
    if (now() - nap.at > std::get<event::Slept>(nap.what).duration)
      begin(Kind::note, msg::kOversleeps(display_.name(woke.thread)));
  }

  static Phrase quoted(std::string_view text) { return code(shortened(printable(text), kLogRoom)); }

  // ---- Calls ----

  void hear(const event::Sent& sent) { delayed_.erase(sent.thread); }
  void hear(const event::Blocked& blocked) {
    delayed_.erase(blocked.thread);
    begin(Kind::note, blocked_clause(blocked, display_), blocked.line);
    if (!aside_.empty()) add(std::exchange(aside_, {}));
  }
  void hear(const event::Answered& answered) {
    last_call_ = answered.call;
    if (!answered.message) answered_at_[answered.thread] = now();
    begin(is_step(run_.events[index_]) ? Kind::step : Kind::note,
          answered_clause(answered, display_, delayed_.contains(answered.thread)), answered.line);
    if (writes_to_shop(answered) && view_.transactions().contains(answered.thread)) add(msg::kUncommitted());
    if (!aside_.empty()) add(std::exchange(aside_, {}));
    if (const auto writer = view_.unseen_writer(answered))
      add(msg::kUnseenWrite(display_.tag(answered.thread), display_.tag(*writer)));
  }
  void hear(const event::Failed& failed) {
    answered_at_[failed.thread] = now();
    begin(Kind::step,
          msg::kCallFails(display_.name(failed.thread), code(call_text(failed.call)),
                          display_.name(failed.call.server()), with_errors_translated(plain(failed.cause))),
          failed.line);
  }
  void hear(const event::Received& received) {
    const Millis jitter{run_.design.program && run_.design.program->real_time ? 20 : 0};
    if (now() - answered_at_[received.thread] <= run_.scenario.latency + jitter) return;
    const Call* call = call_under_way(run_.events, index_, received.thread);
    const std::string answer = call != nullptr ? answer_text(*call, received.reply) : "";
    begin(
        Kind::note,
        msg::kLateReply(display_.name(received.thread),
                        with_errors_translated(code(answer.empty() ? reply_text(received.reply) : answer))));
  }
  void hear(const event::TimedOut& late) {
    begin(Kind::note, msg::kTimesOut(display_.name(late.thread), code(call_name(late.call))), late.line);
    if (follows<event::Abandoned>()) add(msg::kStillTravels());
    const auto sent = last_event(run_.events, index_, &event::Sent::thread, late.thread);
    if (last_event(run_.events, index_, &event::ReplyLost::thread, late.thread) > sent ||
        last_event(run_.events, index_, &event::ReplyDelayed::thread, late.thread) > sent)
      add(msg::kRanUnbeknown(display_.tag(late.thread)));
  }

  // ---- Servers ----

  void hear(const event::KeyChanged& changed) { tell_change(changed.node, changed.key); }

  void tell_removal(const StoredKey& gone) {
    const Phrase key = before_.describe(gone.node, gone.key);
    if (view_.actor() || !is_redis(gone.node)) return add(msg::kKeyDeleted(key));
    if (!story_.empty() && std::holds_alternative<event::Split>(run_.events[story_.back().event].what))
      return add(msg::kHeirLacks(key));
    if (!view_.outlives_old_master(gone)) add(msg::kKeyLost(key));
  }

  void tell_change(NodeId node, const std::string& name) {
    const StoredKey* old = before_.find(node, name);
    const StoredKey* fresh = view_.find(node, name);
    if (is_old_master(node) && old == nullptr && !view_.actor()) return;  // the split has told of it
    if (fresh == nullptr) {
      if (old != nullptr && !follows<event::Evicted>()) tell_removal(*old);
      return;
    }
    const Phrase key = view_.describe(node, name);
    const Phrase value = code(shortened(printable(fresh->value), kValueRoom));
    const Phrase server = display_.name(node);
    const bool same = old != nullptr && old->value == fresh->value && old->writers() == fresh->writers();
    if (same) {
      add(fresh->expires ? msg::kKeyRenewed(key, *fresh->expires - now()) : msg::kKeyPersists(key));
    } else if (!view_.actor()) {
      add(old != nullptr ? msg::kKeyReverts(DisplayNames::key(node, name, {}), value)
                         : msg::kKeyIsBack(key, server));
    } else if (!is_redis(node)) {
      add(old != nullptr ? msg::kKeyNowHolds(key, value) : msg::kKeyMade(server, key));
    } else {
      const bool in_command = std::ranges::count(last_call_.words, fresh->value) > 0;
      const Phrase what = in_command ? key : msg::kKeyHolding(key, value);
      add(fresh->expires ? msg::kKeySet(server, what, *fresh->expires - now())
                         : msg::kKeySetForEver(server, what));
    }
  }
  void hear(const event::KeyExpired& expired) {
    begin(Kind::step,
          msg::kKeyExpires(before_.describe(expired.node, expired.key), display_.name(expired.node)));
  }
  void hear(const event::ShopChanged& shop) {
    // Where orders alone change, the design may keep its stock elsewhere.
    const bool added = last_call_.service == Service::shop &&
                       shop::is_any<shop::AddOrder>(shop::statement_of(last_call_.words));
    const Phrase has = added ? msg::kShopHasOrders(shop.orders)
                             : msg::kShopHas(plain(std::to_string(shop.stock)), shop.orders);
    add(run_.scenario.products > 1 ? msg::kAside(has, msg::kProduct(shop.product)) : has);
  }
  void hear(const event::RolledBack& undone) {
    begin(Kind::note, msg::kRollsBack(display_.name(undone.thread)));
  }
  void hear(const event::IsolationSet& set) {
    aside_ = set.level == Isolation::repeatable_read ? msg::kRunsRepeatableRead() : msg::kRunsReadCommitted();
  }
  void hear(const event::SnapshotRead& read) {
    aside_ = msg::kSeesSnapshot(plain(std::to_string(read.newest)));
  }
  void hear(const event::Deadlocked& victim) { aside_ = msg::kDeadlockVictim(display_.name(victim.thread)); }
  void hear(const event::NamedLockFreed& freed) {
    if (is_client(freed.client))
      begin(Kind::note, msg::kNameFreed(DisplayNames::name(freed.client), quoted(freed.name)));
  }

  // ---- The network ----

  void hear(const event::RequestDelayed& held) {
    delayed_.insert(held.thread);
    tell_incident();
  }

  void hear(const event::RequestLost& lost) {
    begin(Kind::step,
          msg::kRequestIsCut(display_.name(lost.thread), code(call_text(lost.call)),
                             display_.name(lost.call.server())),
          lost.line);
  }
  // The partition of a process that has ended is of no more interest.
  void hear(const event::Healed& healed) {
    if (!follows<event::Ended>()) begin(Kind::note, msg::kHeals(DisplayNames::name(healed.client)));
  }

  // ---- Faults, and what servers do by themselves ----

  void hear(const event::Resumed& resumed) {
    begin(Kind::note, msg::kResumes(DisplayNames::name(resumed.client)));
  }
  void hear(const event::Recovered& back) { begin(Kind::note, msg::kRecovers(display_.name(back.node))); }

  template <class What>
  void hear(const What& what) {
    if constexpr (requires { what.stored(); }) {
      tell_change(what.stored().server, what.stored().key);
    } else {
      tell_incident();
    }
  }

  void tell_incident() {
    const std::optional<Incident> incident = incident_at({run_, index_, view_});
    const bool counts = is_step(run_.events[index_]);
    ensure(incident || !counts, "every step has its words");
    if (incident)
      begin(incident->is_fault ? Kind::fault
            : counts           ? Kind::step
                               : Kind::note,
            incident->line, incident->design_line);
  }

  void hear(const event::Violated& violated) {
    begin(Kind::violation, outcome(violated, run_.scenario, view_));
    story_.back().text = msg::kColon(label(violated.property), story_.back().text);
  }

  const Trace& run_;
  DisplayNames display_;
  RunView before_;
  RunView view_;
  Story story_;
  std::map<ThreadId, Instant> answered_at_;
  std::set<ThreadId> delayed_;  // whose request is held up
  Call last_call_;              // that was answered last
  Phrase aside_;                // about the call that is told next
  std::size_t index_ = 0;
  int steps_ = 0;
};

}  // namespace

Story tell_in_full(const Trace& run, std::size_t first) { return StoryBuilder(run, {}).tell(first); }

// A loop is folded apart from its path, which may end in the same steps.
Story tell(const Trace& run, const std::set<std::string>& harmless) {
  const Story full = StoryBuilder(run, harmless).tell(0);
  const StoryLine* loop = run.loop ? loop_start(full, run) : nullptr;
  const auto turn = loop != nullptr ? full.begin() + (loop - full.data()) : full.end();
  Story story = fold_repeats({full.begin(), turn}, run.events);
  std::ranges::move(fold_repeats({turn, full.end()}, run.events), std::back_inserter(story));
  return story;
}

const StoryLine* loop_start(const Story& story, const Trace& run) {
  const bool probe_is_stuck = run.design.program && run.property == Property::stuck;
  if (!probe_is_stuck && (!run.loop || run.loop->period == Millis{0})) return nullptr;
  const auto start = std::ranges::find_if(story, [&](const StoryLine& line) {
    if (run.loop) return line.event >= run.loop->first_event;
    const auto* arrived = std::get_if<event::Arrived>(&run.events[line.event].what);
    return arrived != nullptr && arrived->newcomer;
  });
  return start == story.end() ? nullptr : &*start;
}

Phrase label_of(const StoryLine& line) {
  if (line.kind == Kind::fault) return msg::kFaultLabel();
  return line.kind == Kind::violation ? msg::kViolatedLabel() : Phrase{};
}

}  // namespace locklab
