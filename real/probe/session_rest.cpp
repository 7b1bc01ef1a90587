// How a Session waits, in real time, for its clients to do what they will.
#include <algorithm>

#include "model/support/error.hpp"
#include "real/probe/session.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kEscapesClock{
    "the program escapes the virtual clock: it {0}. Give it a lease of a second or two, and add --real-time",
    "程序脱离了虚拟时钟：它{0}。请把租约设为一两秒，并加上 --real-time"};
constexpr DiagnosticId<1> kComputesLong{"computed for {0} with no wait", "不加等待地计算了 {0}"};
constexpr DiagnosticId<1> kWaitsOutside{"waited {0} for a connection that is not to its Redis",
                                        "在一条不是通向它的 Redis 的连接上等了 {0}"};

}  // namespace locklab::err

namespace locklab::probe {
namespace {

using namespace std::chrono_literals;

constexpr Millis kLongestComputing = 10s;
constexpr Millis kLongestOutsideWait = 5s;
constexpr Millis kUsualOutsideWait = 500ms;  // after which it may be waiting for another client

}  // namespace

bool Session::collect(ClientId id, Instant due) {
  Actor& actor = actors_[index(id)];
  return actor.client && proxy_.collect(id, *actor.client, due);
}

// Threads that raced get their lanes by age, so that a run repeats itself.
void Session::give_lanes(ClientId id) {
  std::vector<Message*> fresh;
  for (Message& message : proxy_.queue()) {
    if (message.client == id && message.kind == Message::Kind::command && message.lane == 0 &&
        message.is_move)
      fresh.push_back(&message);
  }
  std::ranges::sort(fresh, {}, &Message::thread);
  for (Message* message : fresh) message->lane = actors_[index(id)].lanes.of_thread(message->thread).number;
}

void Session::catch_up_with_real_time() {
  move_to(Instant{std::chrono::floor<Millis>(std::chrono::steady_clock::now() - real_start_)});
  proxy_.begin_round();
  for (std::size_t place = 0; place < actors_.size(); ++place) {
    if (collect(static_cast<ClientId>(place), now_)) give_lanes(static_cast<ClientId>(place));
  }
}

void Session::wait_for_input(std::chrono::microseconds longest) const {
  std::vector<int> terminals;
  for (const Actor& actor : actors_) {
    if (actor.client) std::ranges::copy(actor.client->descriptors(), std::back_inserter(terminals));
  }
  proxy_.wait_for_input(terminals, longest);
}

void Session::settle(ClientId id) {
  if (!in_real_time() && actors_[index(id)].client) await_rest(id, OutsideWait::certain, kUsualOutsideWait);
}

// Gives false if, after `limit`, it still waits outside at `least` so surely, and has nothing for the run.
bool Session::await_rest(ClientId id, OutsideWait least, Millis limit) {
  Actor& actor = actors_[index(id)];
  const ClientClock& clock = *actor.client->clock();
  proxy_.begin_round();
  std::chrono::microseconds computed{};
  std::chrono::microseconds waited{};
  const std::size_t queued = proxy_.queue().size();
  bool waits = false;
  for (auto last = std::chrono::steady_clock::now();;) {
    const bool moves =
        collect(id, due_for(actor)) || !actor.client->is_at_rest() || collect(id, due_for(actor));
    waits = !moves && clock.outside_wait() >= least;
    if (!moves &&
        (!waits || waited >= limit || (least == OutsideWait::possible && proxy_.queue().size() > queued)))
      break;
    wait_for_input(std::min<std::chrono::microseconds>(50us + (computed + waited) / 8, 2ms));
    // A long gap is locklab's own, as after Ctrl-Z.
    const auto before = std::exchange(last, std::chrono::steady_clock::now());
    (moves ? computed : waited) +=
        std::chrono::ceil<std::chrono::microseconds>(std::min<std::chrono::nanoseconds>(last - before, 20ms));
    if (computed > kLongestComputing) throw Overrun{err::kComputesLong(duration_text(kLongestComputing))};
  }
  if (least == OutsideWait::certain || waited > kUsualOutsideWait) actor.waited_outside += waited;
  give_lanes(id);
  const bool thorough = proxy_.has_messages_of(id) && !std::exchange(actor.checked, true);
  if (const std::optional<Diagnostic> how = clock.escape(thorough))
    throw InputError(err::kEscapesClock(*how));
  return !waits || waited < limit;
}

// Before time passes, since what locklab does not control may have woken them, or be about to. Gives whether
// one has sent or printed anything.
bool Session::settle_exposed_clients() {
  const std::size_t queued = proxy_.queue().size();
  for (std::size_t place = 0; place < actors_.size() && proxy_.queue().size() == queued; ++place) {
    const Actor& actor = actors_[place];
    if (!actor.client || actor.paused || !actor.client->clock()->is_exposed()) continue;
    if (!await_rest(static_cast<ClientId>(place), OutsideWait::possible, kLongestOutsideWait))
      throw Overrun{err::kWaitsOutside(duration_text(kLongestOutsideWait)), true};
  }
  return proxy_.queue().size() > queued;
}

bool Session::stirs(Millis time_limit) {
  for (Millis waited{}; waited < time_limit; waited += 10ms) {
    wait_for_input(10ms);
    for (std::size_t place = 0; place < actors_.size(); ++place) {
      if (collect(static_cast<ClientId>(place), now_)) return true;
    }
  }
  return false;
}

}  // namespace locklab::probe
