#include "real/replay/replies.hpp"

#include <gtest/gtest.h>

namespace locklab::real {
namespace {

TEST(Replies, ErrorsAgreeByTheirFirstWordAtAnyDepth) {
  EXPECT_TRUE(agree(Reply::error("ERR one"), Reply::error("ERR another")));
  EXPECT_FALSE(agree(Reply::error("ERR one"), Reply::error("WRONGTYPE one")));
  EXPECT_TRUE(agree(Reply::array({Reply::error("ERR one")}), Reply::array({Reply::error("ERR")})));
}

TEST(Replies, OthersAgreeOnlyIfTheyAreTheSame) {
  EXPECT_FALSE(agree(Reply::status("OK"), Reply::text("OK")));
  EXPECT_FALSE(agree(Reply::text("a b"), Reply::text("a c")));
  EXPECT_FALSE(agree(Reply::array({Reply{}}), Reply::array({Reply{}, Reply{}})));
}

TEST(Replies, AreShownOnOneLineWhateverTheyHold) {
  EXPECT_EQ(command_text({"SET", "锁", "", "a b", "x\n\x1b"}), R"(SET 锁 "" "a b" "x\n\x1b")");
  EXPECT_EQ(reply_text(Reply::array({{}, Reply::integer(1), Reply::text("1"), Reply::status("OK")})),
            R"([(nil), (integer) 1, "1", OK])");
}

}  // namespace
}  // namespace locklab::real
