// The scripts of report --script, run by bash on real servers.
#include <algorithm>
#include <csignal>

#include "files/inputs.hpp"
#include "sim/random/random_search.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

class ReportScript : public Program {
 protected:
  [[nodiscard]] int start_script() const {
    return start("", "export REDIS_SERVER=" + server_flag_.substr(server_flag_.find_first_of("'/")) +
                         "; exec bash run.sh");
  }
  [[nodiscard]] Outcome run_script() const { return finish(start_script()); }
  [[nodiscard]] Outcome shellcheck() const { return finish(start("", "exec shellcheck run.sh")); }

  Outcome script_of(const std::string& search, const std::string& more = "") const {
    EXPECT_TRUE(exits(1, locklab("test " + search + " --runs 1000 --seed 1 --trace run.json"))) << search;
    return locklab("report run.json --script run.sh " + more);
  }

  // A lock that lets everyone in, after these statements.
  Outcome script_with(const std::string& statements, const std::string& more = "") const {
    write("mine.lua", "function release() end function acquire()\n" + statements + "\nreturn true end");
    return script_of("mine.lua --clients 2 --faults none --property double-hold", more);
  }

 private:
  std::string server_flag_ = noting_server();
};

TEST_F(ReportScript, EachCounterexampleOfTheLadderShowsItsViolation) {
  for (const Design& design : ladder_designs()) {
    const auto claim =
        std::ranges::find_if(design.claims, [](const Claim& it) { return !it.violated.empty(); });
    ASSERT_NE(claim, design.claims.end()) << design.name;
    const Scenario scenario = claimed_scenario(design, {claim->settings, claim->violated});
    const Result result = random_search(design, scenario, {.runs = 2'000, .seed = 1});
    for (const Finding& finding : result.findings) {
      SCOPED_TRACE(design.name);
      write("run.json", trace_text(finding.counterexample.value()));
      ASSERT_TRUE(exits(0, locklab("report run.json --script run.sh")));
      EXPECT_TRUE(exits(0, run_script(), {"@", "[VIOLATED] " + std::string(name(finding.property))}));
    }
  }
  EXPECT_TRUE(servers_are_gone());
}

TEST_F(ReportScript, FaultsOfServersAndMessagesAreReproduced) {
  for (const auto& [search, sign] : std::initializer_list<std::pair<std::string, std::string>>{
           {"token-lua --faults restart --persistence everysec --property double-hold", "save_to_disk"},
           {"token-lua --faults server-clock --property double-hold", "\nexpire redis lock"},
           {"token-lua --faults eviction --property double-hold", "'DEL lock'"},
           {"wait-for-one-replica --faults failover --property double-hold", "'WAIT 2 1000'"},
           {"setnx --faults lost-reply --property stuck", "is lost"},
           {"set-nx-px --faults delay --property foreign-release", "[FAULT]"},
           {"setnx --faults partition --property stuck", "cut off"}}) {
    SCOPED_TRACE(search);
    ASSERT_TRUE(exits(0, script_of(search)));
    EXPECT_TRUE(contains(read("run.sh"), {sign}));
    EXPECT_TRUE(exits(0, run_script(), {"[VIOLATED]"}));
  }
}

TEST_F(ReportScript, KeyIsAgedBeforeItsTtlIsRead) {
  ASSERT_TRUE(exits(
      0, script_with("redis.call('SET', 'k', 1, 'PX', 30000, 'NX') sleep(10000) redis.call('PTTL', 'k')")));
  EXPECT_TRUE(contains(read("run.sh"), {"\nage redis k 20000\n"}));
  const Outcome outcome = run_script();
  EXPECT_TRUE(exits(0, outcome, {"PTTL k"}));
  EXPECT_EQ(outcome.err, "");
}

TEST_F(ReportScript, AnyBytesStayText) {
  ASSERT_TRUE(exits(0, script_with(R"lua(
    local text = "$(touch " .. "$OLDPWD/hit) `touch $OLDPWD/hit` '\"\\ \nEND\n# shellcheck x\r\0\xff 锁 “!*"
    local every = ''
    for byte = 0, 255 do every = every .. string.char(byte) end
    log(text)
    for _, key in ipairs { text, every, '', '-x', '~', 'a\\' } do
      redis.call('SET', key, key, 'PX', 30000)
      redis.call('EVAL', "--[[ $(x) ' \" \xfe ]]\nreturn {redis.call('GET', KEYS[1]), 1}", 1, key)
    end
    redis.try('INCR', text)
    redis.call('MULTI') redis.call('GET', every) redis.call('EXEC'))lua",
                                   "--lang zh")));
  EXPECT_TRUE(exits(0, run_script(), {"每个回复都与预期一致", R"(\r\x00\xff)"}));
  EXPECT_TRUE(exits(0, shellcheck()));
  EXPECT_EQ(files(), (std::set<std::string>{"mine.lua", "run.json", "run.sh"}));
}

TEST_F(ReportScript, ReplyOrLeaseThatDiffersFailsTheScript) {
  ASSERT_TRUE(exits(0, script_of("watchdog --faults failover --property double-hold")));
  EXPECT_TRUE(exits(0, shellcheck()));
  const std::string script = read("run.sh");
  for (const auto& [from, to] : {std::pair<std::string, std::string>{"\ncut_off replica redis", ""},
                                 {"NX PX 30000'", "NX PX 60000'"}}) {
    write("run.sh", std::string(script).replace(script.find(from), from.size(), to));
    const Outcome outcome = run_script();
    EXPECT_TRUE(exits(1, outcome));
    EXPECT_TRUE(contains(outcome.err, {"Not reproduced", "expected:"}));
    EXPECT_FALSE(contains(outcome.out, {"VIOLATED"}));
  }
  EXPECT_TRUE(servers_are_gone());
}

TEST_F(ReportScript, InterruptedScriptLeavesNothing) {
  ASSERT_TRUE(exits(0, script_with("")));
  const std::string script = read("run.sh");
  write("run.sh",
        script.substr(0, script.find("\ncat <<")) + "\necho ready >&2; while :; do sleep 0.01; done\n");
  const int process = start_script();
  ASSERT_TRUE(real::eventually([&] { return errors() == "ready\n"; }));
  kill(process, SIGTERM);
  EXPECT_TRUE(exits(130, finish(process)));
  EXPECT_TRUE(servers_are_gone());
}

TEST_F(ReportScript, WhatAScriptCannotExpressIsRefusedByName) {
  for (const auto& [statements, named] : std::initializer_list<std::pair<std::string, std::string>>{
           {R"lua(redis.call('EVAL', "return redis.call('time')", 0))lua", "TIME"},
           {"redis.call('SET', 'k', 1, 'PXAT', now() + 9000)", "PXAT"},
           {"redis.call('SET', 'k', 1, 'PX', 5)", "only 5ms"},
           {"redis.call('BLPOP', 'k', 0.001)", "BLPOP that blocks"},
           {"redis.subscribe('news')", "subscription"},
           {"db.begin() db.commit()", "db.begin"}}) {
    EXPECT_TRUE(refused(script_with(statements, "--html run.html"), {"a script cannot express", named}));
  }
  EXPECT_EQ(files(), (std::set<std::string>{"mine.lua", "run.json"}));
  EXPECT_TRUE(refused(locklab("report run.json --script run.json"), {"would overwrite"}));
}

}  // namespace
}  // namespace locklab::cli
