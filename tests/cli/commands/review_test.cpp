#include <nlohmann/json.hpp>

#include "tests/cli/program.hpp"

namespace locklab::cli {
namespace {

using Json = nlohmann::json;
using ReviewCommand = Program;
using AnyClientsFlag = Program;

TEST_F(ReviewCommand, AnswersEachOfAReviewersQuestions) {
  const Json review = result_of(0, "review token-lua --faults crash,pause --clients 2");
  std::string outcomes;
  for (const Json& fault : review["faults"])
    outcomes += fault["fault"].get<std::string>() + ' ' + fault["outcome"].get<std::string>() + ';';
  EXPECT_EQ(outcomes, "none survives;crash survives;pause breaks;");
  const Json& pause = review["faults"][2];
  EXPECT_TRUE(contains(pause["results"][0]["cause"], {"was paused", "expired"}));
  EXPECT_TRUE(exits(1, shell(pause["results"][0]["command"])));
  EXPECT_EQ(review["shortest_lease"]["ms"], 20'005);
  EXPECT_EQ(review["longest_pause"]["ms"], 9'995);
  EXPECT_EQ(review["longest_block"]["ms"], 30'001);
  EXPECT_EQ(review["any_clients"][0],
            Json({{"property", "double-hold"}, {"verdict", "holds"}, {"faults", {"crash"}}}));

  // The better design does what is said of it.
  const std::string better = pause["alternative"]["design"];
  const std::string kept = pause["alternative"]["also_keeps"][0];
  EXPECT_TRUE(exits(0, locklab("check " + better + " --faults pause --clients 2 --property " + kept)));
  EXPECT_TRUE(exits(0, locklab("check " + better + " --faults crash --clients 2")));
}

TEST_F(ReviewCommand, SaysWhereThereIsNoMarginAndWritesAPageInBothLanguages) {
  const std::string words = "review setnx --faults crash,pause --clients 2 --html review.html";
  EXPECT_TRUE(exits(0, locklab(words), {"For ever.", "Any: no pause violates", "It does not apply"}));
  EXPECT_TRUE(contains(read("review.html"), {"For ever.", "永远阻塞"}));
  EXPECT_TRUE(refused(locklab("review setnx --html no/such/page.html"), {"no/such"}));
}

TEST_F(AnyClientsFlag, IsForCheckAndForTwoProperties) {
  EXPECT_TRUE(
      exits(0, locklab("check token-lua --faults crash --clients any"), {"for any number of clients"}));
  const Json broken = result_of(1, "check token-lua --faults pause --clients any --trace run.json");
  EXPECT_EQ(broken["scenario"]["clients"], "any");
  EXPECT_EQ(broken["results"][0]["clients"], 2);
  EXPECT_TRUE(exits(1, locklab("replay run.json --real")));
  EXPECT_TRUE(refused(locklab("check token-lua --clients 1000"), {"--clients any"}));
  EXPECT_TRUE(refused(locklab("test token-lua --clients any"), {"only check"}));
  EXPECT_TRUE(refused(locklab("check token-lua --clients any --property stuck"), {"not stuck"}));
}

}  // namespace
}  // namespace locklab::cli
