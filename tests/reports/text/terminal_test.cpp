#include "reports/text/terminal.hpp"

#include <algorithm>

#include "reports/data/result_json.hpp"
#include "reports/text/command.hpp"
#include "reports/text/summary.hpp"
#include "tests/reports/contains.hpp"
#include "tests/reports/runs.hpp"

namespace locklab::testing {
namespace {

TEST(Terminal, GivesVerdictsBoundsSeedAndStory) {
  const std::string text = result_text(result_with(paused_holder()), {});
  EXPECT_TRUE(contains(text, "double-hold      violated   two hold the lock at once, in 4 steps"));
  EXPECT_TRUE(contains(text, "3 clients"));
  EXPECT_TRUE(contains(text, "lease 30s"));
  EXPECT_TRUE(contains(text, "with seed 7"));
  EXPECT_TRUE(contains(text, story_text(paused_holder(), Language::en)));
}

TEST(Terminal, GivesTheBoundsThatBearOnTheVerdicts) {
  const auto bounds = [](const std::string& faults, Settings more) {
    more.insert({{"faults", faults},
                 {"persistence", "always"},
                 {"downtime", "2s"},
                 {"jump", "5s,-7s"},
                 {"drift", "2%"}});
    std::string all;
    for (const Fact& fact : search_facts({.scenario = make_scenario(more)})) all += fact.text.en + '\n';
    return all;
  };
  EXPECT_TRUE(contains(bounds("restart", {}), "persistence always and downtime 2s\n"));
  EXPECT_TRUE(contains(bounds("server-clock", {}), "jump by +5s or -7s; a clock may run 2% fast or slow"));
  EXPECT_TRUE(contains(bounds("crash", {}), "stock 0 to 3\n"));
  EXPECT_TRUE(contains(bounds("crash", {{"stock", "1"}}), "stock 1\n"));
  EXPECT_TRUE(contains(bounds("crash", {}), "crash (at most 1 a run)\n"));
  EXPECT_TRUE(contains(bounds("crash", {{"users", "1"}, {"products", "2"}, {"holders", "3"}}),
                       "1 user; 2 products; up to 3 holders"));
}

TEST(Terminal, NeverCallsNotFoundSafe) {
  const std::string text = result_text(result_without_violation(), {});
  EXPECT_TRUE(contains(text, "not seen in 20,000 random runs"));
  EXPECT_TRUE(contains(text, "is no proof"));
  EXPECT_FALSE(contains(text, "safe"));
  EXPECT_FALSE(contains(text, "holds"));
  EXPECT_TRUE(contains(result_text(result_without_violation(), {.language = Language::zh}), "不是证明"));
}

TEST(Terminal, MentionsCutRunsOnlyIfThereAreAny) {
  Result result = result_without_violation();
  EXPECT_FALSE(contains(result_text(result, {}), "reached the limit"));
  result.stats.cut_runs = 12;
  EXPECT_TRUE(contains(result_text(result, {}), "12 runs reached the limit"));
}

TEST(Terminal, SaysWhatRealServersConfirmed) {
  Result result = result_with(paused_holder());
  EXPECT_TRUE(contains(result_text(result, {}), "the model's word alone"));
  result.real = {"7.0.15", 500, 6120, 0};
  EXPECT_TRUE(
      contains(result_text(result, {}), "Real Redis 7.0.15 replayed 500 runs (6,120 commands), and agreed"));
  result.real->name = "Valkey";
  result.real->zookeeper = "3.8.0";
  EXPECT_TRUE(contains(result_text(result, {}), "Real Valkey 7.0.15 and ZooKeeper 3.8.0 replayed"));
  result.real->mismatches = 1;
  EXPECT_TRUE(contains(result_text(result, {}), "disagreed with the model 1 time."));
}

TEST(Terminal, LetsNoControlCharacterThrough) {
  const std::string odd = "\x1b[2J\r\x02\x03\a\xff";
  RunWriter writer;
  writer.call(kA, {odd, odd}, Reply::text(odd))
      .then(event::KeyChanged{{}, odd, odd})
      .then(event::Logged{kA, odd});
  writer.then(event::Failed{kA, {.words = {"EVAL", odd}}, odd}).then(event::Ended{kA, odd});
  Trace run = writer.run();
  run.design = {.name = odd, .file = odd, .title = {odd, odd}};
  for (const Language language : {Language::en, Language::zh}) {
    const std::string text = result_text(result_with(run), {.language = language});
    EXPECT_TRUE(std::ranges::none_of(text, [](unsigned char byte) {
      return (byte < ' ' && byte != '\n') || byte == 0xff;
    })) << text;
  }
}

TEST(Command, ReplaysASavedTrace) {
  const Trace run = paused_holder();
  EXPECT_EQ(reproducing_command(run, result_with(run), {.trace_file = "my run.json"}),
            "locklab replay 'my run.json'");
  EXPECT_EQ(reproducing_command(run, result_with(run), {.trace_file = "-t", .changed_design = true}),
            "locklab replay ./-t --design mine.lua");
}

TEST(Command, OtherwiseRepeatsTheSearch) {
  Trace run = paused_holder();
  run.scenario.faults = {Fault::pause};
  EXPECT_EQ(reproducing_command(run, result_with(run), {.runs = 500}),
            "locklab test mine.lua --faults pause --runs 500 --seed 7 --trace mine.trace.json");
}

TEST(Command, NamesAPropertyThatIsNotTheFirstViolated) {
  Trace second = paused_holder();
  second.property = Property::oversell;
  EXPECT_TRUE(
      contains(reproducing_command(second, result_with(paused_holder()), {}), "--property oversell "));
}

TEST(Command, NamesThePropertiesOnlyIfTheInvariantIsLeftOut) {
  const Design design{.file = "mine.lua", .has_invariant = true};
  EXPECT_EQ(scenario_command("check", design, scenario_for(design)), "locklab check mine.lua");
  EXPECT_TRUE(contains(scenario_command("check", design, Scenario{}), "--property double-hold,"));
}

TEST(Command, QuotesWhatAShellWouldRead) {
  EXPECT_EQ(shell_quoted(""), "''");
  EXPECT_EQ(shell_quoted("it's $HOME/锁"), R"('it'\''s $HOME/锁')");
  EXPECT_EQ(shell_quoted("a'\n\xff"), R"($'a\x27\x0a\xff')");
}

TEST(Json, HasThePromisedFields) {
  Result result = result_with(paused_holder());
  result.design.name = "m\xff";
  EXPECT_FALSE(contains(result_json(result), "\"real\""));
  result.real = {"7.0.15", 500, 6120, 0};
  std::string text = result_json(result);
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
  EXPECT_TRUE(text.starts_with(R"({"format":1,"design":"m\ufffd","scenario":{"clients":3,)")) << text;
  EXPECT_TRUE(text.ends_with(
      R"("seed":7,"results":[{"property":"double-hold","verdict":"violated","steps":4,"stock":1},)"
      R"({"property":"oversell","verdict":"not-found"}],)"
      R"("stats":{"runs":20000,"cut_runs":0,"states":0,"seconds":0.25},)"
      R"("real":{"server":"7.0.15","name":"Redis","runs":500,"commands":6120,"mismatches":0}})"))
      << text;
}

}  // namespace
}  // namespace locklab::testing
