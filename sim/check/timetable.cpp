#include "sim/check/timetable.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <ranges>

#include "sim/run/run.hpp"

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

    for (const auto& [moment, grid] : successor.assumed.ticks) ticks_.push_back({in_path(moment), grid});
    for (const Estimate estimate : successor.guesses.doubtful) {
      if (estimate) doubtful.insert(estimate);
    }
    std::vector<Step> steps = successor.steps;
    if (steps.empty() && !successor.assumed.draws.empty())
      steps.push_back({{Move::setup}, OpenTimeline::at_instant(0), SIZE_MAX});
    std::size_t drawn = 0;
    for (const Step& step : steps) {
      Entry& entry = entries_.emplace_back(Entry{in_path(step.at), step.choice});
      ClientId& client = entry.choice.thread.client;
      if (names_client(step.choice.move)) client = static_cast<ClientId>(clients_.at(index(client)));
      for (; drawn < std::min(step.draws_end, successor.assumed.draws.size()); ++drawn) {
        Assumptions::Draw& draw = entry.draws.emplace_back(successor.assumed.draws[drawn]);
        if (draw.open) draw.open = in_path(*draw.open);
      }
    }
    if (!successor.has_state()) return;

    moments_.clear();
    for (const StoredMoment& stored : successor.moments) moments_.push_back(in_path(stored.moment));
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

  // What a loop must come back to.
  struct Mark {
    std::size_t entries;
    std::vector<Moment> moments;  // and then now
    std::array<int, kMaxClients + 1> clients;
  };
  [[nodiscard]] Mark mark() const {
    Mark here{entries_.size(), moments_, clients_};
    here.moments.push_back(instants_.front());
    return here;
  }

  // Each moment that has been replaced since `start` must be one period later than it was.
  void close_loop(const Mark& start) {
    const Mark end = mark();
    for (std::size_t place = 0; place < start.moments.size(); ++place) {
      if (start.moments[place] == end.moments[place]) continue;
      orders_.push_back({start.moments[place], end.moments[place], 1});
      orders_.push_back({end.moments[place], start.moments[place], -1});
    }
  }

  [[nodiscard]] std::optional<Schedule> solve() const {
    std::vector<Millis> times;
    for (Millis period{1};;) {
      times.assign(unknowns_, {});
      const std::optional<Millis> needed = find_times(period, times);
      if (!needed) return std::nullopt;
      if (*needed == period && !settle_on_grids(period, times)) return std::nullopt;
      if (*needed == period) break;
      period = *needed;
    }
    const auto time = [&](Moment moment) { return times[moment.anchor] + moment.offset; };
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

  std::set<Estimate> doubtful;  // on the way

 private:
  struct Entry {
    Moment at;
    Choice choice;
    std::vector<Assumptions::Draw> draws;
  };

  // `first`, later by so many periods, is at or before `second`.
  struct Order {
    Moment first;
    Moment second;
    int periods = 0;
  };

  // Bellman-Ford: times are pushed later until every order holds, and it then gives `period`. If that never
  // ends, some orders contradict each other, and it gives the longer period that would reconcile them, if any
  // would.
  std::optional<Millis> find_times(Millis period, std::vector<Millis>& times) const {
    std::vector<const Order*> pushed_by(unknowns_);
    for (;;) {
      const Order* last = nullptr;
      for (const Order& order : orders_) {
        const Millis least =
            times[order.first.anchor] + order.first.offset + order.periods * period - order.second.offset;
        if (least <= times[order.second.anchor]) continue;
        times[order.second.anchor] = least;
        last = pushed_by[order.second.anchor] = &order;
      }
      if (last == nullptr) return period;
      // Enough steps back from the last push lead either to a time that was never pushed, or into a cycle.
      for (std::size_t step = 0; step < unknowns_ && last != nullptr; ++step)
        last = pushed_by[last->first.anchor];
      if (last == nullptr) continue;
      Millis excess{};
      int periods = 0;
      const Order* order = last;
      do {
        excess += order->first.offset - order->second.offset;
        periods -= order->periods;
        order = pushed_by[order->first.anchor];
      } while (order != last);
      if (periods <= 0) return std::nullopt;
      return (excess + Millis{periods - 1}) / periods;
    }
  }

  // Pushes each rounded reading to the next point of its grid, and all else after it. The start lies on every
  // grid, as that of a run does.
  bool settle_on_grids(Millis period, std::vector<Millis>& times) const {
    constexpr int kMostRounds = 200;
    for (int round = 0; round < kMostRounds; ++round) {
      bool pushed = false;
      const auto push = [&](Moment moment, Millis start, Millis grid) {
        const Millis late = (start + times[moment.anchor] + moment.offset) % grid;
        times[moment.anchor] += late == Millis{0} ? late : grid - late;
        pushed = pushed || late != Millis{0};
      };
      for (const auto& [moment, grid] : ticks_) {
        push({}, {}, grid);
        push(moment, kWallStart.time_since_epoch(), grid);
      }
      if (!pushed) return true;
      if (find_times(period, times) != period) return false;
    }
    return false;
  }

  Moment unknown() { return {unknowns_++, {}}; }

  Moment in_path(Moment in_step) {
    while (instants_.size() < in_step.anchor) instants_.push_back(unknown());
    return instants_[in_step.anchor - 1] + in_step.offset;
  }

  std::uint32_t unknowns_ = 1;
  std::vector<Moment> instants_{Moment{}};      // those of the current state's zone
  std::array<int, kMaxClients + 1> clients_{};  // who each of its clients really is
  std::vector<Moment> moments_;
  std::vector<Order> orders_;
  std::vector<Assumptions::Tick> ticks_;
  std::vector<Entry> entries_;
};

// Choices are not stored. They are found again among each state's successors.
class PathFollower {
 public:
  PathFollower(Expander& expander, const Store& store) : expander_(expander), store_(store) {
    expander.record_assumptions(true);
  }
  ~PathFollower() { expander_.record_assumptions(false); }
  PathFollower(const PathFollower&) = delete;
  PathFollower& operator=(const PathFollower&) = delete;

  // `after_step` is given each step, and the state that it led to.
  void reach(StateId last, const std::function<void(const Guesses&, const StateBytes&)>& after_step = {}) {
    std::vector<StateId> path;
    for (StateId id = last; id != kNone; id = store_.parent(id)) path.push_back(id);
    for (const StateId id : std::views::reverse(path)) {
      const StateBytes stored = store_[id];
      step(store_.parent(id), [&](const Successor& next) {
        return next.has_state() && next.state.clients == stored.clients &&
               next.state.servers == stored.servers &&
               ZoneView(stored.zone).includes(ZoneView(next.state.zone)) &&
               (expander_.precision().reductions.abstraction || next.state.zone == stored.zone);
      });
      timetable.enter(ZoneView(stored.zone));
      if (after_step) after_step(guesses_, stored);
    }
  }

  void go_round(const Edges& cycle) {
    for (const Edge& edge : cycle) {
      step(edge.from, [&](const Successor& next) { return next.ordinal == edge.ordinal; });
      timetable.enter(ZoneView(store_[edge.to].zone));
    }
  }

  void step(StateId from, const IsGoal& wanted) {
    bool found = false;
    const auto visit = [&](const Successor& successor) {
      if (found || !wanted(successor)) return;
      found = true;
      guesses_ = successor.guesses;
      timetable.add(successor);
    };
    if (from == kNone) expander_.start(visit);
    for (const std::optional<Move> only : kWaysOn) {
      if (!found) expander_.expand(store_[from], only, visit);
    }
    ensure(found, "a state has the same successors each time");
  }

  Timetable timetable;

 private:
  Expander& expander_;
  const Store& store_;
  Guesses guesses_;  // of the last step
};

}  // namespace

std::optional<Schedule> schedule_to(Expander& expander, const Store& store, StateId last,
                                    const IsGoal& is_goal, std::set<Estimate>& doubtful) {
  PathFollower follower(expander, store);
  follower.reach(last);
  if (is_goal) follower.step(last, is_goal);
  doubtful.merge(follower.timetable.doubtful);
  return follower.timetable.solve();
}

std::uint32_t counters_that_pile_up(Expander& expander, const Store& store, StateId last) {
  constexpr int kCounterBits = std::numeric_limits<std::uint32_t>::digits;
  struct Turns {
    int starts = 0;
    std::set<std::string> servers;
    std::set<std::string> clients;  // with the shop, but also with where everybody is
  };
  std::array<Turns, kCounterBits> all;
  PathFollower(expander, store).reach(last, [&](const Guesses& guesses, const StateBytes& state) {
    for (int line = 0; Turns & turns : all) {
      const std::uint32_t bit = Guesses::bit_of(line++);
      if ((guesses.counts_started & bit) != 0) ++turns.starts;
      if ((guesses.counts_advanced & bit) == 0) continue;
      turns.servers.emplace(state.servers);
      turns.clients.emplace(state.clients);
    }
  });
  // A shortest way goes round a loop that changes nothing only once or twice.
  std::uint32_t piling = 0;
  for (int line = 0; const auto& [starts, servers, clients] : all) {
    if (std::ssize(servers) > starts + 3 || std::ssize(clients) > 4 * (starts + 3))
      piling |= Guesses::bit_of(line);
    ++line;
  }
  return piling;
}

std::optional<Suspect> schedule_round(Expander& expander, const Store& store, const Edges& cycle, int rounds,
                                      std::set<Estimate>& doubtful) {
  PathFollower follower(expander, store);
  follower.reach(cycle.front().from);
  // The first round replaces the moments that the path has left.
  follower.go_round(cycle);
  const Timetable::Mark start = follower.timetable.mark();
  // A round may leave the clients under each other's names.
  for (int round = 0; round < rounds || follower.timetable.mark().clients != start.clients; ++round)
    follower.go_round(cycle);
  follower.timetable.close_loop(start);
  doubtful.merge(follower.timetable.doubtful);
  std::optional<Schedule> schedule = follower.timetable.solve();
  if (!schedule) return std::nullopt;
  Schedule turn(schedule->begin() + static_cast<std::ptrdiff_t>(start.entries), schedule->end());
  schedule->resize(start.entries);
  for (TimedChoice& step : turn) step.at -= schedule->back().at.time_since_epoch();
  return Suspect{.schedule = std::move(*schedule), .turn = std::move(turn)};
}

}  // namespace locklab::checking
