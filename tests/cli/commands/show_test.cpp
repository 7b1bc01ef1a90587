#include <nlohmann/json.hpp>

#include "model/spec/catalogue.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

using Json = nlohmann::json;
using ListCommand = Program;
using ShowCommand = Program;

TEST_F(ListCommand, GroupsTheDesigns) {
  const std::string text = locklab("list").out;
  std::size_t place = 0;
  for (const char* part : {"The ladder", "\n  fencing-writes ", "From tutorials", "\n  redisson ",
                           "several holders", "\n  semaphore ", "Real incidents", "\n  resent-acquire "}) {
    place = text.find(part, place);
    ASSERT_NE(place, std::string::npos) << part;
  }
  std::map<std::string, Json> rows;
  const Json list = result_of(0, "list");
  for (const Json& row : list.at("designs")) rows[row.at("name")] = row;
  EXPECT_EQ(rows["redlock"]["group"], "ladder");
  EXPECT_EQ(rows["redlock"]["incident"], "redlock-node-forgets");
  EXPECT_EQ(rows["resent-acquire"]["mended_by"], "resent-acquire-mended");
  EXPECT_TRUE(rows["resent-acquire"]["source"].get<std::string>().starts_with("https://"));
  EXPECT_TRUE(rows["none"].at("source").is_null());
}

TEST_F(ShowCommand, PrintsTheLessonTheClaimsAndTheCode) {
  EXPECT_TRUE(exits(0, locklab("show transactional-counter"),
                    {"Lesson", "https://", "Mended by  transactional-counter-mended",
                     "locklab check transactional-counter --clients 2 --faults none",
                     "violated: oversell, lost-update", "   1  design = {"}));
  EXPECT_TRUE(exits(0, locklab("show paused-writer --lang zh"), {"token-lua", "要点"}));
  EXPECT_EQ(result_of(0, "show redisson")["code"], find_built_in("redisson").source);
  EXPECT_TRUE(refused(locklab("show redison"), {"did you mean redisson?"}));
}

TEST_F(ShowCommand, CommandOfAClaimGivesItsVerdicts) {
  const Json shown = result_of(0, "show semaphore");
  ASSERT_FALSE(shown.at("claims").empty());
  for (const Json& claim : shown["claims"]) {
    const std::string command = claim["command"];
    const Json result = result_of(claim["violated"].empty() ? 0 : 1, command.substr(command.find(' ')));
    Json found{{"violated", Json::array()}, {"holds", Json::array()}};
    for (const Json& finding : result["results"])
      found[finding["verdict"].get<std::string>()].push_back(finding["property"]);
    EXPECT_EQ(found, (Json{{"violated", claim["violated"]}, {"holds", claim["holds"]}}));
    EXPECT_EQ(result["scenario"], claim["scenario"]);
  }
}

TEST_F(ShowCommand, FileIsShownWithNoControlCharacter) {
  write("mine.lua", "-- \x1b[2J\r\nfunction acquire() end function release() end");
  EXPECT_TRUE(exits(0, locklab("show mine.lua"), {"1  -- \\x1b[2J\n"}));
  EXPECT_TRUE(result_of(0, "show mine.lua").at("group").is_null());
}

}  // namespace
}  // namespace locklab::cli
