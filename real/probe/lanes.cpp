#include "real/probe/lanes.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

namespace locklab::probe {
namespace {

constexpr unsigned kAllNodes = ~0U;

ThreadId* thread_in(Event& event) {
  return std::visit(
      [](auto& what) -> ThreadId* {
        if constexpr (requires { what.thread; }) return &what.thread;
        return nullptr;
      },
      event.what);
}

// The lanes that a run shows.
struct Census {
  std::map<ClientId, std::vector<ThreadId>> lanes;  // as they appear
  std::set<ThreadId> holders;
  std::map<ThreadId, Words> openings;  // the name of its first command, and its key or script

  explicit Census(const std::vector<Event>& events) {
    for (const Event& event : events) {
      if (const auto* entered = std::get_if<event::Entered>(&event.what))
        holders.insert(add(entered->thread));
      const auto* sent = std::get_if<event::Sent>(&event.what);
      if (sent == nullptr) continue;
      const Words& words = sent->call.words;
      openings.try_emplace(add(sent->thread), words.begin(),
                           words.begin() + std::min<std::ptrdiff_t>(2, std::ssize(words)));
    }
  }

  ThreadId add(ThreadId lane) {
    if (std::ranges::count(lanes[lane.client], lane) == 0) lanes[lane.client].push_back(lane);
    return lane;
  }

  [[nodiscard]] bool has_several_holders() const {
    return std::ranges::adjacent_find(holders, {}, &ThreadId::client) != holders.end();
  }
  [[nodiscard]] bool do_holders_send() const {
    return std::ranges::any_of(holders, [this](ThreadId it) { return openings.contains(it); });
  }
  // A rival begins as a holder did, and a watchdog does not.
  [[nodiscard]] bool serves_requests(ThreadId lane) const {
    return holders.contains(lane) || !do_holders_send() || std::ranges::any_of(holders, [&](ThreadId it) {
             return openings.contains(it) && openings.at(it) == openings.at(lane);
           });
  }
};

}  // namespace

Lane& Lanes::add(pid_t thread, std::string task) {
  return lanes_.emplace_back(Lane{static_cast<std::uint32_t>(lanes_.size() + 1), thread, std::move(task)});
}

const Lane* Lanes::find_thread(pid_t thread) const {
  const auto found =
      std::ranges::find_if(lanes_, [&](const Lane& it) { return it.thread == thread && it.task.empty(); });
  return found == lanes_.end() ? nullptr : &*found;
}

Lane& Lanes::of_thread(pid_t thread) {
  const Lane* known = find_thread(thread);
  return known != nullptr ? at(known->number) : add(thread, {});
}

Lane* Lanes::enter(const Output& line) {
  const auto same = std::ranges::find_if(lanes_, [&](const Lane& it) {
    if (!line.text.empty() || !it.task.empty()) return it.task == line.text;
    return it.depth > 0 && (it.thread == line.thread || it.thread == 0 || line.thread == 0);
  });
  Lane& lane = same != lanes_.end() ? *same
               : line.text.empty()  ? of_thread(line.thread)
                                    : add(line.thread, line.text);
  if (++lane.depth > 1) {
    // Two threads may have used the lock's name for their own.
    const bool is_blind = lane.task.empty() ? line.by_event_loop || line.thread == 0 || lane.thread == 0
                                            : lane.thread != line.thread;
    nested_blindly_ = nested_blindly_ || is_blind;
    nested_ = nested_ || lane.task.empty();
    return nullptr;
  }
  lane.thread = line.thread;
  lane.has_held = true;
  lane.tries = {};
  lane.releasing = releasing_ = 0;
  return &lane;
}

// A hold that was handed to another thread is ended by that one.
Lane* Lanes::holder_of(const Output& line) {
  const auto distance = [&](const Lane& it) {
    return std::tuple(it.depth == 0, it.task != line.text, it.thread != line.thread);
  };
  const auto nearest = std::ranges::min_element(lanes_, {}, distance);
  if (nearest == lanes_.end() || nearest->depth == 0) return nullptr;
  return line.text.empty() || nearest->task == line.text ? &*nearest : nullptr;
}

Lane* Lanes::leave(const Output& line) {
  Lane* lane = holder_of(line);
  if (lane == nullptr) return nullptr;
  changed_threads_ = changed_threads_ || (lane->task.empty() && lane->thread != line.thread);
  if (--lane->depth > 0) return nullptr;
  const Lane* printer = find_thread(line.thread);
  const bool sends_itself = holders() > 1 && printer != nullptr && printer->messages > 0;
  (sends_itself ? at(printer->number).releasing : releasing_) = kAllNodes;
  return lane;
}

Lanes Lanes::for_successor() const {
  constexpr pid_t kEnded = -1;
  Lanes next;
  while (next.lanes_.size() < lanes_.size()) next.add(kEnded, {});
  return next;
}

bool Lanes::is_anybody_inside() const {
  return std::ranges::any_of(lanes_, [](const Lane& it) { return it.depth > 0; });
}

int Lanes::holders() const { return static_cast<int>(std::ranges::count_if(lanes_, &Lane::has_held)); }

bool Lanes::is_releasing(const Lane& sender, NodeId node) const {
  return ((sender.releasing | releasing_) >> index(node) & 1U) != 0;
}

void Lanes::end_release(Lane& sender, NodeId node) {
  for (unsigned* bits : {&sender.releasing, &releasing_}) *bits &= ~(1U << index(node));
}

ThreadId thread_id(ClientId client, std::uint32_t lane) {
  constexpr std::uint32_t kSlots = std::numeric_limits<std::uint8_t>::max();
  return {client, static_cast<std::uint8_t>(lane == 0 ? 0 : 1 + (lane - 1) % kSlots)};
}

void number_lanes(Trace& trace, bool has_several_holders) {
  const Census census(trace.events);
  std::map<ThreadId, std::size_t> slots;
  trace.scenario.threads = 1;
  if (has_several_holders || census.has_several_holders() || census.do_holders_send()) {
    for (const auto& [client, lanes] : census.lanes) {
      const auto serving =
          std::ranges::count_if(lanes, [&](ThreadId it) { return census.serves_requests(it); });
      trace.scenario.threads = std::clamp(static_cast<int>(serving), trace.scenario.threads, kMaxThreads);
    }
    for (auto [client, lanes] : census.lanes) {
      // Those past the limit are shown as background threads.
      if (lanes.size() > kMaxThreads)
        std::ranges::stable_partition(lanes, [&](ThreadId it) { return census.holders.contains(it); });
      std::size_t serving = 0;
      auto background = static_cast<std::size_t>(trace.scenario.threads);
      for (const ThreadId lane : lanes)
        slots[lane] = census.serves_requests(lane) && serving < kMaxThreads ? serving++ : background++;
    }
  }
  for (Event& event : trace.events) {
    if (ThreadId* thread = thread_in(event)) thread->slot = static_cast<std::uint8_t>(slots[*thread]);
  }
}

}  // namespace locklab::probe
