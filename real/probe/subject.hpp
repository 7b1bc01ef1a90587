// A program, and all that its first runs have shown of it.
#pragma once
#include <set>

#include "model/spec/design.hpp"
#include "sim/random/probe_plan.hpp"

namespace locklab::probe {

struct Subject {
  Design design;
  Scenario scenario;
  Profile profile;
  bool names_tasks = true;
  // The kinds of command by which it changed the lock's keys: before its first `enter`, and from its first
  // `leave` until it asked again.
  std::set<std::string> acquiring;
  std::set<std::string> releasing;
  std::set<std::string> leftovers;  // the keys that outlived it

  [[nodiscard]] const ClientProgram& program() const { return *design.program; }
};

}  // namespace locklab::probe
