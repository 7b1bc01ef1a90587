// The partial-order reduction that merges steps: one that no other client can see joins its neighbour.
#pragma once
#include "sim/check/local_world.hpp"
#include "sim/check/precision.hpp"

namespace locklab::checking {

struct Step {
  Choice choice;
  Moment at;
  std::size_t draws_end = 0;  // how many values have been left to chance by its end
};

struct StepEffects {
  Properties violated;
  Guesses guesses;
  std::uint8_t reached = 0;  // the rank of the server that it called
  bool counts = false;       // a reader would count it: it has a command or a fault
  bool mistaken = false;     // the design's code failed
  bool hides_runs = false;   // by delivering the reply at once, so it must be taken again without
};

// The choices that lead from one stored state to the next.
struct MergedStep : StepEffects {
  std::vector<Step> steps;
};

// `is_due` says that the option has a latest time.
MergedStep take_merged(const Choice& choice, bool is_due, bool deliver_reply, World& world, LocalWorld& time,
                       const ModelContext& context, const Reductions& reductions);

// The client has just sent a call that is idle (idle_calls.hpp). It runs, and its reply is dealt with, at
// whatever times they will.
MergedStep take_idle_call(ClientId client, World& world, LocalWorld& time, const ModelContext& context,
                          const Reductions& reductions);

// Whether the open choice need not be tried, since it will be part of a later step.
bool can_wait(const Choice& choice, const World& world, const ModelContext& context,
              const Reductions& reductions);

}  // namespace locklab::checking
