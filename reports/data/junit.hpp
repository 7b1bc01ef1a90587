// JUnit XML, which CI servers read.
#pragma once
#include <string>
#include <vector>

#include "model/support/language.hpp"
#include "sim/run/result.hpp"

namespace locklab {

struct JunitCase {
  enum class Outcome : std::uint8_t { passed, failure, error, skipped };

  std::string name;  // unique in its suite
  Outcome outcome{};
  std::string message;
  std::string details;
};

struct JunitSuite {
  std::string name;
  std::vector<JunitCase> cases;
};

std::string junit_xml(const std::vector<JunitSuite>& suites);

// A case for each property. An unknown verdict is an error, so that it is never taken for a pass.
JunitSuite junit_suite(const Result& result, Language language);

}  // namespace locklab
