// Files as editors and people really save them give what the clean file gives.
#include <fmt/core.h>

#include "model/support/text.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

const std::string kByteOrderMark = "\xEF\xBB\xBF";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

// A crash between its two commands leaves it stuck. Its lines that run, and its script, have comments.
const std::string kCleanLock = R"(-- note
function acquire(lock)
  if redis.call('SETNX', lock.key, 1) == 0 then return false end -- note
  return redis.call('PEXPIRE', lock.key, lock.ttl) == 1
end
function release(lock)
  redis.call('EVAL', [[
    -- note
    return redis.call('DEL', KEYS[1])]], 1, lock.key)
end
)";

// The first ends in the byte of a backslash, and the second in that of a bracket.
const std::string kGbkNote = "\xCB\xF8 \xD5\x5C \xD5\x5D \xD5\x5C";

class SavedOtherwise : public Program {
 protected:
  // The verdicts and marks of test, check and grade. Each file that they write must be well formed.
  std::string verdicts_of(const std::string& name, const std::string& source) const {
    write(name, source);
    const std::string file = "'" + name + "'";
    std::string verdicts;
    for (const std::string search : {"test --runs 300 --seed 1 ", "check "}) {
      const std::string flags = " --clients 2 --faults crash,slow-work --property stuck,foreign-release";
      const nlohmann::json result =
          result_of(1, search + file + flags + " --trace run.json --html run.html --junit run.xml");
      for (const auto& finding : result["results"])
        verdicts += finding["verdict"].dump() + finding["steps"].dump();
      EXPECT_TRUE(nlohmann::json::accept(read("run.json")));
      EXPECT_TRUE(exits(1, locklab("replay run.json")));
      expect_well_formed("run.xml", {"run.html"});
    }
    const nlohmann::json marks =
        result_of(0, "grade expiry " + file + " --html m --junit m.xml --gradescope m.json");
    EXPECT_EQ(marks["submissions"][0]["file"], as_utf8(name));
    EXPECT_EQ(nlohmann::json::parse(read("m.json"))["score"], marks["score"]);
    expect_well_formed("m.xml", {"m/index.html", "m/1-crash.html", "m/grades.csv"});
    const std::string row = fmt::format("\r\n\"{}\",", replaced(as_utf8(name), "\"", "\"\""));
    EXPECT_TRUE(contains(read("m/grades.csv"), {row + "30,100,10,10,0,0,10,\""}));
    return verdicts;
  }

  void expect_well_formed(const std::string& xml, std::initializer_list<const char*> texts) const {
    EXPECT_TRUE(exits(0, shell("xmllint --noout " + xml)));
    for (const char* file : texts)
      EXPECT_TRUE(!read(file).empty() && as_utf8(read(file)) == read(file)) << file;
  }
};

TEST_F(SavedOtherwise, ADesignHasTheSameVerdictsAndMarks) {
  const std::string clean = verdicts_of("clean.lua", kCleanLock);
  const std::string windows = replaced(kCleanLock, "\n", "\r\n");
  EXPECT_EQ(verdicts_of("lab 1 (final).LUA", windows), clean);
  EXPECT_EQ(verdicts_of("张三，实验一.lua", kByteOrderMark + replaced(windows, "note", "加锁")), clean);
  EXPECT_EQ(verdicts_of("\xD5\xC5\xC8\xFD.lua", replaced(windows, "note", kGbkNote)), clean);
  EXPECT_EQ(verdicts_of("a,\"b\" & <c>.lua", replaced(replaced(kCleanLock, "  ", "\t"), "SETNX", "SetNx")),
            clean);
}

TEST_F(SavedOtherwise, ADesignsLinesAreShownAsLuaNumbersThem) {
  const auto shown = [&](const std::string& line_end) {
    write("a.lua", replaced(kCleanLock + "function unused()\n  sleep(1)\nend\n", "\n", line_end));
    const std::string verdict = locklab("check a.lua --faults none --property stuck").out;
    return locklab("show a.lua").out + verdict.substr(verdict.find("sleep(1)") - 8, 17);
  };
  const std::string clean = shown("\n");
  EXPECT_TRUE(contains(clean, {"12    sleep(1)\n"}));
  EXPECT_EQ(shown("\r\n"), clean);
  EXPECT_EQ(shown("\r"), clean);
}

TEST_F(SavedOtherwise, AScenarioHasTheSameValues) {
  const auto scenario_in = [&](const std::string& text) {
    write("场景 1.json", text);
    return result_of(0, "test token-lua --runs 1 --property stuck --scenario '场景 1.json'")["scenario"];
  };
  const std::string clean =
      "{\n \"clients\": 2,\n \"lease\": \"10s\",\n \"faults\": [\"crash\", \"pause\"]\n}\n";
  const nlohmann::json wanted = scenario_in(clean);
  EXPECT_EQ(wanted["clients"], 2);
  EXPECT_EQ(wanted["lease"], "10s");
  EXPECT_EQ(wanted["faults"].dump(), R"(["crash","pause"])");
  EXPECT_EQ(scenario_in(kByteOrderMark + replaced(clean, "\n", "\r\n")), wanted);
  EXPECT_EQ(scenario_in(R"({"faults":"Pause, CRASH","lease":" 10 S","clients":"2"})"), wanted);
  EXPECT_EQ(scenario_in(replaced(clean, "2,", "2.0,")), wanted);
}

TEST_F(SavedOtherwise, ABadScenarioNamesItsFileAndTheKeyOrValue) {
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {R"({"cleints": 2})", "cleints: did you mean clients?"},
           {R"({"Lease": "1s"})", "Lease: did you mean lease?"},
           {R"({"lease": 30})", "lease 30 has no unit"},
           {R"({"clients": 2.5})", "clients cannot be 2.5"},
           {R"({"clients": null})", "clients must be"},
           {R"({"faults": ["pasue"]})", "pasue: did you mean pause?"},
           {R"({"nodes": 1, "nodes": 3})", "nodes is given twice"},
           {"{\r\n\"nodes\"：3}", "line 2"},
           {std::string("\xFF\xFE{\0}\0", 6), "save it as UTF-8"}}) {
    write("s.json", text);
    EXPECT_TRUE(refused(locklab("test none --scenario s.json"), {"s.json: ", cause}));
  }
}

TEST_F(SavedOtherwise, AFileThatHoldsNoLuaTextSaysWhatItIs) {
  for (const auto& [text, cause] :
       {std::pair(" \r\n", "is empty"), {"\x1bLuaT", "compiled Lua"}, {"\xFF\xFE-", "UTF-16"}}) {
    write("lock.lua", text);
    EXPECT_TRUE(refused(locklab("test lock.lua"), {"lock.lua: ", cause}));
  }
}

TEST_F(SavedOtherwise, ATraceIsTheSameRun) {
  write("a.lua", replaced(kCleanLock, "note", "加锁"));
  ASSERT_TRUE(exits(1, locklab("check a.lua --faults crash --property stuck --trace clean.json")));
  const std::string clean = read("clean.json");
  const nlohmann::json sorted = nlohmann::json::parse(clean);
  for (const std::string& text : {kByteOrderMark + replaced(clean, "\n", "\r\n"), sorted.dump(),
                                  sorted.dump(1, '\t', true), replaced(clean, ":1}", ":1.0}")}) {
    write("反例 1.json", text);
    EXPECT_TRUE(exits(1, locklab("replay '反例 1.json' --trace again.json")));
    EXPECT_EQ(read("again.json"), clean);
  }
  write("case.json", replaced(clean, R"("move":"arrive")", R"("move":"arrive","Draws":[1])"));
  EXPECT_TRUE(refused(locklab("replay case.json"), {"Draws must be spelt draws"}));
}

}  // namespace
}  // namespace locklab::cli
