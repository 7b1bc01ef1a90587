// What a search leaves out of the exact world, and what it adds to it.
#pragma once
#include <cstdint>
#include <memory>
#include <set>

#include "model/support/estimates.hpp"

namespace locklab {

struct OutsidersKeys;
struct StrangersWrite;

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
  std::set<int> exact_sleeps;  // the lines at which it may not
  // Of servers' values; those of a process come with its CompiledDesign.
  Estimates estimates;
  // Any number of other clients, which do only this; see model/servers/redis/node_strangers.cpp.
  std::shared_ptr<const std::set<StrangersWrite>> strangers;
  // Or any number that only leave these keys; see node_outsiders.cpp there.
  std::shared_ptr<const OutsidersKeys> outsiders;
  bool slow_work_by_lease = false;  // slow work may end a lease after the fault, as in traces of format 1
};

}  // namespace locklab
