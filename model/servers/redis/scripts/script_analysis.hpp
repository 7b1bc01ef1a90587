// What a script might do with the values that it is given, judged from its text.
//
// An exhaustive search hands a script stand-ins for tokens and times. There is a list of the constructs
// that are known to be exact on them, and a script that has any other is taken to look inside.
#pragma once
#include <string_view>

namespace locklab {

struct ScriptAnalysis {
  bool computes = false;         // it may treat a text as a number, or order two
  bool looks_in_text = false;    // it may depend on how a text is spelt; it then `computes` too
  bool reads_time_left = false;  // it may do more with a PTTL than return it, or test its sign
};

ScriptAnalysis analyse(std::string_view script);

}  // namespace locklab
