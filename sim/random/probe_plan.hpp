// Schedules for a program that locklab cannot see into (docs/probe.md).
//
// Such a schedule has only the arrivals, the faults and their ends. All else happens as soon as it can, so a
// schedule still fits a program that does not repeat itself exactly.
#pragma once
#include "model/spec/scenario.hpp"
#include "model/world/choice.hpp"

namespace locklab {

// The others are the program's own business.
bool is_probe_setting(std::string_view name);
Settings usual_probe_settings();
// Throws an InputError for a setting, a fault or a property that a probe does not have.
Scenario probe_scenario(Settings settings);

// When a choice is taken. It is kept in the choice's draws.
struct Cue {
  static constexpr std::int64_t kByTime = 0;    // as long after the choice before as their times say
  static constexpr std::int64_t kAtEntry = -1;  // when some client next prints `enter`
  // How the messages of a client that arrives take turns. A higher number seeds a shuffle of all messages.
  enum Pace : std::uint8_t { in_turn, first, slow };

  std::int64_t anchor = kByTime;  // or a client, from 1, once it has made `moves`
  std::int64_t moves = 0;         // commands, replies, `enter` and `leave`
  std::int64_t pace = in_turn;
  std::int64_t order = 0;  // unless 0, it seeds the order in which threads are woken and answered from now on

  static Cue of(const TimedChoice& choice);
  [[nodiscard]] std::vector<std::int64_t> draws() const;
};

// What the program did when it ran alone.
struct Profile {
  std::vector<std::int64_t> before_commands;  // how many moves it had made before each
  std::int64_t entry = 0;                     // the move that was its `enter`
  std::int64_t moves = 0;
  Millis before{};  // until its `enter`
  Millis inside{};
  Millis whole{};
  int threads = 1;  // that sent a command or held the lock
  int holders = 1;  // threads and tasks
};

// The runs that a teacher would show for these faults: two clients, and the fault as the first enters.
std::vector<Schedule> plainest_plans(const Scenario& scenario, Faults faults);

Schedule probe_plan(const Scenario& scenario, const Profile& profile, std::uint64_t seed, std::uint64_t run);

// The same run, with clients named as they arrive, and without what can have no effect.
Schedule tidied(Schedule schedule);

}  // namespace locklab
