#include "reports/story/story.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "model/event_json.hpp"
#include "reports/story/ahead.hpp"
#include "reports/story/cause.hpp"
#include "reports/story/repeats.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/cast.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

using Kind = StoryLine::Kind;

constexpr int kLogRoom = 300;

// Words each event, given how things stood before it.
class Teller {
 public:
  explicit Teller(const Trace& run) : run_(run), cast_(run.scenario), board_(run.scenario) {}

  Story tell() && {
    for (; index_ < run_.events.size(); ++index_) {
      const Event& event = run_.events[index_];
      if (is_step(event)) ++steps_;
      std::visit([this](const auto& what) { hear(what); }, event.what);
      const Board before = board_;
      const auto loss = board_.apply(event);
      if (loss && !before.is_misled(loss->owner)) add_false_beliefs(loss->owner);
      if (!story_.empty()) story_.back().after = board_;
    }
    return std::move(story_);
  }

 private:
  [[nodiscard]] Instant now() const { return run_.events[index_].at; }

  void begin(Kind kind, const Phrase& clause, int design_line = 0) {
    story_.push_back({.kind = kind,
                      .number = is_step(run_.events[index_]) ? steps_ : 0,
                      .event = index_,
                      .last_event = index_,
                      .at = now(),
                      .text = sentence(clause),
                      .design_line = design_line,
                      .after = board_});
  }

  // A consequence goes on the line of its cause.
  void add(const Phrase& clause) {
    if (story_.empty()) return begin(Kind::note, clause);
    story_.back().text = msg::kNextSentence(story_.back().text, sentence(clause));
  }

  void add_false_beliefs(ClientId client) {
    for (const Belief& belief : board_.beliefs()) {
      if (belief.thread.client == client) add(msg::kStillBelieves(cast_.tag(belief.thread)));
    }
  }

  // ---- Clients ----

  void hear(const event::Arrived& arrived) {
    if (arrived.newcomer) begin(Kind::note, msg::kNewcomer(cast_.name(arrived.thread)));
  }
  void hear(const event::Ended& ended) {
    if (!ended.error.empty())
      begin(Kind::note, msg::kEndsInError(cast_.name(ended.thread), quoted(ended.error)));
  }
  void hear(const event::Entered& entered) {
    begin(Kind::note, msg::kBelieves(cast_.name(entered.thread)));
    std::vector<Phrase> others;
    for (const Belief& belief : board_.beliefs()) {
      if (belief.key == entered.key) others.push_back(cast_.tag(belief.thread));
    }
    const Phrase names = join(others, msg::kListComma, msg::kListAnd);
    if (!others.empty()) add(others.size() == 1 ? msg::kSoDoes(names) : msg::kSoDo(names));
    if (board_.is_misled(entered.thread.client)) add(msg::kAlreadyLost(cast_.tag(entered.thread)));
  }
  void hear(const event::Refused& refused) { begin(Kind::note, msg::kRefused(cast_.name(refused.thread))); }
  void hear(const event::Left& left) { begin(Kind::note, msg::kLeaves(cast_.name(left.thread))); }
  void hear(const event::Slept& slept) {
    if (!cast_.serves_requests(slept.thread)) return;  // a watchdog's naps show in the times of its steps
    begin(Kind::note, msg::kSleeps(cast_.name(slept.thread), slept.duration), slept.line);
  }
  void hear(const event::WorkBegan& began) {
    const auto length = time_until(run_.events, index_, &event::WorkEnded::thread, began.thread);
    const Phrase who = cast_.name(began.thread);
    if (length == Millis{0}) return;
    begin(Kind::note, length ? msg::kWorks(who, *length) : msg::kBeginsWork(who), began.line);
  }
  void hear(const event::Logged& logged) {
    begin(Kind::note, msg::kLogs(cast_.name(logged.thread), quoted(logged.text)), logged.line);
  }
  void hear(const event::Spawned& /*spawned*/) {}
  void hear(const event::Woke& /*woke*/) {}
  void hear(const event::WorkEnded& /*ended*/) {}

  static Phrase quoted(std::string_view text) { return code(shortened(printable(text), kLogRoom)); }

  // ---- Calls ----

  void hear(const event::Sent& /*sent*/) {}
  void hear(const event::Blocked& blocked) {
    begin(
        Kind::note,
        msg::kBlocked(cast_.name(blocked.thread), code(call_text(blocked.call)), cast_.server(blocked.call)),
        blocked.line);
  }
  void hear(const event::Answered& answered) {
    answered_at_[answered.thread] = now();
    const bool to_shop = answered.call.service == Service::shop;
    begin(is_step(run_.events[index_]) ? Kind::step : Kind::note,
          to_shop ? shop_call(answered) : command(answered), answered.line);
  }
  void hear(const event::Failed& failed) {
    answered_at_[failed.thread] = now();
    begin(Kind::step,
          msg::kCallFails(cast_.name(failed.thread), code(call_text(failed.call)), cast_.server(failed.call),
                          plain(failed.cause)),
          failed.line);
  }
  void hear(const event::Received& received) {
    if (now() - answered_at_[received.thread] <= run_.scenario.latency) return;
    begin(Kind::note, msg::kLateReply(cast_.name(received.thread), code(reply_text(received.reply))));
  }

  [[nodiscard]] Phrase command(const event::Answered& answered) const {
    const auto& wording = answered.was_blocked ? msg::kUnblocked : msg::kSends;
    return wording(cast_.name(answered.thread), code(call_text(answered.call)), cast_.server(answered.call),
                   code(reply_text(answered.reply)));
  }

  [[nodiscard]] Phrase shop_call(const event::Answered& answered) const {
    const Words& words = answered.call.words;
    const Phrase who = cast_.name(answered.thread);
    const Phrase call = code(call_text(answered.call));
    const Phrase reply = plain(reply_text(answered.reply));
    if (answered.reply.kind == Reply::Kind::failure || answered.reply.kind == Reply::Kind::error) {
      return msg::kCallRefused(who, call, reply);
    }
    if (words[0] == "stock") return fenced(msg::kReadsStock(who, reply), words, 1);
    if (words[0] == "sell") return fenced(msg::kSells(who, plain(words.at(1))), words, 2);
    return answered.reply.kind == Reply::Kind::nil ? msg::kCallsShopOnly(who, call)
                                                   : msg::kCallsShop(who, call, reply);
  }

  static Phrase fenced(const Phrase& clause, const Words& words, std::size_t place) {
    return place < words.size() ? msg::kAside(clause, msg::kFence(plain(words[place]))) : clause;
  }

  // ---- Servers ----

  void hear(const event::KeyChanged& changed) {
    const StoredKey* old = board_.find(changed.node, changed.key);
    if (!changed.value) {
      if (old != nullptr)
        add((board_.actor() ? msg::kKeyDeleted : msg::kKeyLost)(Cast::key(old->key, old->writer)));
      return;
    }
    const Phrase key = Cast::key(changed.key, changed.writer);
    const Phrase node = cast_.name(changed.node);
    if (old != nullptr && old->value == changed.value && old->writer == changed.writer) {
      add(changed.expires ? msg::kKeyRenewed(key, *changed.expires - now()) : msg::kKeyPersists(key));
    } else {
      add(changed.expires ? msg::kKeySet(node, key, *changed.expires - now())
                          : msg::kKeySetForEver(node, key));
    }
  }
  void hear(const event::KeyExpired& expired) {
    begin(Kind::step, msg::kKeyExpires(Cast::key(expired.key, expired.writer), cast_.name(expired.node)));
  }
  void hear(const event::ShopChanged& shop) {
    add(msg::kShopHas(plain(std::to_string(shop.stock)), shop.orders));
  }

  // ---- Faults ----

  void hear(const event::WorkSlowed& slowed) {
    begin(Kind::fault, msg::kWorkSlows(cast_.name(slowed.thread), run_.scenario.lease));
  }
  void hear(const event::Crashed& crashed) { begin(Kind::fault, msg::kCrashes(Cast::name(crashed.client))); }
  void hear(const event::Paused& paused) {
    const auto length = time_until(run_.events, index_, &event::Resumed::client, paused.client);
    const Phrase who = Cast::name(paused.client);
    begin(Kind::fault, length ? msg::kPausesFor(who, *length) : msg::kPauses(who));
  }
  void hear(const event::Resumed& resumed) { begin(Kind::note, msg::kResumes(Cast::name(resumed.client))); }
  void hear(const event::ReplicaLagged& lag) {
    begin(Kind::fault, msg::kLags(cast_.replica(lag.node, lag.replica)));
  }
  void hear(const event::Promoted& promoted) {
    begin(Kind::fault, msg::kPromoted(cast_.replica(promoted.node, promoted.replica)));
  }
  void hear(const event::Restarted& restarted) {
    begin(Kind::fault, msg::kRestarts(cast_.name(restarted.node)));
  }
  void hear(const event::ClientClockJumped& jumped) { jump(Cast::name(jumped.client), jumped.amount); }
  void hear(const event::ServerClockJumped& jumped) { jump(cast_.name(jumped.node), jumped.amount); }

  void jump(const Phrase& whose, Millis amount) {
    begin(Kind::fault,
          amount < Millis{0} ? msg::kJumpsBack(whose, -amount) : msg::kJumpsAhead(whose, amount));
  }

  // An event with no wording yet is told as the trace spells it.
  void hear(const auto& /*event*/) {
    const Event& event = run_.events[index_];
    begin(is_step(event) ? Kind::fault : Kind::note, code(event_json(event).dump(-1, ' ', true)));
  }

  void hear(const event::Violated& violated) {
    begin(Kind::violation, outcome(violated, run_.scenario, board_));
    story_.back().text = msg::kColon(plain(name(violated.property)), story_.back().text);
  }

  const Trace& run_;
  Cast cast_;
  Board board_;
  Story story_;
  std::map<ThreadId, Instant> answered_at_;
  std::size_t index_ = 0;
  int steps_ = 0;
};

}  // namespace

Story tell(const Trace& run) { return fold_repeats(Teller(run).tell(), run.events); }

const StoryLine* loop_start(const Story& story, const Trace& run) {
  if (run.property != Property::stuck) return nullptr;
  const auto start = std::ranges::find_if(story, [&](const StoryLine& line) {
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
