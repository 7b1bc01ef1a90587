// Designs and scenarios for tests, and the oracle's table.
#pragma once
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/spec/design.hpp"

namespace locklab::testing {

Design built_in(std::string_view name);
Design design_of(std::string source);

// The token lock of the manual, followed by `changes`, which may replace its functions.
Design token_lock_with(std::string_view changes);

// The design's defaults, with `flags` laid over them.
Scenario scenario_of(const Design& design, Settings flags = {});

// The rows of tests/oracle/verdicts.tsv for one design and fault.
struct OracleCell {
  std::string design;
  std::string fault;
  std::map<Property, bool> violated;

  // The scenario that the oracle's model describes.
  [[nodiscard]] Settings flags() const;
};
std::vector<OracleCell> oracle_cells();
std::vector<std::string> oracle_designs();

}  // namespace locklab::testing
