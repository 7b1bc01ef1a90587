#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

class GradeCommand : public Program {
 protected:
  static std::string course_file(const std::string& name) {
    return text_of(LOCKLAB_SOURCE_DIR "/course/" + name);
  }
};

TEST_F(GradeCommand, AStarterLosesMarksWithTheirCounterexamples) {
  EXPECT_TRUE(exits(0, locklab("new a.lua --lab expiry")));
  EXPECT_TRUE(exits(0, locklab("grade expiry a.lua --gradescope results.json --junit junit.xml"),
                    {"[VIOLATED] stuck", "30 / 100"}));
  EXPECT_TRUE(exits(1, locklab("grade expiry a.lua --pass 31")));
  const auto results = nlohmann::json::parse(read("results.json"));
  EXPECT_EQ(results["score"], 30);
  EXPECT_EQ(results["tests"][2]["status"], "failed");
  EXPECT_TRUE(contains(read("junit.xml"), {R"(tests="5" failures="2")"}));
}

TEST_F(GradeCommand, BadSubmissionsDoNotStopTheClassWhateverTheJobs) {
  std::filesystem::create_directory(at("class"));
  write("class/张 三.lua", "\xEF\xBB\xBF-- \xCB\xF8\r\n" + course_file("solutions/expiry.lua"));
  write("class/endless.lua", "function acquire() while true do end end function release() end");
  write("class/broken\xFF.lua", "function <b>");
  write("class/._broken.lua", "");
  std::filesystem::create_symlink(at("class/张 三.lua"), at("class/link.lua"));
  write("=1+1.lua", course_file("labs/expiry.lua"));
  const nlohmann::json marks = result_of(0, "grade expiry =1+1.lua class --jobs 2 --html marks");
  EXPECT_EQ(marks, result_of(0, "grade expiry =1+1.lua class --jobs 1"));
  EXPECT_EQ(marks["score"], 130);
  EXPECT_EQ(marks["max_score"], 500);
  EXPECT_TRUE(
      contains(read("marks/grades.csv"), {"\n\"'=1+1.lua\",30,100", "张 三.lua\",100,100", "endless loop"}));
  EXPECT_TRUE(contains(read("marks/index.html"), {R"(href="1-crash.html")", "&lt;"}));
  EXPECT_TRUE(exits(1, locklab("replay marks/1-crash.json")));
}

TEST_F(GradeCommand, BadUsageIsRefusedAndLosesNothing) {
  write("a.lua", "mine");
  EXPECT_TRUE(refused(locklab("grade expirey a.lua"), {"did you mean expiry?"}));
  EXPECT_TRUE(refused(locklab("grade expiry b.lua"), {"b.lua"}));
  EXPECT_TRUE(refused(locklab("grade expiry . --csv a.lua"), {"overwrite"}));
  EXPECT_EQ(read("a.lua"), "mine");
}

TEST_F(GradeCommand, ASearchWritesJunitAndUnknownIsNoPass) {
  EXPECT_TRUE(exits(1, locklab("test setnx --faults crash --runs 200 --seed 1 --junit a.xml")));
  EXPECT_TRUE(contains(read("a.xml"), {R"(name="stuck"><failure message=)", "not-found"}));
  EXPECT_TRUE(exits(3, locklab("check token-lua --max-states 1 --junit b.xml")));
  EXPECT_TRUE(contains(read("b.xml"), {R"(errors="6")"}));
}

}  // namespace
}  // namespace locklab::cli
