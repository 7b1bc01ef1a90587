#include "reports/text/unknown_reason.hpp"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>

#include "reports/words/obstacles.hpp"
#include "tests/reports/contains.hpp"

namespace locklab::testing {
namespace {

// The first quoted text after each `lead` in the engine's sources.
void collect_texts(const std::string& source, std::string_view lead, char quote,
                   std::set<std::string>& texts) {
  for (std::size_t at = source.find(lead); at != std::string::npos; at = source.find(lead, at + 1)) {
    const std::size_t open = source.find_first_not_of(" \n", at + lead.size());
    if (source[open] == quote) texts.insert(source.substr(open + 1, source.find(quote, open + 1) - open - 1));
  }
}

std::set<std::string> habits_in_the_engine() {
  std::set<std::string> texts;
  for (const char* folder : {LOCKLAB_SOURCE_DIR "/model", LOCKLAB_SOURCE_DIR "/sim"}) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      if (!file.is_regular_file()) continue;
      std::ifstream stream(file.path());
      const std::string source(std::istreambuf_iterator<char>(stream), {});
      collect_texts(source, ".what =", '"', texts);
      collect_texts(source, "Limit::timing,", '"', texts);
      collect_texts(source, "unrepresentable('time',", '\'', texts);
    }
  }
  return texts;
}

TEST(UnknownReason, EveryHabitThatTheEngineNamesHasItsChineseAndNoOtherHas) {
  std::set<std::string> worded;
  for (const msg::Habit& habit : msg::kHabits) worded.insert(habit.what().en);
  EXPECT_EQ(habits_in_the_engine(), worded);
}

TEST(UnknownReason, AdviceFitsTheHabit) {
  const UnknownReason counter{Limit::timing, "changes something with every try, such as a counter"};
  EXPECT_TRUE(contains(reason_clause(counter, {}).zh, "计数器"));
  EXPECT_TRUE(contains(advice_for(counter, {}).en, "let a failed try leave everything as it was"));
  EXPECT_FALSE(contains(advice_for(counter, {}).en, "tim"));
  EXPECT_TRUE(
      contains(advice_for({Limit::timing, "reads a wall clock that runs fast or slow"}, {}).en, "--drift"));
}

}  // namespace
}  // namespace locklab::testing
