// A lock design: one Lua file, and what its `design` table says of it.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "model/lua/allowance.hpp"
#include "model/spec/scenario.hpp"
#include "model/spec/sights.hpp"
#include "model/support/error.hpp"

namespace locklab {

// `zh` repeats `en` where the design gave one string.
struct Bilingual {
  std::string en;
  std::string zh;
  bool operator==(const Bilingual&) const = default;
};

// Verdicts that a design's lesson asserts. No search takes them on trust.
struct Claim {
  Settings settings;  // laid over the design's defaults
  Properties violated;
  Properties holds;
  bool operator==(const Claim&) const = default;
};

// A user's program, which a probe runs in a design's place.
struct ClientProgram {
  std::vector<std::string> command;
  bool real_time = false;
  std::optional<std::vector<std::string>> keys;  // patterns of those that are its lock, once they are known
  bool keys_are_given = false;                   // by the user, and not found by experiment
  bool operator==(const ClientProgram&) const = default;
};

struct Design {
  std::string name;  // a label for people; no rule depends on it
  std::string file;  // as the user typed it, for messages and commands; the name, for a built-in one
  std::string source;
  Bilingual title;
  Bilingual lesson;
  std::string origin;     // where the design or its failure was described
  std::string mended_by;  // a built-in design that survives its failure
  bool has_invariant = false;
  Sights sights;  // of its invariant
  // A lab's own Lua, which is trusted, and keeps the design from the calling code and the stock
  // (docs/grading.md).
  std::optional<std::string> harness;
  Allowance instructions_left;           // for client code and scripts together
  std::optional<ClientProgram> program;  // it then has a name, and no source
  Settings defaults;
  std::vector<Claim> claims;
  bool operator==(const Design&) const = default;
};

// Runs the file's top level and reads its `design` table. A mistake is an InputError with file and line.
Design load_design(std::string name, std::string file, std::string source,
                   std::optional<std::string> harness = std::nullopt);

Design design_of_program(ClientProgram program);

// The settings, laid over the design's defaults. A property that cannot be judged there is an InputError.
Scenario scenario_for(const Design& design, Settings settings = {}, AnyClients any = AnyClients::refused);

// The scenario in which `design` is put to `claim`. It judges the properties that the claim names.
Scenario claimed_scenario(const Design& design, const Claim& claim);

// The failure that its lesson is about: the first claim of a violation. Null if it has none.
inline const Claim* claim_of_lesson(const Design& design) {
  const auto found =
      std::ranges::find_if(design.claims, [](const Claim& it) { return !it.violated.empty(); });
  return found != design.claims.end() ? &*found : nullptr;
}

// None unless the scenario judges the invariant.
inline Sights sights_of(const Design& design, const Scenario& scenario) {
  return scenario.properties.has(Property::invariant) ? design.sights : Sights{};
}

// "FILE:LINE: cause".
Diagnostic describe(const DesignMistake& mistake, const Design& design);

}  // namespace locklab
