// The designs in tests/sim/cases/, which state their right verdicts in comments:
//   -- expect: FLAGS | PROPERTY=VERDICT ...
// `safe` is holds or not-found. `!safe` and `!violated` allow the other two verdicts.
// With the line `-- by: check`, random search need not find the violations.
// With the line `-- real`, real servers must confirm them.
#pragma once
#include <gtest/gtest.h>

#include "model/spec/scenario.hpp"

namespace locklab::testing {

struct Expectation {
  Settings flags;
  std::string verdict;
};

std::vector<std::string> case_names();
std::string case_label(const ::testing::TestParamInfo<std::string>& name);
std::string case_source(const std::string& name);
std::vector<Expectation> expectations_in(const std::string& source);

}  // namespace locklab::testing
