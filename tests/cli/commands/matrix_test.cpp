#include <nlohmann/json.hpp>

#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

using Json = nlohmann::json;
using MatrixCommand = Program;

TEST_F(MatrixCommand, PrintsATableAndExitsWithZeroDespiteViolations) {
  const std::string table =
      "Design     none   crash   pause\n"
      "setnx      holds  ....S.  holds\n"
      "set-nx-px  holds  holds   DOLF..\n";
  EXPECT_TRUE(exits(0, locklab("matrix setnx --faults crash,pause --clients 2 set-nx-px"),
                    {table, "S  stuck", "2 clients", "at most 1 a run", "says nothing of more clients"}));
  EXPECT_TRUE(
      exits(0, locklab("matrix setnx --faults none --lang zh"), {"设计", "该性质成立", "结论未必成立"}));
  EXPECT_TRUE(files().empty());
}

TEST_F(MatrixCommand, EachCellSaysHowItWasSearched) {
  const Json cells =
      result_of(0, "matrix setnx --faults failover --max-states 500 --runs 300 --seed 5").at("cells");
  EXPECT_EQ(cells.at(0)["method"], "exhaustive");
  EXPECT_EQ(cells.at(1)["fault"], "failover");
  EXPECT_EQ(cells.at(1)["method"], "random");
  EXPECT_EQ(cells.at(1)["limit"], "states");
  EXPECT_EQ(cells.at(1)["seed"], 5);
  EXPECT_EQ(cells.at(1)["stats"]["runs"], 300);
}

TEST_F(MatrixCommand, RowsKeepTheirDesignsDefaultsUnlessAFlagIsGiven) {
  const std::string search = "matrix setnx redlock --faults none --clients 1 --property oversell";
  EXPECT_EQ(result_of(0, search)["cells"].at(1)["scenario"]["nodes"], 3);
  EXPECT_EQ(result_of(0, search + " --nodes 1")["cells"].at(1)["scenario"]["nodes"], 1);
  EXPECT_TRUE(exits(0, locklab(search), {"For setnx:", "1 Redis node,", "For redlock:", "3 Redis nodes"}));
}

TEST_F(MatrixCommand, PagesSayWhichCounterexamplesRealRedisConfirmed) {
  const std::string search =
      "matrix token-lua --faults restart,server-clock --jump none --drift 50% --work 25s --clients 2 "
      "--property double-hold";
  const Json result = result_of(0, search + " --real --html a/site" + noting_server());
  EXPECT_EQ(result["real"]["runs"], 1);
  EXPECT_TRUE(servers_are_gone());
  for (const auto& [fault, status] :
       {std::pair{"restart", "Confirmed on real Redis"}, {"server-clock", "Not replayed on real Redis."}}) {
    const std::string stem = std::string("token-lua.") + fault + ".double-hold";
    EXPECT_TRUE(contains(read("a/site/index.html"), {"href=\"" + stem + ".html"}));
    EXPECT_TRUE(
        contains(read("a/site/" + stem + ".html"), {status, "locklab replay a/site/" + stem + ".json"}));
    EXPECT_TRUE(exits(1, locklab("replay a/site/" + stem + ".json")));
  }
}

TEST_F(MatrixCommand, ServerThatDisagreesGivesNoCells) {
  const Json result = result_of(4, "matrix setnx --faults crash --clients 2 --real --html site" +
                                       noting_server("--rename-command SETNX ''"));
  EXPECT_EQ(result["cells"], Json::array());
  EXPECT_EQ(result["real"]["mismatches"], 1);
  EXPECT_TRUE(std::filesystem::is_empty(at("site")));
}

TEST_F(MatrixCommand, BadInputIsRefusedWithItsCure) {
  write("none.lua", "function acquire(lock) return lock.x.y end function release() end");
  write("index.html", "{}");
  EXPECT_TRUE(refused(locklab("matrix none.lua"), {"none.lua:1:", "--faults none"}));
  EXPECT_TRUE(refused(locklab("matrix none none.lua"), {"two designs are named none", "rename"}));
  EXPECT_TRUE(refused(locklab("matrix none setxn"), {"did you mean setnx?"}));
  EXPECT_TRUE(refused(locklab("matrix none --fault crash"), {"did you mean --faults?"}));
  EXPECT_TRUE(refused(locklab("matrix --budget 0"), {"no fault can strike", "--faults none"}));
  EXPECT_TRUE(refused(locklab("matrix --html none.lua"), {"cannot make the folder"}));
  EXPECT_TRUE(refused(locklab("matrix --html . --scenario index.html"), {"would overwrite"}));
  EXPECT_EQ(files(), (std::set<std::string>{"index.html", "none.lua"}));
}

}  // namespace
}  // namespace locklab::cli
