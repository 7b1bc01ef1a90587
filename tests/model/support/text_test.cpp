#include "model/support/text.hpp"

#include <gtest/gtest.h>

namespace locklab {
namespace {

TEST(Text, ValidUtf8IsUnchanged) {
  const std::string text("分布式锁 \0 🔒", 19);
  EXPECT_EQ(as_utf8(text), text);
}

TEST(Text, InvalidBytesAreReplacedAndTheirNeighboursKept) {
  EXPECT_EQ(as_utf8("a\xffz"), "a\uFFFDz");
  EXPECT_EQ(as_utf8("cut \xe9\x94"), "cut \uFFFD");
  EXPECT_EQ(as_utf8("half a pair \xed\xa0\x80!"), "half a pair \uFFFD!");
}

TEST(Text, FoldingDropsOuterSpaceAndCase) {
  EXPECT_EQ(folded("\t Slow Work\r\n"), "slow work");
  EXPECT_EQ(folded("  "), "");
}

TEST(Text, SplittingKeepsEmptyParts) {
  EXPECT_EQ(split("a,,bc,", ','), (std::vector<std::string_view>{"a", "", "bc", ""}));
  EXPECT_EQ(split("", ','), std::vector<std::string_view>{""});
}

TEST(Text, AnExcerptIsShortVisibleAndOnOneLine) {
  EXPECT_EQ(excerpt(""), "\"\"");
  EXPECT_EQ(excerpt("a\n\x1b[2J"), "a??[2J");
  EXPECT_EQ(excerpt(std::string(1000, 'x')), std::string(60, 'x') + "...");
}

}  // namespace
}  // namespace locklab
