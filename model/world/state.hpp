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
  bool wrote = false;       // some server may have one of its tokens
  int steps_left_over = 0;  // that its other threads have taken since it was refused

  static void layout(auto& self, auto& way) { way(self.wrote, self.steps_left_over); }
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

  // The sender has a new one by now.
  [[nodiscard]] ThreadId connection() const { return {kNobody.client, message}; }

  static void layout(auto& self, auto& way) {
    way(self.message, self.thread, self.request, self.call, self.rest, self.releasing, self.line);
    way.moment(self.due, Timing::deadline);
  }
  bool operator==(const RequestInFlight&) const = default;
};

struct State {
  Phase phase = Phase::fresh;
  int faults_left = 0;
  std::vector<Process> processes;  // the clients, and after them the newcomer
  Servers servers;
  Monitors monitors;
  std::vector<ThreadId> blocked;  // whose calls wait for some other call, the earliest first
  std::vector<RequestInFlight> in_flight;
  std::optional<Moment> next_turn;  // turns: when the next request must arrive
  Newcomer newcomer;
  bool users_seen = false;  // a design has read lock.user, which tells clients apart
  RequestHistory history;
  SymbolTable symbols;

  [[nodiscard]] bool may_strike(Fault fault, const Scenario& scenario) const {
    return faults_left > 0 && scenario.faults.has(fault);
  }
  // However many servers it comes to hide, a partition is one fault.
  [[nodiscard]] bool may_cut_off(const Process& process, const Scenario& scenario) const {
    return process.cut_off != 0 || may_strike(Fault::partition, scenario);
  }
  [[nodiscard]] bool somebody_wants_lock() const {
    return std::ranges::any_of(processes, &Process::wants_lock);
  }
  [[nodiscard]] bool has_troubled_server() const {
    return servers.any([](const auto& server) { return server.is_troubled(); });
  }
  [[nodiscard]] bool has_earlier_call(ThreadId id) const {
    return std::ranges::any_of(in_flight,
                               [&](const RequestInFlight& it) { return it.due && it.thread == id; });
  }
  // No fault is in progress, unless it is a partition.
  [[nodiscard]] bool calm() const;
  bool operator==(const State&) const = default;
};

}  // namespace locklab
