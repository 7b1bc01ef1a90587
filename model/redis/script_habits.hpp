// What a script might do with the values that it is given, judged from its text and erring toward "it might".
//
// An exhaustive search hands a script stand-ins for tokens and times. They serve if it only copies them and
// tests them for equality.
#pragma once
#include <string_view>

namespace locklab {

struct ScriptHabits {
  bool computes = false;         // it may treat a text as a number, or order two
  bool looks_in_text = false;    // it may take a text apart, or order two
  bool reads_time_left = false;  // it may do more with a PTTL than return it, or test its sign
};

ScriptHabits habits_of(std::string_view script);

}  // namespace locklab
