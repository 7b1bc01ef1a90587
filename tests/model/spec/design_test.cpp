#include "model/spec/design.hpp"

#include <gmock/gmock.h>

#include "tests/model/refusal.hpp"
#include "tests/support/designs.hpp"

namespace locklab {
namespace {

Design claiming(const std::string& claims) {
  return testing::token_lock_with("design = {nodes = 3, clients = 4, claims = " + claims + "}");
}

TEST(Claims, AreReadInOrderAndLaidOverTheDefaults) {
  const Design design = claiming(
      "{{faults = {'crash', 'pause'}, clients = 2, violated = {'stuck'}, holds = 'oversell'}, {holds = "
      "'all'}}");
  EXPECT_THAT(design.claims, ::testing::ElementsAre(Claim{{{"clients", "2"}, {"faults", "crash,pause"}},
                                                          {Property::stuck},
                                                          {Property::oversell}},
                                                    Claim{.holds = Properties(kProperties)}));
  EXPECT_EQ(
      claimed_scenario(design, design.claims.at(0)),
      make_scenario(
          {{"nodes", "3"}, {"clients", "2"}, {"faults", "crash,pause"}, {"property", "stuck,oversell"}}));
}

TEST(Claims, MistakeNamesItsClaimAndItsCure) {
  const std::map<std::string, std::string> mistakes{
      {"'stuck'", "mine.lua: design.claims must be a list of tables, as in"},
      {"{violated = {'stuck'}}", "design.claims must be a list of tables"},
      {"{{holds = 'all'}, nil, {holds = 'all'}}", "design.claims must be a list of tables"},
      {"{'stuck'}", "design.claims[1] must be a table of named values"},
      {"{{'crash', holds = 'all'}}", "design.claims[1] must be a table of named values"},
      {"{{holds = {stuck = true}}}", "design.claims[1].holds must be a list"},
      {"{{holds = true}}", "design.claims[1].holds is a boolean"},
      {"{{holds = 'all'}, {faults = 'crash'}}", "mine.lua: in design.claims[2]: it claims nothing"},
      {"{{violates = {'stuck'}}}", "no field violates: did you mean violated?"},
      {"{{holds = {'stuk'}}}", "did you mean stuck?"},
      {"{{faults = 'crahs', holds = 'all'}}", "did you mean crash?"},
      {"{{lease = 30, holds = 'all'}}", "has no unit"},
      {"{{property = 'stuck', holds = 'all'}}", "remove property"},
      {"{{violated = {'stuck'}, holds = 'all'}}", "stuck is in both"},
  };
  for (const auto& mistake : mistakes)
    EXPECT_THAT(refusal([&] { claiming(mistake.first); }), ::testing::HasSubstr(mistake.second));
}

}  // namespace
}  // namespace locklab
