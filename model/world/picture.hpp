// The world as an invariant is shown it. model/lua/runtime/invariant.lua reads it.
#pragma once
#include "model/world/model_context.hpp"
#include "model/world/state.hpp"

namespace locklab {

// It may add symbols to the state.
Reply picture_of(State& state, const ModelContext& context, Timeline& time);

}  // namespace locklab
