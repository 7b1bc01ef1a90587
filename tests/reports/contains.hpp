// A lighter check for a substring than GoogleMock's, which is slow to compile.
#pragma once
#include <gtest/gtest.h>

#include <string_view>

namespace locklab::testing {

inline ::testing::AssertionResult contains(std::string_view text, std::string_view part) {
  return ::testing::AssertionResult(text.find(part) != std::string_view::npos)
         << "looked for \"" << part << "\" in:\n"
         << text;
}

}  // namespace locklab::testing
