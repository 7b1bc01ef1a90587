#include "model/spec/faults.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "model/spec/vocabulary.hpp"
#include "tests/model/refusal.hpp"

namespace locklab {
namespace {

std::string manual_table(Language language) {
  std::string table;
  for (const FaultInfo& fault : kFaultTable) {
    table += fmt::format("| `{}` | {} |", fault.name, fault.effect.in(language));
    for (const Driver driver : {Driver::real_replay, Driver::script, Driver::probe, Driver::stress})
      table += fault.drivers.has(driver) ? " ✓ |" : " |";
    table += '\n';
  }
  return table;
}

TEST(FaultTable, IsInTheManualInBothLanguages) {
  const std::string manual =
      (std::ostringstream() << std::ifstream(LOCKLAB_SOURCE_DIR "/docs/faults.md").rdbuf()).str();
  for (const Language language : {Language::en, Language::zh}) {
    const std::string rows = manual_table(language);
    EXPECT_NE(manual.find("|---|\n" + rows + '\n'), std::string::npos) << "docs/faults.md needs these rows:\n"
                                                                       << rows;
  }
}

TEST(FaultTable, ADriverRefusesWhatItLacksAndOffersWhatItHas) {
  EXPECT_EQ(refusal([] { require_faults(Driver::probe, faults_of(Driver::probe)); }), "(accepted)");
  EXPECT_THAT(refusal([] { require_faults(Driver::probe, {Fault::crash, Fault::eviction}); }),
              ::testing::StartsWith("a probe cannot inject eviction: choose from crash, pause"));
}

}  // namespace
}  // namespace locklab
