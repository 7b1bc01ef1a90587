#include "sim/check/timetable.hpp"

#include <algorithm>
#include <numeric>

#include "sim/run.hpp"

namespace locklab::checking {
namespace {

// Here a Moment's anchor is an unknown of the whole path. Unknown 0 is when setup() ran.
class Timetable {
 public:
  Timetable() { std::iota(clients_.begin(), clients_.end(), 0); }

  void add(const Successor& successor) {
    const Moment before = instants_.front();
    if (!successor.steps.empty()) instants_.front() = unknown();
    orders_.push_back({before, instants_.front()});
    for (const auto& [first, second] : successor.assumed.orders)
      orders_.push_back({in_path(first), in_path(second)});

    std::size_t drawn = 0;
    for (const Successor::Step& step : successor.steps) {
      Entry& entry = entries_.emplace_back(Entry{in_path(step.at), step.choice});
      ClientId& client = entry.choice.thread.client;
      if (names_client(step.choice.move)) client = static_cast<ClientId>(clients_.at(index(client)));
      for (; drawn < std::min(step.draws_end, successor.assumed.draws.size()); ++drawn) {
        Assumptions::Draw& draw = entry.draws.emplace_back(successor.assumed.draws[drawn]);
        if (draw.open) draw.open = in_path(*draw.open);
      }
    }
    if (successor.mistaken) return;

    moments_.clear();
    for (const StoredMoment& stored : successor.packed.moments) moments_.push_back(in_path(stored.moment));
    const auto old_clients = clients_;
    for (std::size_t place = 0; place < successor.order.size(); ++place) {
      clients_.at(place) = old_clients.at(index(successor.order[place]));
    }
  }

  // Goes on from the zone that was stored for the last successor.
  void enter(const ZoneView& zone) {
    instants_.resize(zone.size());
    for (std::size_t at = 0; at < moments_.size(); ++at) instants_[zone.instants()[at]] = moments_[at];
  }

  // Bellman-Ford: times are pushed later until every order holds. If that never ends, none can.
  [[nodiscard]] std::optional<Schedule> solve() const {
    std::vector<Millis> times(unknowns_);
    const auto time = [&](Moment moment) { return times[moment.anchor] + moment.offset; };
    bool moved = true;
    for (std::size_t round = 0; moved; ++round) {
      if (round > unknowns_) return std::nullopt;
      moved = false;
      for (const auto& [first, second] : orders_) {
        if (time(first) <= time(second)) continue;
        times[second.anchor] = time(first) - second.offset;
        moved = true;
      }
    }
    Schedule schedule;
    for (const Entry& entry : entries_) {
      TimedChoice& step =
          schedule.emplace_back(TimedChoice{Instant{time(entry.at) - times[0]}, entry.choice});
      for (const auto& [value, open] : entry.draws)
        step.draws.push_back(open ? (time(*open) - time(entry.at)).count() : value);
    }
    // A reply that was dealt with ahead of time takes its real place.
    std::ranges::stable_sort(schedule, {}, &TimedChoice::at);
    return schedule;
  }

 private:
  struct Entry {
    Moment at;
    Choice choice;
    std::vector<Assumptions::Draw> draws;
  };

  Moment unknown() { return {unknowns_++, {}}; }

  Moment in_path(Moment in_step) {
    while (instants_.size() < in_step.anchor) instants_.push_back(unknown());
    return instants_[in_step.anchor - 1] + in_step.offset;
  }

  std::uint32_t unknowns_ = 1;
  std::vector<Moment> instants_{Moment{}};      // those of the current state's zone
  std::array<int, kMaxClients + 1> clients_{};  // who each of its clients really is
  std::vector<Moment> moments_;
  std::vector<Assumptions::Order> orders_;
  std::vector<Entry> entries_;
};

}  // namespace

std::optional<Schedule> schedule_to(Expander& expander, const Store& store, StateId last,
                                    const IsGoal& is_goal) {
  std::vector<StateId> path;
  for (StateId id = last; id != kNone; id = store.parent(id)) path.push_back(id);
  std::ranges::reverse(path);

  // Choices are not stored. They are found again among each state's successors.
  Timetable timetable;
  const auto follow_edge = [&](StateId from, const IsGoal& wanted) {
    bool found = false;
    const auto visit = [&](const Successor& successor) {
      if (found || !wanted(successor)) return;
      found = true;
      timetable.add(successor);
    };
    if (from == kNone) expander.start(visit);
    for (const std::optional<Move> only : {std::optional<Move>(), {Move::take_turns}, {Move::newcomer}}) {
      if (!found) expander.expand(store[from], only, visit);
    }
    ensure(found, "a state has the same successors each time");
  };
  expander.record_assumptions(true);
  for (const StateId id : path) {
    const StateBytes stored = store[id];
    follow_edge(store.parent(id), [&](const Successor& next) {
      return !next.mistaken && next.state.clients == stored.clients && next.state.servers == stored.servers &&
             ZoneView(stored.zone).includes(ZoneView(next.state.zone)) &&
             (expander.lens().reductions.abstraction || next.state.zone == stored.zone);
    });
    timetable.enter(ZoneView(stored.zone));
  }
  if (is_goal) follow_edge(last, is_goal);
  expander.record_assumptions(false);
  return timetable.solve();
}

}  // namespace locklab::checking
