#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "model/spec/catalogue.hpp"
#include "reports/text/command.hpp"
#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

using Json = nlohmann::json;

Json timeless(Json value) {
  if (value.is_object()) value.erase("seconds");
  if (!value.is_structured()) return value;
  for (Json& part : value) part = timeless(part);
  return value;
}

class MergeCommand : public Program {
 protected:
  // GNU parallel runs the shards, as in the manual, into part-1.json and so on.
  void run_shards(const std::string& search, int count) const {
    const std::string job = fmt::format("{} {} --jobs 1 --shard {{}}/{} > part-{{}}.json",
                                        shell_quoted(LOCKLAB_PROGRAM), search, count);
    const std::string parallel =
        fmt::format("PARALLEL_HOME=$PWD parallel {} ::: $(seq {})", shell_quoted(job), count);
    const Outcome outcome = finish(start("--version", parallel));
    ASSERT_TRUE(exists(at(fmt::format("part-{}.json", count)))) << outcome.err;
  }

  void change(const std::string& file, const std::string& pointer, const Json& value) const {
    Json shard = Json::parse(read(file));
    shard.at(Json::json_pointer(pointer)) = value;
    write("changed.json", shard.dump());
  }

  std::map<std::string, std::string> take_site() const {
    std::map<std::string, std::string> pages;
    for (const auto& entry : std::filesystem::directory_iterator(at("site")))
      pages[entry.path().filename()] = text_of(entry.path());
    remove_all(at("site"));
    return pages;
  }
};

TEST_F(MergeCommand, ShardsOfATestMergeIntoTheUnsplitResult) {
  const std::string search = "test token-get-del --runs 1000 --seed 3";
  const std::string saving = " --trace run.json --html run.html";
  run_shards(search, 3);
  EXPECT_EQ(timeless(result_of(1, "merge part-3.json part-1.json part-2.json")),
            timeless(result_of(1, search)));

  const Outcome whole = locklab(search + saving);
  const std::string saved = read("run.json") + read("run.html");
  write("run.json", "");
  write("run.html", "");
  EXPECT_EQ(locklab("merge part-*.json" + saving).out, whole.out);
  EXPECT_EQ(read("run.json") + read("run.html"), saved);
}

TEST_F(MergeCommand, ShardsKeepTheOpenStockTheFittedJumpsAndAnEmptyProof) {
  write("own.lua", R"(function acquire(lock)
                        lock.key = 'lock:' .. lock.user
                        return redis.call('SET', lock.key, 1, 'NX', 'EX', 1200)
                      end
                      function release(lock) end)");
  const std::string scenario =
      " own.lua --clients 2 --faults server-clock --property double-hold,foreign-release";
  for (const auto& [search, code] : std::map<std::string, int>{
           {"test" + scenario + " --runs 100 --seed 1", 3}, {"matrix" + scenario, 0}}) {
    run_shards(search, 2);
    const Outcome merged = locklab("merge part-*.json");
    EXPECT_TRUE(exits(code, merged, {"stock 0 to 2", "+1200.001s", "same lock", "only because"}));
    EXPECT_EQ(merged.out, locklab(search).out);
    EXPECT_EQ(timeless(result_of(code, "merge part-*.json")), timeless(result_of(code, search)));
  }
}

TEST_F(MergeCommand, ShardsOfFormat1AreSearchedAgain) {
  const std::string saved = "merge " + shell_quoted(LOCKLAB_SOURCE_DIR "/tests/cli/saved/format-1-");
  const std::string scenario =
      " setnx --faults crash --clients 2 --stock 1 --jump 30001ms,60s --isolation read-committed "
      "--persistence none";
  EXPECT_EQ(timeless(result_of(1, saved + "test-shard-*.json")),
            timeless(result_of(1, "test" + scenario + " --runs 200 --seed 1")));
  EXPECT_EQ(timeless(result_of(0, saved + "matrix-shard-*.json")),
            timeless(result_of(0, "matrix" + scenario)));
  EXPECT_TRUE(refused(locklab(saved + "test-shard-1.json"), {"missing: 2/2"}));
}

TEST_F(MergeCommand, ShardsMayOutnumberTheWork) {
  for (const std::string search :
       {"test setnx --faults none --runs 2 --seed 1", "matrix setnx --faults none"}) {
    run_shards(search, 3);
    EXPECT_EQ(timeless(result_of(0, "merge part-*.json")), timeless(result_of(0, search)));
  }
}

TEST_F(MergeCommand, ShardsOnRealServersAddUp) {
  const std::string search = "test token-lua --faults pause --runs 60 --seed 1 --real";
  run_shards(search, 2);
  EXPECT_TRUE(refused(locklab("merge part-*.json"), {"add --real"}));
  EXPECT_EQ(timeless(result_of(1, "merge part-*.json --real")), timeless(result_of(1, search)));

  for (const std::string& file : files()) {
    if (!file.starts_with("part-")) continue;
    nlohmann::ordered_json shard = nlohmann::ordered_json::parse(read(file));
    shard["shard"]["real"].update({{"name", "Valkey"}, {"zookeeper", "3.9.9"}});
    write(file, shard.dump());
  }
  const nlohmann::json real = result_of(1, "merge part-*.json --real").at("real");
  EXPECT_EQ(real.at("name"), "Valkey/Redis");
  EXPECT_EQ(real.at("zookeeper"), "3.9.9");
}

TEST_F(MergeCommand, ShardsOfAMatrixMergeIntoTheUnsplitResultWithoutTheDesigns) {
  const std::string lock(find_built_in("token-lua").source);
  write("timed.lua", "function purchase() if now() & 7 > 9 then work() end end -- \xff\n" + lock);
  write("dead.lua",
        "function purchase()\nif db.stock() > 5 then\nlog('plenty')\nend end\n" + lock + "design.stock = 1");
  const std::string search =
      "matrix setnx timed.lua dead.lua --faults crash,failover --clients 2 --max-states 150 --runs 200";
  const Json whole = result_of(0, search + " --html site");
  const auto site = take_site();
  EXPECT_TRUE(
      contains(site.at("index.html"), {"state limit", "wall clock", "never ran", "setnx.crash.stuck.html"}));

  run_shards(search, 4);
  std::filesystem::remove(at("timed.lua"));
  EXPECT_EQ(timeless(result_of(0, "merge part-*.json --html site")), timeless(whole));
  EXPECT_TRUE(take_site() == site);
}

TEST_F(MergeCommand, ShardsThatAreNotOneWholeSearchAreRefused) {
  const std::string search = "test setnx --faults none --runs 10";
  run_shards(search + " --seed 1", 3);
  EXPECT_TRUE(refused(locklab("merge part-2.json"), {"missing: 1/3, 3/3"}));
  EXPECT_TRUE(refused(locklab("merge part-*.json ./part-2.json"),
                      {"part-2.json and ./part-2.json are both shard 2/3"}));
  for (const auto& [other, difference] :
       std::map<std::string, std::string>{{search + " --seed 2 --shard 3/3", "seed"},
                                          {search + "0 --seed 1 --shard 3/3", "runs"},
                                          {search + " --seed 1 --shard 3/4", "the number of shards"},
                                          {search + " --seed 1 --shard 3/3 --clients 2", "clients"},
                                          {"matrix setnx --faults none --shard 3/3", "command"}}) {
    write("other.json", locklab(other).out);
    EXPECT_TRUE(
        refused(locklab("merge part-[12].json other.json"), {"part-1.json and other.json", difference}));
  }
  write("other.json", locklab(search + " --json").out);
  EXPECT_TRUE(refused(locklab("merge other.json"), {"not a finished shard", "--shard"}));
  write("other.json", read("part-3.json").substr(0, 500));
  EXPECT_TRUE(refused(locklab("merge part-[12].json other.json"), {"other.json", "cut short"}));
  EXPECT_TRUE(refused(locklab("merge part-*.json --trace part-2.json"), {"would overwrite"}));
}

TEST_F(MergeCommand, DamagedShardIsRefused) {
  const auto refuses = [&](const std::string& pointer, const Json& value, std::string_view cause) {
    change("part.json", pointer, value);
    EXPECT_TRUE(refused(locklab("merge changed.json"), {"damaged", cause})) << pointer;
  };
  write("part.json",
        locklab("test setnx --faults crash --property stuck --runs 100 --seed 1 --shard 1/1").out);
  refuses("/shard/count", 0, "which part");
  refuses("/shard/search/version", "0.0.0", "0.0.0 made it");
  refuses("/stats/runs", 99, "its share");
  refuses("/results/0/unserved_runs", Json::array(), "names no run");
  refuses("/results", Json::array(), "properties");
  refuses("/shard/search/design/scenario/faults", "none", "does not violate stuck");

  write("part.json", locklab("matrix setnx --faults crash --property stuck --shard 1/1").out);
  EXPECT_TRUE(refused(locklab("merge part.json --trace run.json"), {"--html DIR"}));
  refuses("/cells/1/results/0/counterexample/choices", Json::array(), "loop.from");
  refuses("/cells/1/results/0/counterexample/loop/period", 0, "claims to violate stuck");
  refuses("/cells/1/fault", "pause", "not those of its shard");
  refuses("/cells", Json::array(), "changed.json");
  refuses("/shard/search/designs/0/design/name", "a/b", "no design can be named");
}

TEST_F(MergeCommand, BadShardFlagIsRefusedWithItsCure) {
  for (const std::string shard :
       {"0/2", "3/2", "1", "1/2/3", "a/b", "1/", "1/100001", "1/99999999999999999999"})
    EXPECT_TRUE(refused(locklab("matrix none --shard " + shard), {"such as 2/8"})) << shard;
  EXPECT_TRUE(refused(locklab("test none --shard 1/2"), {"add --seed"}));
  EXPECT_TRUE(
      refused(locklab("test none --seed 1 --shard 1/2 --trace t"), {"give --trace to locklab merge"}));
  EXPECT_TRUE(refused(locklab("matrix none --shard 1/2 --html site"), {"give --html to locklab merge"}));
  EXPECT_TRUE(files().empty());
}

}  // namespace
}  // namespace locklab::cli
