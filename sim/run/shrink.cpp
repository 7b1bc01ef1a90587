#include "sim/run/shrink.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace locklab {
namespace {

bool is_odd(Millis time, const Scenario& scenario) {
  const Millis round = std::max(Millis{1}, std::min(Millis{1000}, scenario.lease / 30));
  return time % round != Millis{0};
}

class Editor {
 public:
  explicit Editor(const Scenario& scenario) : scenario_(scenario) {}

  [[nodiscard]] std::vector<Edit> edits_of(const Schedule& schedule, const std::vector<Edit>& more) const {
    std::vector<Edit> edits;
    add_removals(edits, schedule);
    edits.insert(edits.end(), more.begin(), more.end());
    add_retimings(edits, schedule);
    add_reorderings(edits, schedule);
    return edits;
  }

 private:
  void add_removals(std::vector<Edit>& edits, const Schedule& schedule) const {
    const std::size_t size = schedule.size();
    const auto drop_client_from = [](std::size_t first, ClientId client) {
      return [=](Schedule& edited) {
        const auto is_client = [&](const TimedChoice& step) {
          return names_client(step.choice.move) && step.choice.thread.client == client;
        };
        edited.erase(
            std::remove_if(edited.begin() + static_cast<std::ptrdiff_t>(first), edited.end(), is_client),
            edited.end());
      };
    };
    for (int client = 0; client <= scenario_.clients; ++client) {
      edits.emplace_back(drop_client_from(0, static_cast<ClientId>(client)));
    }
    for (std::size_t chunk = size / 2; chunk > 0; chunk /= 2) {
      for (std::size_t first = 0; first + chunk <= size; first += chunk) {
        edits.emplace_back([=](Schedule& edited) {
          const auto begin = edited.begin() + static_cast<std::ptrdiff_t>(first);
          edited.erase(begin, begin + static_cast<std::ptrdiff_t>(chunk));
        });
      }
    }
    for (std::size_t at = 0; at < size; ++at) {
      const Choice choice = schedule[at].choice;
      if (names_client(choice.move)) edits.emplace_back(drop_client_from(at, choice.thread.client));
      if (is_stroke(choice.move) && form_of(choice.move).runs_call)
        edits.emplace_back([=](Schedule& edited) { edited[at].choice.move = Move::execute; });
      if (choice.move != Move::wake) continue;
      // The try that follows a sleep becomes the first.
      edits.emplace_back([=](Schedule& edited) {
        edited[at].choice.move = Move::arrive;
        const auto end = edited.begin() + static_cast<std::ptrdiff_t>(at);
        const auto is_thread = [&](const TimedChoice& step) {
          return is_thread_move(step.choice.move) && step.choice.thread == choice.thread;
        };
        edited.erase(std::remove_if(edited.begin(), end, is_thread), end);
      });
    }
  }

  void add_retimings(std::vector<Edit>& edits, const Schedule& schedule) const {
    const Millis lease = scenario_.lease;
    const Millis second = std::max(Millis{1}, std::min(Millis{1000}, lease / 30));
    const auto shift = [](std::size_t first, std::size_t end, Millis by) {
      return [=](Schedule& edited) {
        for (std::size_t at = first; at < end; ++at) edited[at].at -= by;
      };
    };
    for (std::size_t at = 0; at < schedule.size(); ++at) {
      const Instant before = at == 0 ? Instant{} : schedule[at - 1].at;
      const Millis gap = schedule[at].at - before;
      if (gap == Millis{0}) continue;
      const Millis odd = schedule[at].at.time_since_epoch() % second;
      std::size_t next_gap = at;
      while (next_gap < schedule.size() && schedule[next_gap].at == schedule[at].at) ++next_gap;
      for (const Millis by :
           {gap, gap - lease - second, gap / 2 / second * second, lease / 3, odd, odd - second, second}) {
        if (by == Millis{0} || by > gap || by < -second) continue;
        edits.emplace_back(shift(at, schedule.size(), by));
        edits.emplace_back(shift(at, next_gap, by));
      }
    }
  }

  static void add_reorderings(std::vector<Edit>& edits, const Schedule& schedule) {
    constexpr std::size_t kFarthestMove = 12;
    const auto move_to = [](std::size_t from, std::size_t to) {
      return [=](Schedule& edited) {
        TimedChoice step = edited[from];
        step.at = edited[from < to ? to : (to == 0 ? 0 : to - 1)].at;
        edited.erase(edited.begin() + static_cast<std::ptrdiff_t>(from));
        edited.insert(edited.begin() + static_cast<std::ptrdiff_t>(to), step);
      };
    };
    for (std::size_t from = 0; from < schedule.size(); ++from) {
      const std::size_t reach = fault_of(schedule[from].choice.move) ? 4 * kFarthestMove : kFarthestMove;
      for (std::size_t to = from - std::min(from, reach); to < std::min(schedule.size(), from + reach);
           ++to) {
        if (to != from) edits.emplace_back(move_to(from, to));
      }
    }
  }

  const Scenario& scenario_;
};

}  // namespace

ShrinkCost weigh(const Schedule& schedule, std::int64_t steps, const Scenario& scenario) {
  std::set<ClientId> clients;
  std::int64_t faults = 0;
  std::int64_t switches = 0;
  std::set<Instant> odd_times;
  std::int64_t total_time = 0;
  ClientId last{};
  for (const TimedChoice& step : schedule) {
    faults += is_stroke(step.choice.move) ? 1 : 0;
    if (is_odd(step.at.time_since_epoch(), scenario)) odd_times.insert(step.at);
    total_time += (step.at.time_since_epoch() + abs(step.choice.amount)).count();
    if (!names_client(step.choice.move)) continue;
    clients.insert(step.choice.thread.client);
    switches += std::exchange(last, step.choice.thread.client) != step.choice.thread.client ? 1 : 0;
  }
  return {steps + faults, std::ssize(clients), std::ssize(schedule), std::ssize(odd_times),
          switches,       total_time};
}

Schedule shrink_with(Candidate start, const Scenario& scenario,
                     const std::function<std::optional<Candidate>(const Schedule&)>& attempt,
                     const std::function<bool()>& is_spent,
                     const std::function<std::vector<Edit>(const Schedule&)>& more) {
  const auto improved = [&](const Candidate& candidate) -> std::optional<Candidate> {
    const std::vector<Edit> own = more ? more(candidate.schedule) : std::vector<Edit>{};
    for (const Edit& edit : Editor(scenario).edits_of(candidate.schedule, own)) {
      if (is_spent()) break;
      Schedule edited = candidate.schedule;
      edit(edited);
      if (edited == candidate.schedule) continue;
      if (std::optional<Candidate> result = attempt(edited); result && result->cost < candidate.cost)
        return result;
    }
    return std::nullopt;
  };
  while (std::optional<Candidate> better = improved(start)) start = std::move(*better);
  return std::move(start.schedule);
}

}  // namespace locklab
