// The one transition function that every driver uses (docs/world.md).
//
// A World is a small value. It lists the choices that are open, each with the times at which it may be
// taken, and applies one. It keeps no clock: the driver's Timeline says when the choice is taken.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "model/choice.hpp"
#include "model/design.hpp"
#include "model/redis/scripts.hpp"
#include "model/state.hpp"

namespace locklab {

class Narrator;

// What an exhaustive search leaves out. A step that would notice throws Unrepresentable.
struct Fidelity {
  bool open_times = false;
  bool renames_tokens = false;
  bool loads_scripts = true;
  bool tracks_writes = true;  // of each connection, for WAIT
};

// What all the worlds of one search share: the scenario, and caches. One thread may use it at a time.
struct Stage {
  // For runs at known times.
  Stage(const Design& design, const Scenario& bounds);
  Stage(Programs& borrowed, const Scenario& bounds, Fidelity seen)
      : scenario(bounds), fidelity(seen), programs(borrowed) {}

  const Scenario scenario;
  const Fidelity fidelity;
  std::unique_ptr<Programs> own_programs;
  Programs& programs;
  Scripts scripts{programs.allowance()};
};

struct Option {
  Choice choice;
  std::optional<Moment> earliest;
  std::optional<Moment> latest;  // time cannot pass this while the choice is open
};

class World {
 public:
  // The world once setup() has run. It and apply() throw DesignMistake.
  World(Stage& stage, Timeline& time, Narrator* narrator = nullptr);

  // Replaces the contents of `options`.
  void enabled(std::vector<Option>& options) const;

  // Takes an open choice at time.now(), and gives the properties that this very step violates.
  Properties apply(const Choice& choice, Timeline& time, Narrator* narrator = nullptr);

  [[nodiscard]] const State& state() const { return state_; }
  // For a driver that unpacks into it, or forgets what cannot matter.
  [[nodiscard]] State& state() { return state_; }
  [[nodiscard]] const Scenario& scenario() const { return stage_->scenario; }

  [[nodiscard]] bool may_strike(Fault fault) const {
    return state_.faults_left > 0 && scenario().faults.has(fault);
  }
  [[nodiscard]] bool may_cut_off(const Process& process) const;

  // The liveness property that is violated if this world never reaches Phase::served.
  [[nodiscard]] std::optional<Property> awaited() const;

  bool operator==(const World&) const = default;

 private:
  void list_thread(ThreadId id, std::vector<Option>& options) const;
  void list_thread_faults(ThreadId id, std::vector<Option>& options) const;
  void list_partitions(ClientId client, std::vector<Option>& options) const;
  void list_client_faults(ClientId client, std::vector<Option>& options) const;
  void list_node_faults(NodeId id, std::vector<Option>& options) const;
  [[nodiscard]] bool unvisited() const;
  [[nodiscard]] bool calm() const;

  Stage* stage_;
  State state_;
};

}  // namespace locklab
