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

TEST_F(GradeCommand, EveryStudentOfAnExportGetsOneRow) {
  write("right.lua", course_file("solutions/expiry.lua"));
  write("wrong.lua", course_file("labs/expiry.lua"));
  write("make", R"(set -e; zip -q inner.zip right.lua; mkdir moodle canvas; cd moodle
    end=_assignsubmission_file_; gbk=$(printf '\xd5\xc5\xc8\xfd')_1$end
    mkdir -p "$gbk" Bo_2$end Cy_3$end Di_4$end Ed_5$end __MACOSX/Bo_2$end
    cp ../right.lua "$gbk/lock.lua.txt"; cp ../inner.zip Bo_2$end; cp ../wrong.lua Cy_3$end
    echo words >Ed_5$end/essay.docx; echo junk >__MACOSX/Bo_2$end/._lock.lua; zip -qr ../moodle.zip .
    cd ../canvas; cp ../right.lua "$(printf '\xd5\xc5\xc8\xfd')_1_901_lock.lua.txt"; cp ../inner.zip Bo_LATE_2_902_lab.zip
    cp ../wrong.lua Cy_3_903_lock-1.lua; echo torn >Di_4_904_lab.zip; echo words >Ed_5_905_essay.docx
    zip -qr ../canvas.zip .)");
  ASSERT_TRUE(exits(0, shell("bash make")));
  for (const std::string given : {"moodle", "moodle.zip", "canvas", "canvas.zip"}) {
    const nlohmann::json marks = result_of(0, "grade expiry --csv marks.csv " + given);
    std::multiset<std::string> rows;
    for (const nlohmann::json& row : marks["submissions"])
      rows.insert(row.value("id", "") + row.value("name", "") + row["score"].dump());
    EXPECT_EQ(rows, (std::multiset<std::string>{"1张三100", "2Bo100", "3Cy30", "4Di0", "5Ed0"})) << given;
    EXPECT_TRUE(contains(read("marks.csv"), {"\xEF\xBB\xBF", "\"张三\",\"1\"\r\n", "but only"}));
  }
}

TEST_F(GradeCommand, ABrokenInvariantPointsAtTheCommandThatBrokeIt) {
  write("a.lua", course_file("labs/renewal.lua") + R"(
local take = acquire
function acquire(lock)
  if not take(lock) then return false end
  spawn(function()
    while redis.call('GET', lock.key) == lock.token do
      redis.call('PEXPIRE', lock.key, lock.ttl)
      sleep(lock.retry)
    end
  end)
  return true
end)");
  EXPECT_TRUE(
      exits(0, shell("locklab grade renewal a.lua"), {": `redis.call('PEXPIRE', lock.key, lock.ttl)`"}));
}

TEST_F(GradeCommand, ASecondUploadIsNotPassedOverButAnotherLabsFileIs) {
  std::filesystem::create_directory(at("class"));
  write("class/de_la_cruz_1_901_expiry.lua", course_file("labs/expiry.lua"));
  write("class/de_la_cruz_1_902_expiry-1.lua", course_file("solutions/expiry.lua"));
  write("class/bo_2_903_fencing.lua", course_file("labs/expiry.lua"));
  write("class/bo_2_904_mine.lua", course_file("solutions/expiry.lua"));
  EXPECT_EQ(result_of(0, "grade expiry class --csv marks.csv")["score"], 100);
  EXPECT_TRUE(contains(read("marks.csv"), {"Several locks", R"("de_la_cruz","1")"}));
}

TEST_F(GradeCommand, AnArchivePastALimitCostsOnlyItsOwnRow) {
  write("right.lua", course_file("solutions/expiry.lua"));
  write("make", R"(set -e; mkdir class; cp right.lua class/al_1_901_lock.lua; zip -q 0.zip right.lua
    for depth in 1 2 3; do zip -q $depth.zip $((depth - 1)).zip; done; mv 3.zip class/bo_2_902_lab.zip
    head -c 9000000 /dev/zero >huge.lua; zip -q class/cy_3_903_lab.zip huge.lua)");
  ASSERT_TRUE(exits(0, shell("bash make")));
  EXPECT_EQ(result_of(0, "grade expiry class --csv marks.csv")["score"], 100);
  EXPECT_TRUE(contains(read("marks.csv"), {"zips deep", "too large"}));
}

TEST_F(GradeCommand, GradingAgainRemovesItsOwnStalePagesAlone) {
  write("a.lua", course_file("labs/expiry.lua"));
  ASSERT_TRUE(exits(0, locklab("grade expiry a.lua --html marks")));
  EXPECT_TRUE(contains(read("marks/1-crash.html"), {"a.lua", "index.html"}));
  write("marks/1-notes.html", "mine");
  write("a.lua", course_file("solutions/expiry.lua"));
  ASSERT_TRUE(exits(0, locklab("grade expiry a.lua --html marks")));
  EXPECT_EQ(shell("ls marks").out, "1-notes.html\ngrades.csv\nindex.html\n");
}

TEST_F(GradeCommand, EveryOutputShowsProvisionalPointsApart) {
  write("a.lua",
        course_file("solutions/expiry.lua") +
            "local take = acquire function acquire(l) if now() & 7 == 0 then log(1) end return take(l) end");
  EXPECT_TRUE(
      exits(0, locklab("grade expiry a.lua --html marks --gradescope results.json"), {"provisional"}));
  EXPECT_EQ(result_of(0, "grade expiry a.lua")["provisional"], 100);
  EXPECT_EQ(nlohmann::json::parse(read("results.json"))["extra_data"]["provisional"], 100);
  EXPECT_TRUE(contains(read("marks/grades.csv"), {",100,\"\",\"\"\r\n"}));
  EXPECT_TRUE(contains(read("marks/index.html"), {R"(<td class="provisional")"}));
}

TEST_F(GradeCommand, ALostMarkHasALineAndAHintAndABeginnersErrorACure) {
  const auto lock = [&](const std::string& release) {
    write("a.lua",
          "function acquire(lock) return redis.call('SET', lock.key, 1, 'NX', 'PX', lock.ttl) end\n"
          "function release(lock)\n redis.call(" +
              release + ")\nend");
  };
  lock("'DEL', lock.key");
  const nlohmann::json lost = result_of(0, "grade ownership a.lua")["submissions"][0]["checks"][2];
  EXPECT_EQ(lost["line"], 3);
  EXPECT_TRUE(
      exits(0, locklab("grade ownership a.lua"), {"Hint: " + lost["hint"].get<std::string>().substr(0, 9)}));
  for (const auto& [release, english, chinese] :
       {std::tuple(R"lua('EVAL', "redis.call('DEL', KEYS[1])", lock.key)lua", "number of keys", "键的个数"),
        {R"lua('EVAL', "redis.call('DEL', KEYS[0])", 1, lock.key)lua", "KEYS[1]", "KEYS[1]"},
        {"'PEXPIRE', lock.key, lock.TTL", "lock.ttl", "lock.ttl"}}) {
    lock(release);
    EXPECT_TRUE(exits(0, locklab("grade ownership a.lua"), {english}));
    EXPECT_TRUE(exits(0, locklab("grade ownership a.lua --lang zh"), {chinese}));
  }
}

TEST_F(GradeCommand, ATeachersLabHasAStarterAndAnswersForItsMistakes) {
  write("start.lua", course_file("solutions/expiry.lua"));
  write("own.json",
        R"({"starter": "start.lua", "checks": [{"id": "a", "points": 1, "reaches": "#world.insde > 0"}]})");
  EXPECT_TRUE(exits(0, locklab("new a.lua --lab own.json")));
  EXPECT_EQ(read("a.lua"), read("start.lua"));
  EXPECT_TRUE(refused(locklab("grade own.json a.lua"), {"own.json", "did you mean inside?"}));
}

TEST_F(GradeCommand, TheAutograderOwnsItsFailures) {
  write("run", course_file("gradescope/run_autograder"));
  ASSERT_TRUE(exits(
      0, shell("mkdir submission results && echo words >submission/essay.docx && AUTOGRADER=. bash run")));
  EXPECT_TRUE(contains(read("results/results.json"), {R"("score": 0)", "essay.docx"}));
  EXPECT_TRUE(exits(2, shell("rm results/*; sed s/=expiry/=expirey/ run | AUTOGRADER=. bash")));
  EXPECT_EQ(shell("ls results").out, "");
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
