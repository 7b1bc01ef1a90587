// Lets a test compare the message that bad input gets.
#pragma once
#include <string>

#include "model/support/error.hpp"

namespace locklab {

// The text of the InputError that `action` throws.
template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace locklab
