// The programs of tests/programs/ that state their right verdicts in a comment:
//   probe: FLAGS | PROPERTY=VERDICT ...
#include <sstream>

#include "tests/cli/probe/fixture.hpp"

namespace locklab::cli {
namespace {

class ProbeCase : public Probing, public ::testing::WithParamInterface<std::string> {};

TEST_P(ProbeCase, IsRightWhateverTheSeed) {
  const std::string file = source_of(GetParam());
  const std::string source = text_of(file);
  const std::size_t begin = source.find(" probe: ") + 8;
  const std::size_t bar = source.find('|', begin);
  const bool is_compiled = file.ends_with(".cpp");
  ASSERT_TRUE(!is_compiled || exits(0, shell("c++ '" + file + "' -lhiredis -o lock")));
  const std::string command = is_compiled ? " -- ./lock" : " -- /usr/bin/python3 '" + file + "'";

  std::map<std::string, std::string> wanted;
  std::string properties;
  std::istringstream words(source.substr(bar + 1, source.find('\n', bar) - bar));
  for (std::string word; words >> word;) {
    const std::string property = word.substr(0, word.find('='));
    wanted[property] = word.ends_with("=violated") ? "violated" : "not-found";
    properties += (properties.empty() ? "" : ",") + property;
  }
  ASSERT_FALSE(wanted.empty());
  for (const std::string seed : {"1", "2", "3", "4", "5"}) {
    const Outcome outcome = locklab("probe --json --seed " + seed + " --property " + properties + " " +
                                    source.substr(begin, bar - begin) + command);
    ASSERT_LE(outcome.code, 1) << outcome.out << outcome.err;
    const nlohmann::json result = nlohmann::json::parse(outcome.out);
    std::map<std::string, std::string> got;
    for (const nlohmann::json& finding : result["results"]) got[finding["property"]] = finding["verdict"];
    EXPECT_EQ(got, wanted) << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, ProbeCase,
                         ::testing::Values("alarm_watchdog.py", "cache_entry.py", "expired_event.py",
                                           "future_wait.cpp", "info_wait.py", "late_write.py",
                                           "shared_owner.py", "sold_out.py"),
                         [](const auto& it) { return it.param.substr(0, it.param.find('.')); });

}  // namespace
}  // namespace locklab::cli
