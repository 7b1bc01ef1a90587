#include "reports/grading/sheet.hpp"

#include <numeric>

#include <fmt/core.h>
#include "model/support/bytes.hpp"
#include "reports/grading/words.hpp"
#include "reports/pages/run_page.hpp"
#include "reports/story/cause.hpp"
#include "reports/text/terminal.hpp"

namespace locklab {
namespace {

Sheet::Line line_for(const Mark& mark, const std::string& file, Language language) {
  Sheet::Line line{mark.outcome};
  if (mark.outcome == Mark::Outcome::unrefuted) line.reason = msg::kMarkUnrefuted();
  if (mark.outcome == Mark::Outcome::unreached) line.reason = msg::kMarkUnreached();
  if (mark.outcome == Mark::Outcome::too_slow) line.reason = msg::kMarkTooSlow(plain(file));
  if (mark.outcome == Mark::Outcome::skipped) line.reason = msg::kMarkSkipped();
  if (mark.outcome == Mark::Outcome::mistaken) line.reason = plain(mark.mistake);
  if (mark.steps_to_mistake) line.story = story_text(*mark.steps_to_mistake, language);
  const Finding* finding = mark.result ? first_violation(*mark.result) : nullptr;
  if (finding != nullptr && finding->counterexample) {
    line.reason = cause(*finding->counterexample);
    line.property = name(finding->property);
    line.story = story_text(*finding->counterexample, language);
  }
  return line;
}

}  // namespace

int Sheet::score() const {
  return std::transform_reduce(lines.begin(), lines.end(), 0, std::plus(), std::mem_fn(&Line::score));
}

Sheet make_sheet(const Lab& lab, const std::string& file, const std::vector<Mark>& marks, Language language) {
  Sheet sheet{file};
  for (const Mark& mark : marks) {
    const int points = lab.checks.at(sheet.lines.size()).points;
    sheet.lines.emplace_back(line_for(mark, file, language)).score = mark.earned() ? points : 0;
  }
  return sheet;
}

std::map<std::string, std::string> add_pages(Sheet& sheet, const Lab& lab, const std::vector<Mark>& marks,
                                             const std::string& folder, std::size_t number,
                                             Language language) {
  std::map<std::string, std::string> files;
  for (std::size_t place = 0; place < marks.size(); ++place) {
    const std::optional<Result>& result = marks[place].result;
    const Finding* finding = result ? first_violation(*result) : nullptr;
    if (finding == nullptr || !finding->counterexample) continue;
    const std::string name = fmt::format("{}-{}", number + 1, lab.checks[place].id);
    const std::string trace = fmt::format("{}/{}.json", folder, name);
    files[trace] = trace_text(*finding->counterexample);
    files[fmt::format("{}/{}.html", folder, name)] =
        run_page(*finding->counterexample, *result, {.language = language, .trace_file = trace});
    sheet.lines[place].page = name + ".html";
  }
  return files;
}

Sheet failed_sheet(const Lab& lab, const std::string& file, const Phrase& reason) {
  Sheet sheet{file, {{.outcome = Mark::Outcome::mistaken, .reason = reason}}};
  sheet.lines.resize(lab.checks.size(), {.outcome = Mark::Outcome::skipped, .reason = msg::kMarkSkipped()});
  return sheet;
}

std::string sheet_bytes(const Sheet& sheet) {
  std::string bytes;
  for (const Sheet::Line& line : sheet.lines) {
    put_number(bytes, static_cast<int>(line.outcome));
    put_number(bytes, line.score);
    for (const std::string* text :
         {&line.reason.en, &line.reason.zh, &line.property, &line.story, &line.page})
      put_text(bytes, *text);
  }
  return bytes;
}

Sheet sheet_from(std::string file, std::string_view bytes) {
  Sheet sheet{std::move(file)};
  while (!bytes.empty()) {
    Sheet::Line& line = sheet.lines.emplace_back();
    line.outcome = static_cast<Mark::Outcome>(take_number(bytes));
    line.score = static_cast<int>(take_number(bytes));
    for (std::string* text : {&line.reason.en, &line.reason.zh, &line.property, &line.story, &line.page})
      *text = take_text(bytes);
  }
  return sheet;
}

}  // namespace locklab
