// Runs are written by hand here, so that a test can tell the conformance check something that is not true.
#include <gmock/gmock.h>

#include "model/support/error.hpp"
#include "real/replay/real_replay.hpp"
#include "tests/real/fixtures.hpp"

namespace locklab::real {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr ThreadId kA{ClientId{0}};
constexpr ThreadId kB{ClientId{1}};
constexpr NodeId kNode{0};
Reply ok() { return Reply::status("OK"); }

class ToldRun {
 public:
  explicit ToldRun(const RealReplay& real, const Scenario& scenario = {})
      : conformance_(real.conformance_checks(scenario)()) {
    conformance_->begin(Scenario{}.stock);
  }

  void pass(Millis time) { at_ += time; }
  void tell(Event::What what) { conformance_->see({at_, std::move(what)}); }
  void end() { conformance_->end(at_, {}); }

  Reply answer(const event::Answered& answered) {
    Reply real = conformance_->answer(at_, answered);
    tell(answered);
    return real;
  }
  Reply call(ThreadId thread, Words words, Reply reply) {
    return answer({thread, {.words = std::move(words)}, std::move(reply)});
  }
  void set(ThreadId thread, const std::string& key, Millis ttl = 30s) {
    call(thread, {"SET", key, "v", "PX", std::to_string(ttl.count())}, ok());
    tell(event::KeyChanged{kNode, key, "v", at_ + ttl});
  }
  void wait_in_vain(ThreadId thread, int wanted, int got, Millis until_answer = 501ms) {
    const Call wait{.words = {"WAIT", std::to_string(wanted), "500"}};
    tell(event::Blocked{thread, wait});
    pass(until_answer);
    answer({.thread = thread, .call = wait, .reply = Reply::integer(got), .was_blocked = true});
  }

 private:
  std::unique_ptr<ConformanceCheck> conformance_;
  Instant at_{};
};

template <class... Texts>
auto mismatches(const Texts&... texts) {
  return ThrowsMessage<Mismatch>(AllOf(HasSubstr(texts)...));
}

TEST(RealConformance, KeyIsAliveAtItsTtlAndGoneOneMillisecondLater) {
  const RealReplay real;
  ToldRun run(real);
  run.pass(24h * 365 * 5);
  run.set(kA, "lock");
  run.pass(30s);
  run.call(kB, {"PTTL", "lock"}, Reply::integer(0));
  run.pass(1ms);
  run.tell(event::KeyExpired{kNode, "lock"});
  run.call(kB, {"GET", "lock"}, {});
  run.end();

  EXPECT_THAT(real.stats().server, ::testing::MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
  EXPECT_EQ(real.stats().runs, 1);
  EXPECT_EQ(real.stats().commands, 3);
  EXPECT_EQ(real.stats().mismatches, 0);
}

TEST(RealConformance, DesignGetsTheRealReply) {
  ToldRun run{RealReplay()};
  EXPECT_THAT(run.call(kA, {"GET"}, Reply::error("ERR modelled")).bytes,
              HasSubstr("wrong number of arguments"));
}

TEST(RealConformance, WrongReplyIsToldWithStepTimeCommandAndBothReplies) {
  const RealReplay real;
  ToldRun run(real);
  run.set(kA, "lock");
  run.tell(event::Paused{kA.client});
  run.pass(1500ms);
  EXPECT_THAT([&] { run.call(kB, {"SETNX", "lock", "b"}, Reply::integer(1)); },
              mismatches("step 3 (1.5s into", "client B asks node 1: SETNX lock b", "model:  (integer) 1",
                         "server: (integer) 0"));
  EXPECT_EQ(real.stats().mismatches, 1);
}

TEST(RealConformance, WrongKeyValueOrTtlIsFoundAtTheStepThatMadeIt) {
  const RealReplay real;
  const std::vector<std::pair<event::KeyChanged, std::string>> untruths{
      {{kNode, "other", "v", Instant{5s}}, "KEYS *"},
      {{kNode, "lock", "w", Instant{5s}}, "GET lock"},
      {{kNode, "lock", "v", Instant{5001ms}}, "PTTL lock"},
      {{kNode, "lock", "v"}, "PTTL lock"}};
  for (const auto& [untruth, question] : untruths) {
    ToldRun run(real);
    run.call(kA, {"SET", "lock", "v", "EX", "5"}, ok());
    run.tell(untruth);
    EXPECT_THAT([&] { run.call(kA, {"DEL", "lock"}, Reply::integer(1)); }, mismatches("step 1 ", question));
  }
}

TEST(RealConformance, ExpiryThatIsToldTooEarlyIsFound) {
  ToldRun run{RealReplay()};
  run.set(kA, "lock");
  run.pass(30s);
  run.tell(event::KeyExpired{kNode, "lock"});
  run.pass(1h);
  EXPECT_THAT([&] { run.end(); }, mismatches("step 2 (30s", "server: [\"lock\"]"));
}

TEST(RealConformance, NodesAreIndependent) {
  ToldRun run(RealReplay(), {.nodes = 2});
  run.set(kA, "lock");
  run.answer({kA, {.node = NodeId{1}, .words = {"EXISTS", "lock"}}, Reply::integer(0)});
  EXPECT_NO_THROW(run.end());
}

TEST(RealConformance, LaggingReplicaLacksLaterWritesInFailoverAfterFailover) {
  const RealReplay real;
  for (int round = 0; round < 3; ++round) {
    ToldRun run(real);
    for (const std::string kept : {"first", "second"}) {
      run.set(kA, kept);
      run.tell(event::ReplicaLagged{kNode, 0});
      run.set(kA, "lost");
      run.pass(1s);
      run.tell(event::Promoted{kNode, 0});
      run.tell(event::KeyChanged{kNode, "lost"});
      run.call(kA, {"EXISTS", kept, "lost"}, Reply::integer(1));
    }
    run.end();
  }
  EXPECT_EQ(real.stats().runs, 3);
}

TEST(RealConformance, WriteThatFailoverReallyLostCannotBeClaimed) {
  ToldRun run{RealReplay()};
  run.tell(event::ReplicaLagged{kNode, 0});
  run.set(kA, "lock");
  run.tell(event::Promoted{kNode, 0});
  EXPECT_THAT([&] { run.end(); }, mismatches("step 3 ", "model:  [\"lock\"]", "server: []"));
}

TEST(RealConformance, ReplicaThatKeptUpHasEveryWrite) {
  ToldRun run(RealReplay(), {.replicas = 2});
  run.tell(event::ReplicaLagged{kNode, 0});
  run.set(kA, "lock");
  run.tell(event::Promoted{kNode, 1});
  EXPECT_EQ(run.call(kB, {"GET", "lock"}, Reply::text("v")), Reply::text("v"));
}

TEST(RealConformance, WaitCountsTheReplicasThatHaveItsThreadsOwnWrites) {
  const RealReplay real;
  const WaitScope scope = real.narrowed({.faults = {Fault::failover}}).wait_scope;
  ToldRun run(real, {.replicas = 2});
  run.set(kB, "early");
  run.call(kB, {"WAIT", "2", "500"}, Reply::integer(2));
  run.pass(24h * 365 * 5);
  run.tell(event::KeyExpired{kNode, "early"});
  run.tell(event::ReplicaLagged{kNode, 1});
  run.set(kA, "late");
  run.call(kA, {"GET", "late"}, Reply::text("v"));
  run.call(kA, {"WAIT", "1", "500"}, Reply::integer(1));
  run.wait_in_vain(kA, 2, 1);
  run.call(kB, {"WAIT", "2", "500"}, Reply::integer(2));
  run.call(kB, {"GET", "late"}, Reply::text("v"));
  if (scope == WaitScope::all) {
    run.wait_in_vain(kB, 2, 1);
  } else {
    run.call(kB, {"WAIT", "2", "500"}, Reply::integer(2));
  }

  run.tell(event::Ended{kA});
  run.call(kA, {"WAIT", "2", "500"}, Reply::integer(2));
  EXPECT_NO_THROW(run.end());
}

TEST(RealConformance, WaitThatBlocksOrEndsUnlikeTheModelIsAMismatchAndNoHang) {
  const RealReplay real;
  EXPECT_THAT([&] { ToldRun(real).call(kA, {"WAIT", "2", "0"}, Reply::integer(1)); },
              mismatches("model:  (integer) 1", "server: no reply yet"));
  EXPECT_THAT([&] { ToldRun(real).wait_in_vain(kA, 1, 1); },
              mismatches("model:  no reply yet", "server: (integer) 1"));
  EXPECT_THAT([&] { ToldRun(real).wait_in_vain(kA, 2, 1, 500ms); },
              mismatches("(500ms", "server: no reply yet"));
}

TEST(RealConformance, NextRunInheritsNoKeyLagClockOrBlockedCall) {
  const RealReplay real;
  ToldRun first(real);
  first.tell(event::ServerClockJumped{kNode, 1h});
  first.tell(event::ReplicaLagged{kNode, 0});
  first.set(kA, "lock");
  first.tell(event::Blocked{kA, {.words = {"WAIT", "1", "0"}}});
  first.end();

  ToldRun second(real);
  second.call(kA, {"SET", "other", "v", "PXAT", std::to_string((kWallStart + 5s).time_since_epoch().count())},
              ok());
  second.tell(event::KeyChanged{kNode, "other", "v", Instant{5s}});
  second.call(kA, {"WAIT", "1", "0"}, Reply::integer(1));
  EXPECT_NO_THROW(second.end());
}

TEST(RealConformance, ServerClockJumpShortensEveryTtl) {
  ToldRun run{RealReplay()};
  run.set(kA, "lock");
  run.tell(event::ServerClockJumped{kNode, 20s});
  run.tell(event::KeyChanged{kNode, "lock", "v", Instant{10s}});
  EXPECT_EQ(run.call(kA, {"TTL", "lock"}, Reply::integer(10)).number, 10);
}

}  // namespace
}  // namespace locklab::real
