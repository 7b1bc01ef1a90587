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
  std::set<std::string> lock_scripts;  // that it has changed the lock's keys by

  [[nodiscard]] const ClientProgram& program() const { return *design.program; }
};

}  // namespace locklab::probe
