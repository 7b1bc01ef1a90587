#include "model/spec/catalogue.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "model/spec/design.hpp"
#include "tests/model/refusal.hpp"

namespace locklab {
namespace {

TEST(Catalogue, HoldsEveryFileOfTheDesignsFolder) {
  std::map<std::string, std::string> on_disk;
  for (const auto& file : std::filesystem::directory_iterator(LOCKLAB_SOURCE_DIR "/model/designs"))
    on_disk[file.path().stem()] = (std::ostringstream() << std::ifstream(file.path()).rdbuf()).str();
  std::map<std::string, std::string> built_in;
  for (const BuiltIn& design : catalogue()) built_in.emplace(design.name, design.source);
  EXPECT_EQ(built_in, on_disk);
}

TEST(Catalogue, ClimbsTheLadder) {
  std::string names;
  for (const BuiltIn& design : catalogue(Group::ladder)) names.append(design.name).append(" ");
  EXPECT_EQ(names,
            "none setnx setnx-expire getset set-nx-px token-get-del token-lua watchdog token-wait redlock "
            "fencing fencing-writes ");
}

TEST(Catalogue, EveryDesignLoadsAndSpeaksBothLanguages) {
  for (const BuiltIn& built_in : catalogue()) {
    const Design design = load_design("built-in", std::string(built_in.name), std::string(built_in.source));
    for (const Bilingual& text : {design.title, design.lesson}) {
      EXPECT_NE(text.en, "") << built_in.name;
      EXPECT_NE(text.zh, text.en) << built_in.name;
    }
  }
}

TEST(Catalogue, EveryIncidentHasItsSourceAndEveryMenderExists) {
  for (const BuiltIn& built_in : catalogue()) {
    const Design design = load_design("built-in", std::string(built_in.name), std::string(built_in.source));
    const bool is_incident = built_in.group == Group::incidents || !built_in.incident.empty();
    EXPECT_TRUE(!is_incident || design.origin.starts_with("https://")) << built_in.name;
    EXPECT_TRUE(design.mended_by.empty() || find_built_in(design.mended_by).name != built_in.name);
  }
}

TEST(Catalogue, AnIncidentsNameFindsTheDesignThatShowsIt) {
  EXPECT_EQ(find_built_in("get-then-del").name, "token-get-del");
}

TEST(Catalogue, FindsADesignInAnyCase) { EXPECT_EQ(find_built_in("SETNX").name, "setnx"); }

TEST(Catalogue, AMisspeltDesignGetsTheNearest) {
  EXPECT_EQ(refusal([] { find_built_in("redlok"); }),
            "there is no built-in design named redlok: did you mean redlock?");
}

}  // namespace
}  // namespace locklab
