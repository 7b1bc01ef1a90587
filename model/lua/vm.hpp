// One client process: a design and the runtime (the .lua files here) in a sandboxed Lua 5.4 state.
//
// What it does follows from what it is resumed with and from the answers to its questions, and from nothing
// else. Limits and mistakes are C++ exceptions thrown through Lua, so that no pcall can catch them; after
// any exception the state must be reset().
#pragma once
#include <set>
#include <string>
#include <vector>

#include "model/lua/arena.hpp"
#include "model/lua/host.hpp"
#include "model/lua/programs/fingerprint.hpp"

namespace locklab {

class Vm {
 public:
  // `design` must outlive it.
  Vm(const CompiledDesign& design, const Scenario& scenario, const Tuning& tuning = {});
  Vm(const Vm&) = delete;
  Vm& operator=(const Vm&) = delete;

  // Back to a process that has not started.
  void reset();
  // Or to where it once stood between two steps.
  [[nodiscard]] Arena::Snapshot snapshot() { return arena_.snapshot(); }
  void restore(const Arena::Snapshot& snapshot) { arena_.restore(snapshot); }
  [[nodiscard]] std::size_t growth() { return arena_.growth(); }

  // Runs thread `slot`, and those that it starts or frees, until all wait. Throws DesignMistake.
  std::vector<Action> resume(int slot, const Reply& input, Answerer& answerer);

  // The design's values must not be exact.
  Fingerprint fingerprint();

  // Which of the design's instructions have ever run here, by address.
  [[nodiscard]] const std::vector<bool>& ran() const { return host_.ran; }

  // Once the design has been loaded.
  bool has_invariant();

  std::set<std::string> global_names();

  // Pushes the design's globals, for a caller that only reads them.
  lua_State* push_globals();

 private:
  void load_runtime(const Scenario& scenario, const Tuning& tuning);

  Host host_;
  Arena arena_;
  lua_State* lua_;
  Constants constants_;
};

}  // namespace locklab
