// All that a World consists of, as plain values. Only this folder sees it.
#pragma once
#include "model/properties/monitors.hpp"
#include "model/servers/servers.hpp"
#include "model/world/history.hpp"
#include "model/world/process.hpp"

namespace locklab {

enum class Phase : std::uint8_t {
  fresh,      // no choice has been made
  open,       // anything may happen
  turns,      // no fault, and one request straight after another: the test of no-progress
  aftermath,  // faults are over, and newcomers may keep coming: the test of stuck
  recovery,   // faults are long over, and one newcomer must get the lock promptly: the other test of stuck
  served,     // the test is over, and so is the run
};

// A refused newcomer's threads that take so many more steps are taken to have no end.
inline constexpr int kMostStepsLeftOver = 12;

// The client that tests whether the lock is stuck. It is one more than the scenario has.
struct Newcomer {
  bool wrote = false;               // some server may have one of its tokens
  bool outlasts_outsiders = false;  // of a view: one has come, once all other clients had ended
  int steps_left_over = 0;          // that its other threads have taken since it was refused

  static void layout(auto& self, auto& way) {
    way(self.wrote, self.outlasts_outsiders, self.steps_left_over);
  }
  bool operator==(const Newcomer&) const = default;
};

// A call whose sender has given up on it, or has been cancelled.
struct RequestInFlight {
  std::uint8_t message = 0;
  ThreadId thread;
  RequestId request;
  Call call;
  Words rest;  // of its pipeline; see Action::shown
  bool releasing = false;
  int line = 0;
  std::optional<Moment> due;  // unless it is delayed; it then also comes before the thread's next call

  std::optional<Moment> fault_ends;  // if it is delayed, under Scenario::fault_length

  // The sender has a new one by now.
  [[nodiscard]] ThreadId connection() const { return {kNobody.client, message}; }

  static void layout(auto& self, auto& way) {
    way(self.message, self.thread, self.request, self.call, self.rest, self.releasing, self.line);
    way.moment(self.due, Timing::deadline);
    way.moment(self.fault_ends, Timing::deadline);
  }
  bool operator==(const RequestInFlight&) const = default;
};

// What belongs to no one process, server or monitor. It is always loaded.
struct Head {
  Phase phase = Phase::fresh;
  int faults_left = 0;
  std::vector<ThreadId> blocked;  // whose calls wait for some other call, the earliest first
  std::vector<RequestInFlight> in_flight;
  std::optional<Moment> next_turn;  // turns: when the next request must arrive
  Newcomer newcomer;
  bool users_seen = false;  // a design has read lock.user, which tells clients apart
  RequestHistory history;

  [[nodiscard]] bool may_strike(Fault fault, const Scenario& scenario) const {
    return faults_left > 0 && scenario.faults.has(fault);
  }
  // However many servers it comes to hide, a partition is one fault.
  [[nodiscard]] bool may_cut_off(const Process& process, const Scenario& scenario) const {
    return process.cut_off != 0 || may_strike(Fault::partition, scenario);
  }
  [[nodiscard]] bool has_earlier_call(ThreadId id) const {
    return std::ranges::any_of(in_flight,
                               [&](const RequestInFlight& it) { return it.due && it.thread == id; });
  }
  [[nodiscard]] bool has_pending_calls() const { return !blocked.empty() || !in_flight.empty(); }
  [[nodiscard]] bool has_outsiders(const Approximation& approximation) const {
    return approximation.outsiders && !newcomer.outlasts_outsiders;
  }

  static void layout(auto& self, auto& way) {
    way(self.phase, self.users_seen);
    way(self.faults_left, self.newcomer, self.blocked, self.in_flight, self.history);
    way.moment(self.next_turn, Timing::deadline);
  }
  bool operator==(const Head&) const = default;
};

// To get at a part is to load it (parts.hpp), so a rule should ask for no more than it needs.
class State : public Head {
 public:
  Servers servers;
  SymbolTable symbols;  // those of the parts that are loaded

  void load_with(PartLoader* loader) {
    access_.loader = loader;
    servers.load_with(loader);
  }
  [[nodiscard]] const PartAccess& access() const { return access_; }

  // The scenario's, and after them the newcomer.
  [[nodiscard]] std::size_t clients() const { return processes_.size(); }
  void set_clients(std::size_t count, const Process& fresh = {}) { processes_.resize(count, fresh); }
  [[nodiscard]] ClientId last_client() const { return static_cast<ClientId>(clients() - 1); }
  Process& process(ClientId client) {
    access_.need(part_of(client));
    return processes_[index(client)];
  }
  [[nodiscard]] const Process& process(ClientId client) const {
    access_.need(part_of(client));
    return processes_[index(client)];
  }
  std::span<Process> processes() {
    access_.need(kProcessParts);
    return processes_;
  }
  [[nodiscard]] std::span<const Process> processes() const {
    access_.need(kProcessParts);
    return processes_;
  }
  // Whether any of the first so many has it.
  [[nodiscard]] bool any_process(Trait trait, std::size_t count) const {
    for (std::size_t place = 0; place < count; ++place) {
      if (access_.is_loaded(part_of(static_cast<ClientId>(place))) && processes_[place].has(trait))
        return true;
    }
    return access_.any_missing_has(trait, first_processes(count));
  }
  [[nodiscard]] bool any_process(Trait trait) const { return any_process(trait, clients()); }
  // Some thread acts in its name.
  [[nodiscard]] bool is_alive(RequestId request) const;

  Monitors& monitors() {
    access_.need(Part::monitors);
    return monitors_;
  }
  [[nodiscard]] const Monitors& monitors() const {
    access_.need(Part::monitors);
    return monitors_;
  }
  [[nodiscard]] std::span<const Hold> holds_of(ClientId client) const;

  // No fault is in progress, unless it is a partition.
  [[nodiscard]] bool calm() const {
    return in_flight.empty() && !any_process(Trait::troubled) && !servers.any_is_troubled();
  }
  bool operator==(const State&) const = default;

 private:
  std::vector<Process> processes_;
  Monitors monitors_;
  PartAccess access_;
};

}  // namespace locklab
