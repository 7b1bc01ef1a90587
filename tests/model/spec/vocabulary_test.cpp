#include "model/spec/vocabulary.hpp"

#include <gtest/gtest.h>

#include "model/support/suggest.hpp"
#include "tests/model/refusal.hpp"

namespace locklab {
namespace {

TEST(Vocabulary, EveryNameReadsBack) {
  for (const Fault fault : kFaults) EXPECT_EQ(parse_fault(name(fault)), fault);
  for (const Property property : kProperties) EXPECT_EQ(parse_property(name(property)), property);
}

TEST(Vocabulary, CaseAndOuterSpaceDoNotMatter) { EXPECT_EQ(parse_fault(" Slow-Work "), Fault::slow_work); }

TEST(Vocabulary, AMisspeltNameGetsTheNearest) {
  EXPECT_EQ(refusal([] { parse_fault("puase"); }), "there is no fault named puase: did you mean pause?");
  EXPECT_EQ(refusal([] { parse_property("double_hold"); }),
            "there is no property named double_hold: did you mean double-hold?");
}

TEST(Vocabulary, ANameThatIsNearNoneGetsThemAll) {
  constexpr std::array<std::string_view, 2> kNames{"crash", "pause"};
  EXPECT_EQ(suggest("earthquake", kNames).in(Language::en), "choose from crash, pause");
  EXPECT_EQ(suggest("", kNames).in(Language::en), "choose from crash, pause");
  EXPECT_EQ(suggest(std::string(1'000'000, 'p'), kNames).in(Language::en), "choose from crash, pause");
}

}  // namespace
}  // namespace locklab
