// Labs and their marks. A class is graded one submission a request, so that several workers can share it.
#include <algorithm>

#include "files/inputs.hpp"
#include "files/submissions.hpp"
#include "playground/engine/commands.hpp"
#include "reports/grading/formats.hpp"
#include "reports/grading/words.hpp"

namespace locklab::playground {
namespace {

// What need not be UTF-8 goes to the page and back as a list of numbers.
Json as_numbers(std::string_view bytes) { return std::vector<std::uint8_t>(bytes.begin(), bytes.end()); }
std::string from_numbers(const std::vector<std::uint8_t>& numbers) {
  return {numbers.begin(), numbers.end()};
}

constexpr const char* kBlankLock =
    "function acquire(lock)\n  return true\nend\n\nfunction release(lock)\nend\n";

// Those of the check that is worth most. Its invariant is the harness's, which a student's own search lacks.
Settings settings_to_try(const Lab& lab) {
  const Scenario& scenario = std::ranges::max_element(lab.checks, {}, &LabCheck::points)->scenario;
  Settings settings = settings_for(scenario);
  if (scenario.properties.has(Property::invariant)) settings.erase("property");
  return settings;
}

Student student_in(const Json& submission) {
  return {submission.at("file"), submission.value("name", ""), submission.value("id", "")};
}

Json line_json(const Sheet::Line& line, const Mark& mark, const std::string& file) {
  Json shown{{"score", line.score},
             {"is_earned", line.is_earned()},
             {"is_provisional", line.is_provisional()},
             {"is_skipped", line.outcome == Mark::Outcome::skipped},
             {"reason", words(line.reason)},
             {"mistake_line", line_named_by(mark.mistake, file)},
             {"next_steps", Json::array()}};
  for (const Phrase& step : line.next_steps()) shown["next_steps"].push_back(words(step));
  if (mark.steps_to_mistake) shown["steps"] = steps_json(*mark.steps_to_mistake);
  return shown;
}

}  // namespace

Json answer_lab(const Json& request) {
  const Lab lab = open_lab(request.at("lab"));
  require_sound(lab);
  Json answer{{"name", lab.name},
              {"title", words(plain(lab.title))},
              {"handout", {{"en", lab.handout.en}, {"zh", lab.handout.zh}}},
              {"starter", lab.starter.empty() ? kBlankLock : starter_of(lab)},
              {"settings", settings_to_try(lab)},
              {"points", lab.points()}};
  for (const LabCheck& check : lab.checks)
    answer["checks"].push_back({{"name", words(plain(check.name))}, {"points", check.points}});
  return answer;
}

Json answer_class(const Json& request) {
  const Lab lab = open_lab(request.at("lab"));
  Json submissions = Json::array();
  for (const auto& [student, source, problem] :
       class_at(request.at("paths"), lab.name, "", false).submissions) {
    Json& entry = submissions.emplace_back(Json{
        {"file", student.file}, {"name", student.name}, {"id", student.id}, {"source", as_numbers(source)}});
    if (problem) entry["sheet"] = as_numbers(sheet_bytes(failed_sheet(lab, student, plain(*problem))));
  }
  return {{"submissions", submissions}};
}

Json answer_grade(const Json& request) {
  const Lab lab = open_lab(request.at("lab"));
  const Json& submission = request.at("submission");
  const Student student = student_in(submission);
  const std::vector<Mark> marks = grade(lab, student.file, from_numbers(submission.at("source")));
  const Sheet sheet = make_sheet(lab, student, marks, language_of(request));
  Json answer{{"score", sheet.score()},
              {"provisional", sheet.provisional()},
              {"sheet", as_numbers(sheet_bytes(sheet))}};
  for (std::size_t place = 0; place < marks.size(); ++place) {
    Json& line = answer["lines"].emplace_back(line_json(sheet.lines[place], marks[place], student.file));
    const Trace* run = marks[place].counterexample();
    if (run == nullptr || !request.value("pages", false)) continue;
    line["trace"] = trace_text(*run);
    line["page"] = lost_mark_page(sheet, lab, marks, place,
                                  {.language = language_of(request), .trace_file = kTraceName});
  }
  return answer;
}

// A submission with no sheet is one whose worker was lost.
Json answer_gradebook(const Json& request) {
  const Lab lab = open_lab(request.at("lab"));
  std::vector<Sheet> sheets;
  Json links = Json::object();
  for (const Json& submission : request.at("submissions")) {
    const Student student = student_in(submission);
    const std::size_t number = sheets.size();
    Sheet& sheet = sheets.emplace_back(submission.contains("sheet")
                                           ? sheet_from(student, from_numbers(submission.at("sheet")))
                                           : failed_sheet(lab, student, msg::kMarkLost(plain(student.file))));
    link_pages(sheet, lab, number);
    for (std::size_t place = 0; place < sheet.lines.size(); ++place) {
      if (!sheet.lines[place].page.empty()) links[sheet.lines[place].page] = {number, place};
    }
  }
  const Gradebook book{lab, sheets, language_of(request)};
  return {{"result", Json::parse(grades_json(book))},
          {"page", grades_page(book)},
          {"csv", grades_csv(book)},
          {"links", links}};
}

}  // namespace locklab::playground
