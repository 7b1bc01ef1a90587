#include "tests/support/cases.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "model/support/text.hpp"

namespace locklab::testing {
namespace {

constexpr const char* kCases = LOCKLAB_SOURCE_DIR "/tests/sim/cases";

}  // namespace

std::vector<std::string> case_names() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(kCases)) names.push_back(file.path().stem());
  std::ranges::sort(names);
  return names;
}

std::string case_label(const ::testing::TestParamInfo<std::string>& name) {
  std::string label = name.param;
  std::ranges::replace(label, '-', '_');
  return label;
}

std::string case_source(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(std::filesystem::path(kCases) / (name + ".lua")).rdbuf();
  return text.str();
}

std::vector<Expectation> expectations_in(const std::string& source) {
  constexpr std::string_view kMark = "-- expect:";
  std::vector<Expectation> all;
  for (const std::string_view line : split(source, '\n')) {
    if (!line.starts_with(kMark)) continue;
    std::istringstream words{std::string(line.substr(kMark.size()))};
    Settings flags;
    for (std::string flag; words >> flag && flag != "|";) words >> flags[flag.substr(2)];
    for (std::string result; words >> result;) {
      flags["property"] = result.substr(0, result.find('='));
      all.push_back({flags, result.substr(result.find('=') + 1)});
    }
  }
  return all;
}

}  // namespace locklab::testing
