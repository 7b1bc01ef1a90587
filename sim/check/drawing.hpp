// The stored states of a small search, with labels for people.
#pragma once
#include "sim/check/expander.hpp"
#include "sim/check/store.hpp"
#include "sim/run/result.hpp"

namespace locklab::checking {

// An edge leads to a state that has all its timings. Clients may change their letters along it.
StateGraph draw_states(Expander& expander, const Store& store);

}  // namespace locklab::checking
