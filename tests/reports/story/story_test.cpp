#include "reports/story/story.hpp"

#include "model/spec/catalogue.hpp"
#include "reports/cause/cause.hpp"
#include "reports/pages/run_page.hpp"
#include "reports/text/console.hpp"
#include "reports/text/terminal.hpp"
#include "sim/random/random_search.hpp"
#include "tests/reports/contains.hpp"
#include "tests/reports/runs.hpp"
#include "tests/support/designs.hpp"

namespace locklab::testing {
namespace {

std::string english(const RunWriter& writer) { return story_text(writer.run(), Language::en); }

// Unwrapped, so that a sentence can be looked for.
std::string prose(const Trace& run) {
  std::string text;
  for (const StoryLine& line : tell(run)) text += with_backticks(line.text.en) + '\n';
  return text;
}

void retry(RunWriter& writer, int times) {
  for (int i = 0; i < times; ++i) {
    writer.at(i * 1000)
        .call(kB, {"SETNX", "lock", std::to_string(i)}, Reply::integer(0))
        .then(event::Refused{kB});
  }
}

TEST(Story, TellsAPausedHolderInPlainWords) {
  EXPECT_EQ(
      story_text(paused_holder(), Language::en),
      R"(   1.       0s  Client A sends `SET lock A NX PX 30000`, and Redis answers `OK`. Redis now has A's
                key `lock` for 30s.
                Client A believes that it holds the lock.
   2.       0s  [FAULT] Client A is paused, as by a garbage collector.
   3.  30.001s  A's key `lock` expires on Redis. A still believes that it holds the lock.
   4.  30.001s  Client B sends `SET lock B NX PX 30000`, and Redis answers `OK`. Redis now has B's
                key `lock` for 30s.
                Client B believes that it holds the lock. So does A.
                [VIOLATED] double-hold: Client B took the lock while client A was still inside.
)");
}

TEST(Story, IsEmptyIfNothingHappened) { EXPECT_EQ(english(RunWriter()), ""); }

TEST(Story, GivesSetupNoStep) {
  const Story story = tell(RunWriter().call({kSetupClient}, {"DEL", "x"}, Reply::integer(0)).take(kA).run());
  EXPECT_EQ(story[0].number, 0);
  EXPECT_TRUE(contains(story[0].text.en, "The setup code"));
  EXPECT_EQ(story[1].number, 1);
}

TEST(Story, SaysWhenAReplyIsSeenLate) {
  EXPECT_TRUE(contains(english(RunWriter().set(kA).at(5000).enter(kA)), "Only now does client A see"));
  EXPECT_FALSE(contains(english(RunWriter().set(kA).at(1).enter(kA)), "Only now"));
}

TEST(Story, CreditsACrashedClientWithNoBelief) {
  RunWriter writer;
  writer.take(kA)
      .then(event::Crashed{kA.client})
      .at(30'001)
      .then(event::KeyExpired{{}, "lock", kA.client})
      .take(kB);
  EXPECT_FALSE(contains(english(writer), "still believes"));
  EXPECT_FALSE(contains(english(writer), "So does"));
}

TEST(Story, SaysOnceThatABeliefOutlivesItsKeys) {
  RunWriter writer;
  writer.take(kA).then(event::KeyChanged{{}, "fence", "1", {}, kA.client}).then(event::Restarted{});
  writer.then(event::KeyChanged{{}, "lock"}).then(event::KeyChanged{{}, "fence"});
  const std::string text = tell(writer.run()).back().text.en;
  EXPECT_TRUE(contains(text, "still believes"));
  EXPECT_EQ(text.find("still believes"), text.rfind("still believes"));
}

TEST(Story, FoldsRetriesAndKeepsCounting) {
  RunWriter writer;
  retry(writer, 50);
  const Story story = tell(writer.take(kB).run());
  ASSERT_EQ(story.size(), 5U);
  EXPECT_EQ(story[2].text.en, "The same as step 1, 49 more times (steps 2 to 50), until 49s.");
  EXPECT_EQ(story[3].number, 51);
}

TEST(Story, FoldsNeitherTwoRoundsNorDifferentReplies) {
  RunWriter twice;
  retry(twice, 2);
  EXPECT_EQ(tell(twice.run()).size(), 4U);
  RunWriter counting;
  for (int i = 0; i < 5; ++i) counting.call(kA, {"TTL", "lock"}, Reply::integer(i));
  EXPECT_EQ(tell(counting.run()).size(), 5U);
}

TEST(Cause, JoinsTheFaultTheLostKeyAndTheViolation) {
  const Phrase cause = cause_of(paused_holder()).sentence;
  EXPECT_EQ(unmarked(cause, Language::en),
            "Client A was paused, A's key `lock` expired, and client B took the lock while client A was "
            "still inside.");
  EXPECT_EQ(unmarked(cause, Language::zh),
            "客户端 A 发生 GC 停顿，A 的键 `lock` 过期，客户端 B 在客户端 A 还没离开临界区时拿到了锁。");
}

TEST(Cause, TellsAKeyThatWasLostBeforeItsWriterEntered) {
  RunWriter writer;
  writer.then(event::ReplicaLagged{}).set(kA).then(event::Promoted{}).then(event::KeyChanged{{}, "lock"});
  writer.enter(kA).take(kB).then(event::Violated{Property::double_hold, kB, kA.client});
  EXPECT_TRUE(contains(with_backticks(cause_of(writer.run()).sentence.en),
                       "Redis failed over to a replica, A's key `lock` was lost, and"));
}

TEST(Cause, BlamesNoKeyThatItsOwnerDeleted) {
  RunWriter writer;
  writer.take(kA).call(kA, {"DEL", "lock"}, Reply::integer(1)).then(event::KeyChanged{{}, "lock"});
  writer.take(kB).then(event::Violated{Property::double_hold, kB, kA.client});
  EXPECT_EQ(cause_of(writer.run()).sentence.en,
            "With no fault at all, client B took the lock while client A was still inside.");
}

TEST(Cause, NamesEveryNodeThatLostTheKey) {
  RunWriter writer;
  writer.set(kA).then(event::KeyChanged{NodeId{2}, "lock", "A", {}, kA.client}).enter(kA);
  writer.then(event::KeyExpired{NodeId{0}, "lock", kA.client})
      .then(event::KeyExpired{NodeId{2}, "lock", kA.client});
  Trace run = writer.take(kB).then(event::Violated{Property::double_hold, kB, kA.client}).run();
  run.scenario.nodes = 3;
  EXPECT_TRUE(
      contains(with_backticks(cause_of(run).sentence.en), "A's key `lock` on Redis 1 and Redis 3 expired"));
}

TEST(Cause, NamesBothThreadsOfOneClient) {
  constexpr ThreadId kSecond{kA.client, 1};
  Trace run = RunWriter()
                  .enter(kA)
                  .enter(kSecond)
                  .then(event::Violated{Property::double_hold, kSecond, kA.client})
                  .run();
  run.scenario.threads = 2;
  EXPECT_TRUE(
      contains(cause_of(run).sentence.en, "thread A2 took the lock while thread A1 was still inside"));
}

TEST(Cause, OfAnOversellSaysWhoGotIn) {
  RunWriter writer;
  writer.enter(kA).enter(kB).then(event::ShopChanged{0, 2}).then(event::Violated{Property::oversell, kA});
  EXPECT_TRUE(
      contains(cause_of(writer.run()).sentence.en,
               "client B took the lock while client A was still inside, and client A's sale made 2 orders"));
}

TEST(Story, FollowsADelayedRequestPastItsTimeOut) {
  const std::string text = prose(late_delete());
  EXPECT_TRUE(contains(text, "`DEL` has timed out. The request is still on its way."));
  EXPECT_TRUE(contains(text, "goes to nobody. B's key `lock` is deleted. B still believes"));
  EXPECT_EQ(with_backticks(cause_of(late_delete()).sentence.en),
            "`DEL` from client A was delayed, that `DEL` ran after A had given up on it, and client A's "
            "release deleted "
            "client B's key.");
}

TEST(Story, SaysThatACallWhoseAnswerWasLostRan) {
  RunWriter writer;
  writer.set(kA).then(event::ReplyLost{kA}).at(1000).then(event::TimedOut{kA, {.words = {"SET"}}});
  EXPECT_TRUE(contains(prose(writer.run()), "has timed out. A cannot know that it ran."));
}

TEST(Cause, NamesALostConnectionAndADeletedContainer) {
  RunWriter writer;
  writer.then(event::ConnectionDropped{kA.client}).then(event::ContainerRemoved{"/l"});
  writer.then(event::Violated{Property::oversell, kA});
  EXPECT_TRUE(contains(with_backticks(cause_of(writer.run()).sentence.en),
                       "lost its connection to ZooKeeper, ZooKeeper deleted the empty container `/l`"));
  EXPECT_TRUE(contains(prose(writer.run()), "its sequence begins again at 0"));
}

TEST(Story, CountsAZnodeAndALockRowAsTheLock) {
  EXPECT_TRUE(contains(prose(expired_session()), "A's znode `/l/a` is deleted. A still believes"));
  EXPECT_FALSE(contains(prose(expired_session()), "`/l`"));
  EXPECT_TRUE(contains(cause_of(expired_session()).sentence.en,
                       "cut off from ZooKeeper, A's znode went with its ZooKeeper session"));
  RunWriter writer;
  writer.ask(Service::shop, kA, {"insert_lock", "lock", "a"}, Reply::integer(1));
  writer.then(event::LockRowChanged{"lock", "a", kA.client}).enter(kA);
  writer.ask(Service::shop, kB, {"delete_lock", "lock"}, Reply::integer(1))
      .then(event::LockRowChanged{"lock"});
  EXPECT_TRUE(contains(prose(writer.run()), "A's lock row `lock` is deleted. A still believes"));
}

TEST(Story, SeesNoLossWhenAReaderJoinsAHash) {
  RunWriter writer;
  Words items;
  for (const ThreadId reader : {kA, kB}) {
    items.insert(items.end(), {std::string(1, letter(reader.client)), "read"});
    writer.call(reader, {"HSET"}, Reply::integer(1));
    writer.then(
        event::KeyChanged{{}, "lock", std::to_string(items.size()), {}, reader.client, KeyType::hash, items});
    writer.then(event::Entered{reader, "lock", true});
  }
  EXPECT_FALSE(contains(prose(writer.run()), "still believes"));
  const std::string text = prose(writer.then(event::KeyExpired{{}, "lock"}).run());
  EXPECT_TRUE(contains(
      text, "A and B's key `lock` expires on Redis. A still believes that it holds the lock. B still"));
}

TEST(Story, SaysWhenASleeperIsLateButNotWhenItWasPaused) {
  RunWriter late;
  late.then(event::Slept{kA, Millis{10}}).at(11);
  RunWriter paused = late;
  EXPECT_TRUE(contains(prose(late.then(event::Woke{kA}).run()), "wakes only now"));
  EXPECT_FALSE(contains(prose(paused.then(event::Resumed{kA.client}).then(event::Woke{kA}).run()), "wakes"));
}

TEST(Cause, NamesALateCommitOnlyIfTheLockWasReleasedFirst) {
  for (const bool released : {true, false}) {
    RunWriter writer;
    writer.ask(Service::shop, kA, {"begin"}).enter(kA).ask(Service::shop, kA, {"sell", "0"});
    if (released) writer.then(event::Left{kA, "lock"});
    writer.ask(Service::shop, kB, {"stock"}, Reply::integer(1)).ask(Service::shop, kA, {"commit"});
    writer.ask(Service::shop, kB, {"sell", "0"}).then(event::Violated{Property::lost_update, kB, kA.client});
    EXPECT_EQ(static_cast<bool>(contains(cause_of(writer.run()).sentence.en,
                                         "client A released the lock before its commit")),
              released);
    const std::string text = prose(writer.run());
    EXPECT_TRUE(contains(text, "Client A sells one, and sets the stock to 0. This is not committed yet"));
    EXPECT_TRUE(contains(text, "B does not see A's write"));
    EXPECT_TRUE(contains(text, "Client B sells one, and sets the stock to 0.\n"));
  }
}

TEST(Cause, BlamesNoHolderThatIsAllowedIn) {
  RunWriter writer;
  Trace run = writer.enter(kA).enter(kB).then(event::Violated{Property::oversell, kA}).run();
  run.scenario.holders = 2;
  EXPECT_FALSE(contains(cause_of(run).sentence.en, "took the lock"));
}

TEST(Cause, CountsTheOrdersOfTheProductThatWasOversold) {
  RunWriter writer;
  writer.then(event::Arrived{kA, false, 0, 2})
      .then(event::ShopChanged{0, 2, 2})
      .then(event::ShopChanged{0, 1, 1});
  Trace run = writer.then(event::Violated{Property::oversell, kA}).run();
  run.scenario.products = 2;
  EXPECT_TRUE(contains(cause_of(run).sentence.en, "made 2 orders from a stock of 1 (product 2)"));
}

TEST(Cause, GivesAnInvariantsMessageAndNoThread) {
  const Trace run =
      RunWriter().then(event::Violated{Property::invariant, {kNobody.client}, {}, "too many"}).run();
  EXPECT_EQ(with_backticks(cause_of(run).sentence.en),
            "With no fault at all, the invariant broke: `too many`.");
}

void expect_well_told(const Trace& run) {
  std::vector<int> step_at;  // of each event, and 0 for one that is no step
  int steps = 0;
  for (const Event& event : run.events) step_at.push_back(is_step(event) ? ++steps : 0);
  const Story story = tell(run);
  int told = 0;
  for (const StoryLine& line : story) {
    for (std::size_t i = line.event; i <= line.last_event; ++i) told += step_at[i] > 0 ? 1 : 0;
    EXPECT_EQ(line.number, line.kind == StoryLine::Kind::repeat ? 0 : step_at[line.event]);
  }
  EXPECT_EQ(told, count_steps(run.events));
  EXPECT_EQ(story.back().kind, StoryLine::Kind::violation);
  EXPECT_FALSE(cause_of(run).sentence.empty());
  EXPECT_TRUE(contains(run_page(run, result_with(run), {}), "</svg>"));
}

TEST(Story, NumbersExactlyTheStepsOfTheCataloguesCounterexamples) {
  int counterexamples = 0;
  const Settings settings{{"faults", "all"},           {"budget", "2"},
                          {"jump", "31s,-31s"},        {"drift", "20%"},
                          {"persistence", "everysec"}, {"downtime", "2s"}};
  for (const BuiltIn& entry : catalogue()) {
    SCOPED_TRACE(entry.name);
    const Design design = built_in(entry.name);
    Scenario scenario = scenario_for(design, settings);
    scenario.properties.remove(Property::stuck);  // its runs are long, and slow to shrink
    for (const Finding& finding : random_search(design, scenario, {.runs = 20}).findings) {
      if (!finding.counterexample) continue;
      expect_well_told(*finding.counterexample);
      ++counterexamples;
    }
  }
  EXPECT_GE(counterexamples, 43);
}

}  // namespace
}  // namespace locklab::testing
