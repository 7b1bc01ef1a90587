#include "model/properties/monitors.hpp"

#include <gmock/gmock.h>

#include "model/properties/no_progress.hpp"

namespace locklab {
namespace {

using namespace observed;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr RequestId kAnn{ClientId{0}};
constexpr RequestId kBen{ClientId{1}};
constexpr RequestId kCat{ClientId{2}};

TransactionId by(RequestId request) { return {request.client}; }

// Each violation, with the letter of the other client if it has one.
std::vector<std::string> judged(const std::vector<Observation>& run, Scenario scenario = {}) {
  scenario.properties = Properties(kProperties);
  Monitors monitors;
  std::vector<Violation> found;
  for (const Observation& observation : run) monitors.see(observation, scenario, found);
  std::vector<std::string> texts;
  for (const auto& [property, other] : found)
    texts.push_back(std::string(name(property)) + (other ? std::string{' ', letter(*other)} : ""));
  return texts;
}

Entered enters(RequestId who, bool shared = false, const char* key = "lock") { return {{who, shared, key}}; }

TEST(DoubleHoldMonitor, ASecondHolderOfOneLockIsOneTooMany) {
  EXPECT_THAT(judged({enters(kBen), enters(kAnn)}), ElementsAre("double-hold B"));
  EXPECT_THAT(judged({enters(kAnn), enters(kBen, false, "other")}), IsEmpty());
  EXPECT_THAT(judged({enters(kAnn), enters(kAnn)}), IsEmpty());
}

TEST(DoubleHoldMonitor, AHoldEndsByLeavingOrByExit) {
  EXPECT_THAT(judged({enters(kAnn), Left{kAnn, "lock"}, enters(kBen), Exited{kBen.client}, enters(kCat)}),
              IsEmpty());
}

TEST(DoubleHoldMonitor, SharersGetOnOnlyWithEachOther) {
  EXPECT_THAT(judged({enters(kAnn, true), enters(kBen, true), enters(kCat)}), ElementsAre("double-hold A"));
  EXPECT_THAT(judged({enters(kAnn), enters(kBen), enters(kCat)}, {.holders = 2}),
              ElementsAre("double-hold B"));
}

TEST(OrderMonitors, EachOrderPastTheStockOrTheUsersFirstIsAViolation) {
  EXPECT_THAT(judged({Ordered{{kAnn}}, Ordered{{kBen, 0, 1}}, Ordered{{kCat}}}), ElementsAre("oversell"));
  EXPECT_THAT(judged({Ordered{{kAnn, 1}}, Ordered{{kBen, 2}}, Ordered{{kCat, 1}}}, {.stock = 3}),
              ElementsAre("duplicate-order"));
}

TEST(LostUpdateMonitor, AStockFromAnOldReadingIsLostOnlyOnceItIsCommitted) {
  std::vector<Observation> run{ReadStock{{kAnn}, by(kAnn)}, WroteStock{{kBen}, by(kBen)}, Committed{by(kBen)},
                               WroteStock{{kAnn}, by(kAnn)}};
  EXPECT_THAT(judged(run), IsEmpty());
  std::vector<Observation> undone = run;
  undone.insert(undone.end(), {RolledBack{by(kAnn)}, Committed{by(kAnn)}});
  EXPECT_THAT(judged(undone), IsEmpty());
  run.emplace_back(Committed{by(kAnn)});
  EXPECT_THAT(judged(run), ElementsAre("lost-update B"));
}

TEST(LostUpdateMonitor, ARelativeChangeOrAFreshReadingLosesNothing) {
  const WroteStock first{{kBen}, by(kBen)};
  EXPECT_THAT(judged({first, Committed{by(kBen)}, WroteStock{{kAnn}, by(kAnn), true}, Committed{by(kAnn)}}),
              IsEmpty());
  EXPECT_THAT(judged({first, Committed{by(kBen)}, ReadStock{{kAnn}, by(kAnn)}, WroteStock{{kAnn}, by(kAnn)},
                      Committed{by(kAnn)}}),
              IsEmpty());
}

TEST(ForeignReleaseMonitor, OnlyAReleaseOfWhatAnotherCountsOnIsForeign) {
  EXPECT_THAT(judged({Deleted{kAnn, true, kBen}}), ElementsAre("foreign-release B"));
  EXPECT_THAT(judged({Deleted{kAnn, false, kBen}, Deleted{kAnn, true, kAnn},
                      Deleted{kAnn, true, {kSetupClient}}, Deleted{kAnn, true, {kBen.client, 0, true}}}),
              IsEmpty());
}

TEST(LivenessMonitors, OnlyAFirstRefusalIsNoProgress) {
  EXPECT_TRUE(NoProgress::see(Refused{true}));
  EXPECT_FALSE(NoProgress::see(Refused{false}));
}

TEST(LivenessMonitors, ANewcomerIsLateOnceItTakesMoreThanOnAnIdleSystem) {
  Stuck stuck;
  const IdleCost idle{{.setbacks = 1, .calls = 2}};
  EXPECT_FALSE(stuck.add_effort({.setbacks = 1, .calls = 5}, idle, 1));
  EXPECT_TRUE(stuck.add_effort({.setbacks = 1}, idle, 1));
}

}  // namespace
}  // namespace locklab
