#include "reports/data/junit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/support/text.hpp"
#include "reports/cause/cause.hpp"
#include "reports/text/summary.hpp"
#include "reports/text/terminal.hpp"
#include "reports/words/characters.hpp"

namespace locklab {
namespace {

// XML forbids control characters, U+FFFE and U+FFFF even as references.
std::string xml_text(std::string_view bytes) {
  std::string text;
  for (const std::string_view line : split(bytes, '\n')) {
    const std::string shown = printable(line);
    for (std::string_view rest = shown; !rest.empty();) {
      const auto [point, size] = first_character(rest);
      if (point == '<' || point == '>' || point == '&' || point == '"') {
        text += fmt::format("&#{};", static_cast<int>(point));
      } else {
        text += point == 0xFFFE || point == 0xFFFF ? "\uFFFD" : rest.substr(0, size);
      }
      rest.remove_prefix(size);
    }
    text += '\n';
  }
  text.pop_back();
  return text;
}

std::string case_xml(const JunitCase& one, const std::string& suite) {
  constexpr std::array kElements{"system-out", "failure", "error", "skipped"};
  const char* element = kElements.at(static_cast<std::size_t>(one.outcome));
  const bool passed = one.outcome == JunitCase::Outcome::passed;
  return fmt::format("    <testcase classname=\"{0}\" name=\"{1}\"><{2}{3}>{4}</{2}></testcase>\n",
                     xml_text(suite), xml_text(one.name), element,
                     passed ? "" : fmt::format(" message=\"{}\"", xml_text(one.message)),
                     xml_text(passed ? one.message : one.details));
}

}  // namespace

std::string junit_xml(const std::vector<JunitSuite>& suites) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  for (const auto& [name, cases] : suites) {
    using enum JunitCase::Outcome;
    const auto count = [&all = cases](JunitCase::Outcome outcome) {
      return std::ranges::count(all, outcome, &JunitCase::outcome);
    };
    xml +=
        fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
                    xml_text(name), cases.size(), count(failure), count(error), count(skipped));
    for (const JunitCase& one : cases) xml += case_xml(one, name);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

JunitSuite junit_suite(const Result& result, Language language) {
  JunitSuite suite{result.design.name};
  for (const Finding& finding : result.findings) {
    JunitCase& one = suite.cases.emplace_back(JunitCase{std::string(name(finding.property))});
    if (finding.counterexample) {
      one.outcome = JunitCase::Outcome::failure;
      one.message = unmarked(cause_of(*finding.counterexample).sentence, language);
      one.details = story_text(*finding.counterexample, language);
    } else {
      if (finding.verdict == Verdict::unknown) one.outcome = JunitCase::Outcome::error;
      one.message =
          fmt::format("{}: {}", name(finding.verdict), unmarked(evidence(finding, result), language));
    }
  }
  return suite;
}

}  // namespace locklab
