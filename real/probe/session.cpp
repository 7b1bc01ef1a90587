#include "real/probe/session.hpp"

#include <algorithm>
#include <random>

#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kEscapesClock{
    "the program escapes the virtual clock: it {0}. Give it a lease of a second or two, and add --real-time",
    "程序脱离了虚拟时钟：它{0}。请把租约设为一两秒，并加上 --real-time"};
constexpr DiagnosticId<> kStillGoing{"was still going after thousands of commands or sleeps",
                                     "在几千条命令或休眠之后仍在运行"};
constexpr DiagnosticId<1> kComputesLong{"computed for {0} with no wait", "不加等待地计算了 {0}"};

}  // namespace locklab::err

namespace locklab::probe {
namespace {

using namespace std::chrono_literals;

constexpr int kMostSteps = 40'000;
constexpr std::size_t kMostEvents = 20'000;
constexpr Millis kLongestComputing = 10s;

}  // namespace

Session::Session(const Design& design, const Scenario& scenario, real::ServerPool& pool)
    : trace_{.design = design, .scenario = scenario},
      scenario_(trace_.scenario),
      pool_(pool),
      recorder_(scenario, *this),
      nodes_(scenario.nodes),
      actors_(scenario.clients + 1) {
  for (ProbedNode& probed : nodes_) {
    probed.node = pool.take();
    probed.node->reset(scenario);
    // The libraries of an earlier run may have loaded these in any way.
    for (const char* kind : {"SCRIPT", "FUNCTION"}) probed.node->master().order({kind, "FLUSH"});
  }
  real_start_ = std::chrono::steady_clock::now();
  if (!in_real_time()) return;
  const auto today = std::chrono::floor<Millis>(std::chrono::system_clock::now().time_since_epoch());
  for (ProbedNode& probed : nodes_) probed.node->jump_clock(today - kWallStart.time_since_epoch());
}

Trace Session::finish() {
  actors_.clear();
  proxy_ = {};
  for (ProbedNode& probed : nodes_) pool_.give_back(std::move(probed.node));
  pool_.count({.runs = 1, .commands = commands_});
  return trace_;
}

bool Session::step(Instant limit) {
  if (in_real_time()) catch_up_with_real_time();
  if (steps_ > kMostSteps || trace_.events.size() > kMostEvents) throw Overrun{err::kStillGoing()};
  proxy_.sweep();
  bool acted = run_node_timers();
  if (const auto place = acted ? std::nullopt : next_message()) {
    pass(proxy_.take(*place));
    acted = true;
  }
  if (acted || fire_timer()) {
    ++steps_;
    return true;
  }
  if (in_real_time()) {
    if (now_ < limit) wait_for_input(std::min({next_due(), limit, now_ + 2ms}) - now_);
    return now_ < limit;
  }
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
  for (ProbedNode& probed : nodes_) probed.node->move_to(at);
  for (Actor& actor : actors_) {
    if (actor.client && actor.client->clock() != nullptr) actor.client->clock()->move_to(at);
  }
}

void Session::catch_up_with_real_time() {
  move_to(Instant{std::chrono::floor<Millis>(std::chrono::steady_clock::now() - real_start_)});
  proxy_.begin_round();
  for (std::size_t place = 0; place < actors_.size(); ++place) {
    if (actors_[place].client) proxy_.collect(static_cast<ClientId>(place), *actors_[place].client, now_);
  }
}

Instant Session::due_for(const Actor& actor) const {
  return now_ + (actor.pace == Cue::slow ? scenario_.latency : Millis{});
}

// A client that polls in vain oversleeps, which is no different from arriving late, but not past an expiry.
std::optional<Instant> Session::wake_time(ClientId id) const {
  const Actor& actor = actors_[index(id)];
  if (in_real_time() || !actor.client || actor.paused) return std::nullopt;
  const std::optional<Instant> timer = actor.client->clock()->next_timer();
  if (!timer) return std::nullopt;
  Instant rested = actor.dozes_until;
  if (actor.idle_tries >= kTriesBeforeDozing && !proxy_.has_messages_of(id)) {
    Instant next_try = actor.last_try + scenario_.lease / 30;
    for (const ProbedNode& probed : nodes_) {
      for (const Entry& entry : probed.keys.keys().entries) {
        if (entry.expires) next_try = std::min(next_try, KnownTimeline::instant(*entry.expires) + 1ms);
      }
    }
    rested = std::max(rested, next_try);
  }
  return std::max(*timer, rested);
}

Instant Session::next_due() {
  Instant next = Instant::max();
  const auto consider = [&](std::optional<Instant> at) { next = std::min(next, at.value_or(next)); };
  for (const Proxy::Place& message : proxy_.front_messages()) {
    const Actor& actor = actors_[index(message->client)];
    if (!actor.paused) consider(std::max(message->due, actor.dozes_until));
  }
  for (std::size_t place = 0; place < actors_.size(); ++place)
    consider(wake_time(static_cast<ClientId>(place)));
  for (const Link& link : proxy_.links()) consider(link.unblocks);
  for (const ProbedNode& probed : nodes_) {
    if (const std::optional<Option> timer = timer_of(probed.modelled, {}))
      consider(KnownTimeline::instant(timer->latest.value_or(Moment{})));
  }
  return std::max(next, now_);
}

// What is no move goes first, so that every command that is about to come can take part in the choice.
// `leave` goes last, so that even work that takes no time can overlap another's.
std::optional<Proxy::Place> Session::next_message() {
  std::vector<Proxy::Place> open = proxy_.front_messages();
  std::erase_if(open, [&](Proxy::Place message) {
    return message->due > now_ || is_still(actors_[index(message->client)]);
  });
  const auto order = [&](Proxy::Place message) {
    const Link* link = message->link;
    int rank = actors_[index(message->client)].pace == Cue::first ? 1 : 2;
    if (!message->is_move || link == nullptr)
      rank = link == nullptr && message->output.kind == Output::Kind::leave ? 3 : 0;
    const std::array name{static_cast<int>(message->client),
                          link != nullptr ? static_cast<int>(link->node) : -1,
                          link != nullptr ? link->number : 0, link != nullptr ? link->passed : 0};
    std::array<std::uint32_t, 1> lot{};
    if (shuffle_ != 0)
      std::seed_seq{static_cast<int>(shuffle_), name[0], name[1], name[3]}.generate(lot.begin(), lot.end());
    return std::tuple(rank, lot[0], message->round, name);
  };
  const auto next = std::ranges::min_element(open, {}, order);
  return next == open.end() ? std::nullopt : std::optional(*next);
}

bool Session::fire_timer() {
  for (std::size_t place = 0; place < actors_.size(); ++place) {
    const auto id = static_cast<ClientId>(place);
    if (wake_time(id).value_or(Instant::max()) > now_) continue;
    actors_[place].client->clock()->fire_timer();
    settle(id);
    return true;
  }
  return false;
}

void Session::wait_for_input(std::chrono::microseconds longest) const {
  std::vector<int> terminals;
  for (const Actor& actor : actors_) {
    if (actor.client) std::ranges::copy(actor.client->descriptors(), std::back_inserter(terminals));
  }
  proxy_.wait_for_input(terminals, longest);
}

void Session::settle(ClientId id) {
  Actor& actor = actors_[index(id)];
  if (in_real_time() || !actor.client) return;
  proxy_.begin_round();
  const auto hears = [&] { return proxy_.collect(id, *actor.client, due_for(actor)); };
  std::chrono::microseconds spent{};
  for (auto last = std::chrono::steady_clock::now(); hears() || !actor.client->is_at_rest() || hears();) {
    wait_for_input(std::min<std::chrono::microseconds>(50us + spent / 8, 2ms));
    // A long gap is locklab's own, as after Ctrl-Z.
    const auto before = std::exchange(last, std::chrono::steady_clock::now());
    spent +=
        std::chrono::ceil<std::chrono::microseconds>(std::min<std::chrono::nanoseconds>(last - before, 20ms));
    if (spent > kLongestComputing) throw Overrun{err::kComputesLong(duration_text(kLongestComputing))};
  }
  const bool thorough = proxy_.has_messages_of(id) && !std::exchange(actor.checked, true);
  if (const std::optional<Diagnostic> how = actor.client->clock()->escape(thorough)) {
    throw InputError(err::kEscapesClock(*how));
  }
}

bool Session::stirs(Millis time_limit) {
  for (Millis waited{}; waited < time_limit; waited += 10ms) {
    wait_for_input(10ms);
    for (std::size_t place = 0; place < actors_.size(); ++place) {
      if (actors_[place].client && proxy_.collect(static_cast<ClientId>(place), *actors_[place].client, now_))
        return true;
    }
  }
  return false;
}

void Session::doze_until(Instant at) {
  for (Actor& actor : actors_) {
    if (actor.client && actor.idle_tries > 0 && !in_real_time()) actor.dozes_until = at;
  }
}

std::vector<Entry> Session::live_keys() const {
  std::vector<Entry> live;
  for (const ProbedNode& probed : nodes_) {
    std::ranges::copy_if(probed.keys.keys().entries, std::back_inserter(live),
                         [&](const Entry& entry) { return is_live(entry, now_); });
  }
  return live;
}

void Session::observe(const Observation& observation, ClientId by) {
  std::vector<Violation> found;
  monitors_.see(observation, scenario_, found);
  for (const Violation& violation : found) violate(violation, by);
}

void Session::violate(const Violation& violation, ClientId by) {
  if (!scenario_.properties.has(violation.property)) return;
  violated_.add(violation.property);
  recorder_.tell_violation({violation.property, {by}, violation.other});
}

}  // namespace locklab::probe
