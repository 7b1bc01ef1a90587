#include "model/support/error.hpp"
#include "reports/text/console.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"
#include "tests/reports/contains.hpp"

namespace locklab::testing {
namespace {

template <const std::string_view& Chinese>
constexpr bool kCompiles =
    requires { typename std::bool_constant<(Message<1>{"{0} crashed", Chinese}, true)>; };
constexpr std::string_view kWhole = "{0}宕机";
constexpr std::string_view kMissing;
constexpr std::string_view kWithoutItsValue = "宕机";

TEST(Messages, DoNotCompileWithoutTheirChinese) {
  EXPECT_TRUE(kCompiles<kWhole>);
  EXPECT_FALSE(kCompiles<kMissing>);
  EXPECT_FALSE(kCompiles<kWithoutItsValue>);
}

TEST(Messages, CountInBothLanguages) {
  EXPECT_EQ(msg::kInSteps(1), (Phrase{"in 1 step", "反例共 1 步"}));
  EXPECT_EQ(msg::kInSteps(1'234'567), (Phrase{"in 1,234,567 steps", "反例共 1,234,567 步"}));
}

TEST(Messages, LeaveBracesInAValueAlone) {
  EXPECT_EQ(msg::kColon(plain("{1}"), plain("{0}")).en, "{1}: {0}");
}

TEST(Language, IsReadInAnyCaseOrRefused) {
  EXPECT_EQ(parse_language("en"), Language::en);
  EXPECT_EQ(parse_language("ZH"), Language::zh);
  EXPECT_THROW(parse_language("fr"), InputError);
}

TEST(Characters, ThatSteerATerminalAreSpeltOut) {
  EXPECT_EQ(printable("a\x1b[2J\r\n\x02\u009b\u2028锁"), "a\\x1b[2J\\r\\n\\x02\\u009b\\u2028锁");
  EXPECT_EQ(printable("\xff"), "\uFFFD");
}

TEST(Characters, AreNeverCutInHalf) {
  EXPECT_EQ(shortened("分布式锁", 8), "分布式锁");
  EXPECT_EQ(shortened("分布式锁", 6), "分布…");
}

TEST(Calls, GiveALongScriptAsItsCommands) {
  const Call call{
      .words = {"eval", "if redis.call('get', KEYS[1]) == ARGV[1] then\n redis.pcall(\"DEL\", KEYS[1]) end",
                "1", "my lock", ""}};
  EXPECT_EQ(call_text(call), R"(eval <script: GET, DEL> 1 "my lock" "")");
  EXPECT_EQ(call_label(call), "EVAL GET, DEL");
  EXPECT_EQ(call_text({.words = {"EVAL", "return\n  1", "0"}}), R"(EVAL "return 1" 0)");
}

TEST(Calls, LabelASetByItsOptions) {
  EXPECT_EQ(call_label({.words = {"set", "lock", "x", "nx", "px", "30000"}}), "SET NX PX");
}

TEST(Calls, ToOtherServersReadAsLua) {
  EXPECT_EQ(call_text({Service::shop, {}, {"insert_lock", "lock", "7"}}), R"(db.insert_lock("lock", "7"))");
  EXPECT_EQ(call_text({Service::channel, NodeId{1}, {"subscribe", "freed", "1"}}),
            R"(nodes[2].subscribe("freed"))");
  EXPECT_EQ(call_text({Service::channel, {}, {"next", "freed", "1", "500"}}), "next_message(500)");
  EXPECT_EQ(call_text({Service::zookeeper, {}, {"create", "/a", "x", "persistent-sequential"}}),
            R"(zk.create("/a", {sequential = true, data = "x"}))");
  const Call watch{Service::zookeeper, {}, {"exists", "/a", "watch"}};
  EXPECT_EQ(call_text(watch), R"(zk.watch("/a"))");
  EXPECT_EQ(answer_text(watch, Reply::integer(0)), "false");
  EXPECT_EQ(answer_text({Service::shop, {}, {"orders"}}, Reply::integer(0)), "0");
}

TEST(Calls, TellTextFromNumbersAndNil) {
  EXPECT_EQ(reply_text(Reply::array({Reply::integer(1), Reply::text("1"), Reply{}})), R"([1, "1", nil])");
}

TEST(Console, WrapsUnderItsMarginAndKeepsCodeWhole) {
  Console console(Language::en);
  console.write("1. ", msg::kNextSentence(plain(std::string(90, 'x')), code("GET the lock")));
  EXPECT_EQ(console.text(), "1. " + std::string(90, 'x') + "\n   `GET the lock`\n");
}

TEST(Console, BeginsNoChineseLineWithPunctuation) {
  std::string full_line;
  for (int i = 0; i < 50; ++i) full_line += "锁";
  Console console(Language::zh);
  console.write(sentence(plain(full_line)));
  EXPECT_TRUE(console.text().ends_with("锁\n锁。\n")) << console.text();
}

}  // namespace
}  // namespace locklab::testing
