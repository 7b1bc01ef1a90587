#include "real/probe/session.hpp"

#include <algorithm>
#include <random>

#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kStillGoing{"was still going after thousands of commands or sleeps",
                                     "在几千条命令或休眠之后仍在运行"};

}  // namespace locklab::err

namespace locklab::probe {
namespace {

constexpr int kMostActions = 40'000;
constexpr std::size_t kMostEvents = 20'000;

// The same words always draw the same lot.
std::uint32_t lot_of(std::initializer_list<std::int64_t> words) {
  std::array<std::uint32_t, 1> lot{};
  std::seed_seq(words).generate(lot.begin(), lot.end());
  return lot[0];
}

}  // namespace

Session::Session(const Subject& subject, real::ServerPool& pool)
    : subject_(subject),
      trace_{.design = subject.design, .scenario = subject.scenario},
      scenario_(subject.scenario),
      pool_(pool),
      recorder_(scenario_, *this),
      nodes_(scenario_, subject.program().keys, pool, recorder_),
      folders_(1),
      actors_(scenario_.clients + 1),
      real_start_(std::chrono::steady_clock::now()) {
  const auto today = std::chrono::floor<Millis>(std::chrono::system_clock::now().time_since_epoch());
  if (in_real_time()) nodes_.jump_clocks(today - kWallStart.time_since_epoch());
}

Trace Session::finish() {
  actors_.clear();
  proxy_ = {};
  nodes_.give_back();
  pool_.count({.runs = 1, .commands = commands_});
  return trace_;
}

void Session::see(const Event& event) {
  trace_.events.push_back(event);
  steps_ += is_step(event) ? 1 : 0;
  has_had_fault_ = has_had_fault_ || fault_of(event);
}

bool Session::step(Instant limit) {
  if (in_real_time()) catch_up_with_real_time();
  if (actions_ > kMostActions || trace_.events.size() > kMostEvents) throw Overrun{err::kStillGoing()};
  proxy_.sweep();
  const auto act = [this] {
    // Threads that wake together race only if all are awake before any is answered.
    const bool wakes_first = thread_order_ % 2 == 1;
    const bool acted =
        run_node_timers() || (wakes_first && fire_timer()) || pass_next_message() || fire_timer();
    actions_ += acted ? 1 : 0;
    return acted;
  };
  if (act()) return true;
  if (in_real_time()) {
    if (now_ < limit) wait_for_input(std::min({next_due(), limit, now_ + Millis{2}}) - now_);
    return now_ < limit;
  }
  if (settle_exposed_clients()) return true;
  const Instant next = next_due();
  if (next > limit) return false;
  move_to(next);
  return true;
}

void Session::skip_to(Instant at) {
  if (!in_real_time() && at > now_) move_to(at);
}

void Session::move_to(Instant at) {
  now_ = at;
  recorder_.move_to(at);
  nodes_.move_to(at);
  for (std::size_t place = 0; place < actors_.size(); ++place) {
    const auto timers = timers_of(static_cast<ClientId>(place));
    has_overslept_ = has_overslept_ || (may_oversleep_ && !timers.empty() && timers.front().at < at);
    const Actor& actor = actors_[place];
    if (actor.client && actor.client->clock() != nullptr) actor.client->clock()->move_to(at);
  }
}

void Session::rewind() {
  real_start_ = std::chrono::steady_clock::now();
  folders_.emplace_back();
  move_to({});
}

Instant Session::due_for(const Actor& actor) const {
  return now_ + (actor.pace == Cue::slow ? scenario_.latency : Millis{});
}

// ---- Timers ----

std::span<const ClientClock::Timer> Session::timers_of(ClientId id) const {
  const Actor& actor = actors_[index(id)];
  if (in_real_time() || !actor.client || actor.paused) return {};
  return actor.client->clock()->timers();
}

// One who polls in vain tries 30 times a lease, and just after each expiry.
Instant Session::rested_at(const VainTries& tries) const {
  if (tries.count < kTriesBeforeDozing) return {};
  Instant next_try = tries.last + scenario_.lease / 30;
  for (const NodeId master : nodes_.masters()) next_try = std::min(next_try, nodes_.next_expiry(master));
  return last_expiry_ > tries.last ? Instant{} : next_try;
}

Instant Session::wake_time(ClientId id, const ClientClock::Timer& timer) const {
  const Actor& actor = actors_[index(id)];
  const Instant asked = std::max(timer.at, actor.dozes_until);
  if (proxy_.has_messages_of(id)) {
    // The pause has held up a call here, where a real network would have had the reply ready.
    if (timer.at > actor.resumed_at) return asked;
    return std::max(asked, actor.resumed_at.value_or(asked) + 2 * scenario_.latency + Millis{1});
  }
  if (!may_oversleep_) return asked;
  const Lane* lane = actor.lanes.find_thread(timer.thread);
  return std::max({asked, rested_at(actor.tries), lane != nullptr ? rested_at(lane->tries) : Instant{}});
}

bool Session::fire_timer() {
  for (std::size_t place = 0; place < actors_.size(); ++place) {
    const auto id = static_cast<ClientId>(place);
    const ClientClock::Timer* chosen = nullptr;
    std::uint32_t lowest = 0;
    const auto timers = timers_of(id);
    for (const ClientClock::Timer& timer : timers) {
      if (timer.at > now_ || wake_time(id, timer) > now_) continue;
      const auto nth = &timer - &*std::ranges::find(timers, timer.at, &ClientClock::Timer::at);
      const std::uint32_t lot =
          thread_order_ == 0 ? 0 : lot_of({thread_order_, timer.at.time_since_epoch().count(), nth});
      if (chosen != nullptr && lot >= lowest) continue;
      chosen = &timer;
      lowest = lot;
    }
    if (chosen == nullptr) continue;
    actors_[place].client->clock()->fire(*chosen);
    settle(id);
    return true;
  }
  return false;
}

void Session::doze_until(Instant at) {
  for (Actor& actor : actors_) {
    if (!actor.client || actor.tries.count == 0 || in_real_time() || !may_oversleep_) continue;
    actor.dozes_until = at;
    has_overslept_ = true;
  }
}

// ---- Turns ----

Instant Session::next_due() {
  Instant next = Instant::max();
  const auto consider = [&](std::optional<Instant> at) { next = std::min(next, at.value_or(next)); };
  for (const Proxy::Place& message : proxy_.front_messages()) {
    const Actor& actor = actors_[index(message->client)];
    if (!actor.paused) consider(std::max(message->due, actor.dozes_until));
  }
  for (std::size_t place = 0; place < actors_.size(); ++place) {
    const auto id = static_cast<ClientId>(place);
    for (const ClientClock::Timer& timer : timers_of(id)) consider(wake_time(id, timer));
  }
  for (const Link& link : proxy_.links()) consider(link.unblocks);
  for (const NodeId master : nodes_.masters()) consider(nodes_.next_expiry(master));
  if (const std::optional<Option> timer = nodes_.timer())
    consider(KnownTimeline::instant(timer->latest.value_or(Moment{})));
  return std::max(next, now_);
}

std::optional<ClientId> Session::waiter_for_ever() {
  if (in_real_time() || next_due() != Instant::max()) return std::nullopt;
  for (const Link& link : proxy_.links()) {
    const Actor& actor = actors_[index(link.client)];
    if (actor.is_asking() && (link.asked || link.conversation.is_subscribed())) return link.client;
  }
  return std::nullopt;
}

// What is no move goes first, so that every command that is about to come can take part in the choice.
// `leave` goes last, so that even work that takes no time can overlap another's.
bool Session::pass_next_message() {
  std::vector<Proxy::Place> open = proxy_.front_messages();
  std::erase_if(open, [&](Proxy::Place message) {
    const Actor& actor = actors_[index(message->client)];
    return message->due > now_ || actor.paused || actor.dozes_until > now_;
  });
  const auto order = [&](Proxy::Place message) {
    Actor& actor = actors_[index(message->client)];
    const Link* link = message->link;
    int rank = actor.pace == Cue::first ? 1 : 2;
    if (!message->is_move || link == nullptr)
      rank = link == nullptr && message->output.kind == Output::Kind::leave ? 3 : 0;
    const int client = static_cast<int>(message->client);
    const int node = link != nullptr ? static_cast<int>(link->node) : -1;
    const int passed = link != nullptr ? link->passed : 0;
    std::uint32_t lot = shuffle_ != 0 ? lot_of({shuffle_, client, node, passed}) : 0;
    if (thread_order_ != 0 && message->lane != 0 && actor.client)
      lot = lot_of(
          {thread_order_, shuffle_, client, node, message->lane, actor.lanes.at(message->lane).messages});
    return std::tuple(rank, lot, message->round, client, node, message->lane,
                      link != nullptr ? link->number : 0);
  };
  const auto next = std::ranges::min_element(open, {}, order);
  if (next == open.end()) return false;
  pass(proxy_.take(*next));
  return true;
}

// ---- Judging ----

void Session::observe(const Observation& observation, ThreadId by) {
  std::vector<Violation> found;
  monitors_.see(observation, scenario_, found);
  for (const Violation& violation : found) violate(violation, by);
}

void Session::violate(const Violation& violation, ThreadId by, std::string message) {
  if (!scenario_.properties.has(violation.property)) return;
  violated_.add(violation.property);
  recorder_.tell_violation({violation.property, by, violation.other, std::move(message)});
}

}  // namespace locklab::probe
