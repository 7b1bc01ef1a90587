#include "reports/grading/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/support/text.hpp"
#include "reports/data/junit.hpp"
#include "reports/data/result_json.hpp"
#include "reports/grading/words.hpp"
#include "reports/web/markup.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

using Json = nlohmann::ordered_json;

std::string_view outcome_name(Mark::Outcome outcome) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"passed", "unrefuted", "violated", "unreached", "mistaken", "too-slow", "skipped"});
  return kNames.at(static_cast<std::size_t>(outcome));
}

Phrase heading_of(const Lab& lab) { return msg::kLabHeading(plain(lab.name), plain(lab.title)); }

std::string check_name(const Gradebook& book, std::size_t place) {
  return unmarked(plain(book.lab.checks[place].name), book.language);
}

// The place of the first check that was not earned.
std::size_t first_loss(const Sheet& sheet) {
  return std::ranges::find_if_not(sheet.lines, &Sheet::Line::is_earned) - sheet.lines.begin();
}

Phrase class_summary(const Gradebook& book) {
  std::vector<int> scores;
  for (const Sheet& sheet : book.sheets) scores.push_back(sheet.score());
  std::ranges::sort(scores);
  const double median = (scores[scores.size() / 2] + scores[(scores.size() - 1) / 2]) / 2.0;
  const Phrase summary = msg::kClassSummary(
      scores.size(), static_cast<std::uint64_t>(std::ranges::count(scores, book.lab.points())),
      plain(fmt::format("{}", median)));
  const auto unproved =
      std::ranges::count_if(book.sheets, [](const Sheet& it) { return it.provisional() > 0; });
  return unproved == 0 ? summary : msg::kNextSentence(summary, msg::kSomeProvisional(unproved));
}

std::string_view sign_of(const Sheet::Line& line) {
  if (line.outcome == Mark::Outcome::skipped) return "–";
  if (line.is_provisional()) return "?";
  return line.is_earned() ? "✓" : "✗";
}

std::string with_provisional(const Gradebook& book, const Sheet& sheet, const Phrase& text) {
  return unmarked(sheet.provisional() > 0 ? msg::kOfWhichProvisional(text, sheet.provisional()) : text,
                  book.language);
}

// The reason and the next steps, each on a line after `margin`.
std::string remarks_of(const Gradebook& book, const Sheet::Line& line, std::string_view margin) {
  std::vector<Phrase> remarks = line.next_steps();
  if (!line.reason.empty()) remarks.insert(remarks.begin(), line.reason);
  std::string text;
  for (const Phrase& remark : remarks) text += fmt::format("{}{}\n", margin, unmarked(remark, book.language));
  return text;
}

std::string sheet_text(const Gradebook& book, const Sheet& sheet) {
  std::string text;
  for (std::size_t place = 0; const Sheet::Line& line : sheet.lines) {
    text += fmt::format("  {} {:3} / {:<3} {}\n", sign_of(line), line.score, book.lab.checks[place].points,
                        check_name(book, place));
    text += remarks_of(book, line, std::string(14, ' '));
    if (!line.story.empty()) text += fmt::format("\n{}\n", line.story);
    ++place;
  }
  const Phrase total = plain(fmt::format("{} / {}", sheet.score(), book.lab.points()));
  return text + fmt::format("\n{}: {}\n", unmarked(sheet.student.label(), book.language),
                            with_provisional(book, sheet, total));
}

Json checks_json(const Gradebook& book, const Sheet& sheet) {
  Json checks = Json::array();
  for (const Sheet::Line& line : sheet.lines) {
    const std::size_t place = checks.size();
    Json& check = checks.emplace_back(Json{{"id", book.lab.checks[place].id},
                                           {"name", check_name(book, place)},
                                           {"score", line.score},
                                           {"max_score", book.lab.checks[place].points},
                                           {"outcome", outcome_name(line.outcome)}});
    check["provisional"] = line.is_provisional() ? line.score : 0;
    if (line.source_line > 0) check["line"] = line.source_line;
    if (!line.hint.empty()) check["hint"] = unmarked(line.hint, book.language);
    if (!line.reason.empty()) check["reason"] = unmarked(line.reason, book.language);
    if (!line.property.empty()) check["property"] = line.property;
    if (!line.story.empty()) check["counterexample"] = line.story;
  }
  return checks;
}

// A spreadsheet would take text that begins with one of these for a formula.
std::string csv_field(std::string_view bytes) {
  const std::string text = printable(bytes);
  const std::size_t first = text.find_first_not_of(' ');
  std::string field = first != std::string::npos && text.find_first_of("=+-@") == first ? "\"'" : "\"";
  for (const char byte : text) field.append(byte == '"' ? 2 : 1, byte);
  return field + '"';
}

std::string cell_html(const Sheet::Line& line) {
  if (line.outcome == Mark::Outcome::skipped) return R"(<td data-key="-1">–</td>)";
  const std::string mark = fmt::format("{} <span>{}</span>", sign_of(line), line.score);
  const char* style = line.is_earned() ? "earned" : "lost";
  return fmt::format(
      R"(<td class="{}" data-key="{}">{}</td>)", line.is_provisional() ? "provisional" : style,
      int{line.is_earned()} + int{line.outcome == Mark::Outcome::passed},
      line.page.empty() ? mark : fmt::format(R"(<a href="{}">{}</a>)", url_of_file(line.page), mark));
}

// Under the marks stands the reason for the first loss, and any other that has no page to tell it.
std::string sheet_html(const Sheet& sheet) {
  std::string cells;
  std::string reasons;
  for (std::size_t place = 0; const Sheet::Line& line : sheet.lines) {
    cells += cell_html(line);
    const bool untold = line.page.empty() && !line.is_earned() && line.outcome != Mark::Outcome::skipped;
    if (untold || place == first_loss(sheet))
      reasons += fmt::format(R"(<li value="{}">{}</li>)", place + 1, html(line.reason));
    ++place;
  }
  if (!reasons.empty())
    reasons = fmt::format(R"(<tr class="why"><td colspan="{}"><ol>{}</ol></td></tr>)", sheet.lines.size() + 2,
                          reasons);
  const std::string unproved =
      sheet.provisional() > 0 ? fmt::format(" <small>? {}</small>", sheet.provisional()) : "";
  return fmt::format(
      R"(<tbody><tr><th scope="row">{0}</th><td class="score" data-key="{1}"><b>{1}</b>{2}</td>{3}</tr>{4}</tbody>)"
      "\n",
      html(sheet.student.label()), sheet.score(), unproved, cells, reasons);
}

}  // namespace

std::string grades_text(const Gradebook& book) {
  std::string text = unmarked(heading_of(book.lab), book.language) + "\n\n";
  if (book.sheets.size() == 1) return text + sheet_text(book, book.sheets.front());
  for (const Sheet& sheet : book.sheets) {
    text += fmt::format("  {:3} / {}  {}\n", sheet.score(), book.lab.points(),
                        with_provisional(book, sheet, sheet.student.label()));
    if (const std::size_t lost = first_loss(sheet); lost < sheet.lines.size())
      text += fmt::format("{:13}{}\n", "", unmarked(sheet.lines[lost].reason, book.language));
  }
  return fmt::format("{}\n{}\n", text, unmarked(class_summary(book), book.language));
}

std::string grades_json(const Gradebook& book) {
  Json submissions = Json::array();
  int total = 0;
  int provisional = 0;
  for (const Sheet& sheet : book.sheets) {
    total += sheet.score();
    provisional += sheet.provisional();
    submissions.push_back({{"file", as_utf8(sheet.student.file)},
                           {"score", sheet.score()},
                           {"max_score", book.lab.points()},
                           {"provisional", sheet.provisional()},
                           {"checks", checks_json(book, sheet)}});
    if (!sheet.student.id.empty())
      submissions.back().update({{"name", sheet.student.name}, {"id", sheet.student.id}});
  }
  return json_text({{"format", 1},
                    {"lab", as_utf8(book.lab.name)},
                    {"score", total},
                    {"max_score", book.lab.points() * book.sheets.size()},
                    {"provisional", provisional},
                    {"submissions", submissions}});
}

std::string grades_for_gradescope(const Gradebook& book) {
  const Sheet& sheet = book.sheets.front();
  Json tests = Json::array();
  for (const Sheet::Line& line : sheet.lines) {
    const std::size_t place = tests.size();
    const Phrase name = plain(book.lab.checks[place].name);
    tests.push_back(
        {{"name", unmarked(line.is_provisional() ? msg::kProvisionalCheck(name) : name, book.language)},
         {"score", line.score},
         {"max_score", book.lab.checks[place].points},
         {"status", line.is_earned() ? "passed" : "failed"},
         {"output", remarks_of(book, line, "") + (line.story.empty() ? "" : "\n" + line.story)},
         {"output_format", "text"},
         {"visibility", "visible"}});
  }
  const Phrase total = plain(fmt::format("{} / {}", sheet.score(), book.lab.points()));
  return json_text({{"score", sheet.score()},
                    {"output", with_provisional(book, sheet, total)},
                    {"output_format", "text"},
                    {"extra_data", {{"provisional", sheet.provisional()}}},
                    {"tests", tests}});
}

std::string grades_junit(const Gradebook& book) {
  std::vector<JunitSuite> suites;
  for (const Sheet& sheet : book.sheets) {
    std::vector<JunitCase>& cases = suites.emplace_back(JunitSuite{sheet.student.file}).cases;
    for (const Sheet::Line& line : sheet.lines) {
      auto outcome = line.is_earned() ? JunitCase::Outcome::passed : JunitCase::Outcome::failure;
      if (line.outcome == Mark::Outcome::skipped) outcome = JunitCase::Outcome::skipped;
      cases.push_back(
          {book.lab.checks[cases.size()].id, outcome, unmarked(line.reason, book.language), line.story});
    }
  }
  return junit_xml(suites);
}

// Excel reads UTF-8 only after a byte-order mark.
std::string grades_csv(const Gradebook& book) {
  std::string csv =
      "\xEF\xBB\xBF"
      "file,score,max_score";
  for (const LabCheck& check : book.lab.checks) csv += ',' + csv_field(check.id);
  csv += ",first_loss,provisional,name,id\r\n";
  for (const Sheet& sheet : book.sheets) {
    csv += fmt::format("{},{},{}", csv_field(sheet.student.file), sheet.score(), book.lab.points());
    for (const Sheet::Line& line : sheet.lines) csv += fmt::format(",{}", line.score);
    const std::size_t lost = first_loss(sheet);
    csv += fmt::format(
        ",{},{},{},{}\r\n",
        csv_field(lost < sheet.lines.size() ? unmarked(sheet.lines[lost].reason, book.language) : ""),
        sheet.provisional(), csv_field(sheet.student.name), csv_field(sheet.student.id));
  }
  return csv;
}

std::string grades_page(const Gradebook& book) {
  std::string checks;
  std::string heads;
  for (std::size_t place = 0; place < book.lab.checks.size(); ++place) {
    const LabCheck& check = book.lab.checks[place];
    const auto passed =
        std::ranges::count_if(book.sheets, [&](const Sheet& it) { return it.lines[place].is_earned(); });
    checks += fmt::format(
        R"(<tr><th scope="row">{0}. {1}</th><td>{2}</td><td class="share" style="--share: {3}%">{4} / {5}</td></tr>)",
        place + 1, html(plain(check.name)), check.points, 100 * passed / std::ssize(book.sheets), passed,
        book.sheets.size());
    heads += fmt::format(R"(<th scope="col"><button type="button">{}</button></th>)", place + 1);
  }
  std::string rows;
  for (const Sheet& sheet : book.sheets) rows += sheet_html(sheet);
  const std::string body = fill_template("grades.html", {{"heading", html(heading_of(book.lab))},
                                                         {"summary", html(class_summary(book))},
                                                         {"submission", html(msg::kSubmissionColumn())},
                                                         {"score", html(msg::kScoreColumn())},
                                                         {"heads", heads},
                                                         {"passed", html(msg::kPassedColumn())},
                                                         {"check", html(msg::kCheckColumn())},
                                                         {"points", html(msg::kPointsColumn())},
                                                         {"checks", checks},
                                                         {"proved", html(msg::kSignProved())},
                                                         {"provisional", html(msg::kSignProvisional())},
                                                         {"lost", html(msg::kSignLost())},
                                                         {"skipped", html(msg::kSignSkipped())},
                                                         {"sort_help", html(msg::kSortHelp())},
                                                         {"rows", rows}});
  return page_html({heading_of(book.lab), body, {"grades.css"}, {"grades.js"}}, book.language);
}

}  // namespace locklab
