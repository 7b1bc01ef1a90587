// The one transition function that every driver uses (docs/world.md).
//
// A World is a small value. It lists the choices that are open, each with the times at which it may be
// taken, and applies one. It keeps no clock: the driver's Timeline says when the choice is taken.
#pragma once
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/lua/source/compiled_design.hpp"
#include "model/servers/redis/scripts/scripts.hpp"
#include "model/spec/design.hpp"
#include "model/world/choice.hpp"
#include "model/world/state.hpp"

namespace locklab {

class EventRecorder;

// How a search's world differs from the exact one.
struct Approximation {
  // What it leaves out. A step that would notice throws Unrepresentable.
  bool open_times = false;
  bool renames_tokens = false;
  bool loads_scripts = true;
  bool tracks_writes = true;  // of each connection, for WAIT

  // What it adds. To let requests oversleep spares a search the turns of a polling loop. A run that does so
  // is no counterexample.
  enum class Oversleep : std::uint8_t { never, if_idle, always };
  Oversleep oversleeps = Oversleep::never;
  std::set<int> exact_sleeps;       // the lines at which it may not
  bool slow_work_by_lease = false;  // slow work may end a lease after the fault, as in traces of format 1
};

// The most that a request takes to get the lock on an idle system.
struct IdleCost {
  Effort effort;
  Millis time{};
};

// What all the worlds of one search share: the scenario, and caches. One thread may use it at a time.
struct ModelContext {
  // For runs at known times.
  ModelContext(const Design& design, const Scenario& bounds, Approximation seen = {});
  ModelContext(const Design& design, Programs& borrowed, const Scenario& bounds, Approximation seen);

  const Scenario scenario;
  const Approximation approximation;
  std::unique_ptr<Programs> own_programs;
  Programs& programs;
  Scripts scripts{programs.design().instructions_left};
  const bool several_locks = programs.design().calls_acquire();  // a request may take more than one
  // With Scenario::recovery, unless a request can fail even there.
  std::optional<IdleCost> idle_cost;
  Properties exercised;  // some step has made the call that the property is about
};

// What a step did that leaves no mark on the state.
struct StepNotes {
  bool progress = false;  // a holder has done its work, or has left after it got all that it asked for
  bool refusal = false;   // an acquire() has failed
  bool release = false;   // a request has begun to release
};

struct Option {
  Choice choice;
  std::optional<Moment> earliest;
  std::optional<Moment> latest;  // time cannot pass this while the choice is open
};

class World {
 public:
  // The world once setup() has run. It and apply() throw DesignMistake.
  World(ModelContext& context, Timeline& time, EventRecorder* recorder = nullptr);

  // Replaces the contents of `options`.
  void enabled(std::vector<Option>& options) const;

  // Takes an open choice at time.now(), and gives the properties that this very step violates.
  Properties apply(const Choice& choice, Timeline& time, EventRecorder* recorder = nullptr);

  [[nodiscard]] StepNotes last_step() const { return notes_; }

  [[nodiscard]] const State& state() const { return state_; }
  // For a driver that unpacks into it, or forgets what cannot matter.
  [[nodiscard]] State& state() { return state_; }
  [[nodiscard]] const Scenario& scenario() const { return context_->scenario; }

  [[nodiscard]] bool may_strike(Fault fault) const {
    return state_.faults_left > 0 && scenario().faults.has(fault);
  }
  [[nodiscard]] bool may_cut_off(const Process& process) const;

  // The liveness property that a run from here violates, if it goes on for ever with time passing, takes no
  // step that makes_progress(), and keeps_waiting() again and again.
  [[nodiscard]] std::optional<Property> awaited() const;
  [[nodiscard]] bool makes_progress() const;  // of the last step
  [[nodiscard]] bool keeps_waiting() const;   // of the last step, and the state that it left
  // Nothing has to happen ever again, and somebody waits. `options` are the open ones.
  [[nodiscard]] bool is_deadlocked(std::span<const Option> options) const;
  // Who is kept waiting.
  [[nodiscard]] ThreadId waiter() const;

  bool operator==(const World& other) const { return context_ == other.context_ && state_ == other.state_; }

 private:
  void list_thread(ThreadId id, std::vector<Option>& options) const;
  void list_thread_faults(ThreadId id, std::vector<Option>& options) const;
  void list_partitions(ClientId client, std::vector<Option>& options) const;
  void list_client_faults(ClientId client, std::vector<Option>& options) const;
  void list_node_faults(NodeId id, std::vector<Option>& options) const;
  [[nodiscard]] bool unvisited() const;
  [[nodiscard]] bool admits_newcomer() const;
  void list_tests(std::vector<Option>& options) const;

  ModelContext* context_;
  State state_;
  StepNotes notes_;
};

}  // namespace locklab
