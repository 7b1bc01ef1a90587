#include "reports/grading/sheet.hpp"

#include <numeric>

#include <fmt/core.h>
#include "model/support/bytes.hpp"
#include "reports/cause/cause.hpp"
#include "reports/grading/words.hpp"
#include "reports/pages/run_page.hpp"
#include "reports/text/terminal.hpp"
#include "reports/web/markup.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

void add_cause(Sheet::Line& line, const Trace& run) {
  constexpr int kSourceRoom = 120;
  const std::vector<std::string_view> source = lines_of(run.design.source);
  const Cause cause = cause_of(run);
  line.reason = cause.sentence;
  line.source_line = cause.line;
  if (line.source_line > 0 && std::cmp_less_equal(line.source_line, source.size()))
    line.source = shortened(one_line(as_utf8(source[line.source_line - 1])), kSourceRoom);
}

std::string preface_of(const Sheet& sheet, const Lab& lab, std::size_t place) {
  std::string steps;
  for (const Phrase& step : sheet.lines[place].next_steps()) steps += "<p>" + html(step) + "</p>";
  return fill_template(
      "lost-mark.html",
      {{"back", html(msg::kBackToClass())},
       {"student", html(sheet.student.label())},
       {"lab", html(msg::kLabHeading(plain(lab.name), plain(lab.title)))},
       {"check", html(msg::kLostCheck(plain(lab.checks[place].name), lab.checks[place].points))},
       {"steps", steps}});
}

Sheet::Line line_for(const Mark& mark, const std::string& file, Language language) {
  Sheet::Line line{mark.outcome};
  if (mark.outcome == Mark::Outcome::unrefuted) line.reason = msg::kMarkUnrefuted();
  if (mark.outcome == Mark::Outcome::unreached) line.reason = msg::kMarkUnreached();
  if (mark.outcome == Mark::Outcome::too_slow) line.reason = msg::kMarkTooSlow(plain(file));
  if (mark.outcome == Mark::Outcome::skipped) line.reason = msg::kMarkSkipped();
  if (mark.outcome == Mark::Outcome::mistaken) line.reason = plain(mark.mistake);
  if (mark.steps_to_mistake) line.story = story_text(*mark.steps_to_mistake, language);
  if (const Trace* run = mark.counterexample()) {
    line.property = name(first_violation(*mark.result)->property);
    line.story = story_text(*run, language);
    add_cause(line, *run);
  }
  return line;
}

}  // namespace

Phrase Student::label() const {
  if (id.empty()) return plain(file);
  return name.empty() ? plain(id) : msg::kAside(plain(name), plain(id));
}

std::vector<Phrase> Sheet::Line::next_steps() const {
  std::vector<Phrase> steps;
  if (source_line > 0) steps.push_back(msg::kLookAtLine(plain(std::to_string(source_line)), code(source)));
  if (!hint.empty()) steps.push_back(msg::kLabsHint(hint));
  return steps;
}

int Sheet::score() const {
  return std::transform_reduce(lines.begin(), lines.end(), 0, std::plus(), std::mem_fn(&Line::score));
}

int Sheet::provisional() const {
  return std::transform_reduce(lines.begin(), lines.end(), 0, std::plus(),
                               [](const Line& it) { return it.is_provisional() ? it.score : 0; });
}

Sheet make_sheet(const Lab& lab, const Student& student, const std::vector<Mark>& marks, Language language) {
  Sheet sheet{student};
  for (const Mark& mark : marks) {
    const LabCheck& check = lab.checks.at(sheet.lines.size());
    Sheet::Line& line = sheet.lines.emplace_back(line_for(mark, student.file, language));
    line.score = mark.earned() ? check.points : 0;
    if (mark.outcome == Mark::Outcome::violated || mark.outcome == Mark::Outcome::unreached)
      line.hint = plain(check.hint);
  }
  return sheet;
}

void link_pages(Sheet& sheet, const Lab& lab, std::size_t number) {
  for (std::size_t place = 0; Sheet::Line & line : sheet.lines) {
    if (!line.property.empty()) line.page = fmt::format("{}-{}.html", number + 1, lab.checks[place].id);
    ++place;
  }
}

std::string lost_mark_page(const Sheet& sheet, const Lab& lab, const std::vector<Mark>& marks,
                           std::size_t place, const ReportOptions& options) {
  const Mark& mark = marks.at(place);
  return run_page(*mark.counterexample(), *mark.result, options, {}, preface_of(sheet, lab, place));
}

Sheet failed_sheet(const Lab& lab, const Student& student, const Phrase& reason) {
  Sheet sheet{student, {{.outcome = Mark::Outcome::mistaken, .reason = reason}}};
  sheet.lines.resize(lab.checks.size(), {.outcome = Mark::Outcome::skipped, .reason = msg::kMarkSkipped()});
  return sheet;
}

std::string sheet_bytes(const Sheet& sheet) {
  std::string bytes;
  for (const Sheet::Line& line : sheet.lines) {
    put_number(bytes, static_cast<int>(line.outcome));
    put_number(bytes, line.score);
    put_number(bytes, line.source_line);
    for (const std::string* text : {&line.reason.en, &line.reason.zh, &line.property, &line.story, &line.page,
                                    &line.source, &line.hint.en, &line.hint.zh})
      put_text(bytes, *text);
  }
  return bytes;
}

Sheet sheet_from(Student student, std::string_view bytes) {
  Sheet sheet{std::move(student)};
  while (!bytes.empty()) {
    Sheet::Line& line = sheet.lines.emplace_back();
    line.outcome = static_cast<Mark::Outcome>(take_number(bytes));
    line.score = static_cast<int>(take_number(bytes));
    line.source_line = static_cast<int>(take_number(bytes));
    for (std::string* text : {&line.reason.en, &line.reason.zh, &line.property, &line.story, &line.page,
                              &line.source, &line.hint.en, &line.hint.zh})
      *text = take_text(bytes);
  }
  return sheet;
}

}  // namespace locklab
