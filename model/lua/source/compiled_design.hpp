// A design and the runtime, compiled once for all processes.
#pragma once
#include <string>
#include <vector>

#include "model/lua/source/bytecode.hpp"
#include "model/lua/source/live_registers.hpp"
#include "model/open/text_guards.hpp"
#include "model/spec/design.hpp"
#include "model/support/estimates.hpp"

namespace locklab {

// How a process sees the values that differ from run to run.
enum class Values : std::uint8_t {
  exact,
  exact_comparable,  // it can be fingerprinted, as can those below
  open_times,
  open_times_and_tokens,  // and its tokens are symbols too
};

struct CompiledRuntime {
  explicit CompiledRuntime(Values seen_as);

  [[nodiscard]] bool opens_times() const { return values >= Values::open_times; }
  [[nodiscard]] bool renames_tokens() const { return values == Values::open_times_and_tokens; }

  Values values;
  Code code;
  std::vector<std::string> runtime_chunks;
  int runtime_end = 0;  // the runtime's instructions are those before this one
  FrameShapes shapes;   // unless values are exact
};

// Its code and shapes follow the runtime's.
struct CompiledDesign : CompiledRuntime {
  // A syntax error is a DesignMistake.
  CompiledDesign(const Design& design, Values seen_as, Estimates allowed = {});

  // Whether the design's own code may call acquire(), and so take several locks in one request.
  [[nodiscard]] bool calls_acquire() const;

  std::string file;
  std::optional<std::string> harness_chunk;
  Allowance instructions_left;
  int design_address = 0;  // the design's instructions are this one and all later ones
  std::string design_chunk;
  std::vector<std::string> texts;  // the string constants of the design and of a harness
  Estimates estimates;
  TextGuards guards;
};

// The design's lines that do something, but none of whose instructions has run.
std::vector<int> dead_lines(const CompiledDesign& design, const std::vector<bool>& ran);

}  // namespace locklab
