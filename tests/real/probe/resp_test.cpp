#include "real/probe/resp.hpp"

#include <gmock/gmock.h>

#include "model/support/error.hpp"
#include "real/probe/commands.hpp"
#include "tests/support/fuzz.hpp"

namespace locklab::probe {
namespace {

const std::vector<std::pair<std::string, Reply>> kFrames{
    {"+OK\r\n", Reply::status("OK")},
    {"-ERR no\r\n", Reply::error("ERR no")},
    {"!2\r\nno\r\n", Reply::error("no")},
    {":-7\r\n", Reply::integer(-7)},
    {"#t\r\n", Reply::integer(1)},
    {"$-1\r\n", {}},
    {"*-1\r\n", {}},
    {"_\r\n", {}},
    {",1.5\r\n", Reply::text("1.5")},
    {"$4\r\na\r\nb\r\n", Reply::text("a\r\nb")},
    {"%1\r\n+k\r\n~1\r\n:1\r\n", Reply::array({Reply::status("k"), Reply::array({Reply::integer(1)})})},
    {"|1\r\n+a\r\n+b\r\n:3\r\n", Reply::integer(3)},
    {">1\r\n$0\r\n\r\n", Reply::array({Reply::text("")})},
};

TEST(Resp, AFrameIsTakenOnceItIsWholeAndNoSooner) {
  for (const auto& [bytes, value] : kFrames) {
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      std::string_view part(bytes.data(), size);
      EXPECT_FALSE(take_reply(part)) << bytes;
      EXPECT_EQ(part.size(), size);
    }
    const std::string stream = bytes + "+next";
    std::string_view rest = stream;
    const Frame frame = take_reply(rest).value();
    EXPECT_EQ(frame.value, value) << bytes;
    EXPECT_EQ(frame.bytes, bytes);
    EXPECT_EQ(frame.push, bytes[0] == '>');
    EXPECT_EQ(rest, "+next");
  }
}

TEST(Resp, ACommandIsAListOrALine) {
  std::string_view stream = "*2\r\n$3\r\nGET\r\n$1\r\nk\r\nSET  k v\n";
  EXPECT_EQ(take_command(stream).value().words(), (Words{"GET", "k"}));
  EXPECT_EQ(take_command(stream).value().words(), (Words{"SET", "k", "v"}));
  for (std::string_view bad : {"\x16\x03\x01", "*x\r\n", "*1\r\n$99999999999\r\n"})
    EXPECT_THROW(take_command(bad), InputError) << bad;
}

TEST(Resp, DamagedFramesAreReadOrRefused) {
  testing::Samples samples;
  for (const auto& [bytes, value] : kFrames) samples.push_back("*2\r\n" + bytes + bytes);
  testing::fuzz(samples, 5'000, [](const std::string& input) {
    std::string_view rest = input;
    while (const std::optional<Frame> frame = take_command(rest)) {
      if (!frame->words().empty()) blocking_limit(frame->words());
    }
  });
}

TEST(Resp, ABlockedCommandTellsItsLimit) {
  EXPECT_EQ(blocking_limit({"blpop", "k", "1.5"}), Millis{1500});
  EXPECT_EQ(blocking_limit({"BLMPOP", "2", "1", "k", "LEFT"}), Millis{2000});
  EXPECT_EQ(blocking_limit({"WAIT", "1", "50"}), Millis{50});
  EXPECT_EQ(blocking_limit({"XREAD", "BLOCK", "70", "STREAMS", "k", "0"}), Millis{70});
  EXPECT_EQ(blocking_limit({"BLPOP", "k", "0"}), std::nullopt);
}

}  // namespace
}  // namespace locklab::probe
