#include "model/support/diagnostic.hpp"

#include <gtest/gtest.h>

namespace locklab {
namespace {

constexpr DiagnosticId<2> kOuter{"{0} in {x = {1}}", "{1}：{0}"};
constexpr DiagnosticId<1> kInner{"line {0}", "第 {0} 行"};

TEST(Diagnostic, IsWordedInEitherLanguageWithItsArgumentsInTheSame) {
  const Diagnostic error = kOuter(kInner(7), "a.lua");
  EXPECT_EQ(error.in(Language::en), "line 7 in {x = a.lua}");
  EXPECT_EQ(error.in(Language::zh), "a.lua：第 7 行");
}

TEST(Diagnostic, UsersTextIsNeverReadAsASlot) { EXPECT_EQ(kInner("{0}{1}").in(Language::en), "line {0}{1}"); }

}  // namespace
}  // namespace locklab
