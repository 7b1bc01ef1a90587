#include <fmt/format.h>

#include <algorithm>

#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/io/console.hpp"
#include "cli/io/outputs.hpp"
#include "cli/io/stale_pages.hpp"
#include "files/inputs.hpp"
#include "files/submissions.hpp"
#include "model/support/error.hpp"
#include "model/support/text.hpp"
#include "real/system/isolated.hpp"
#include "reports/grading/formats.hpp"
#include "reports/grading/words.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kGradescopeTakesOne{
    "--gradescope is for one submission, and there are {0}: name one file",
    "--gradescope 只用于一份作业，而这里有 {0} 份：请只给一个文件"};
constexpr DiagnosticId<1> kOverwritesSubmission{"{0} would overwrite a submission: choose another name",
                                                "{0} 会覆盖一份作业：请换个文件名"};
constexpr DiagnosticId<1> kWorkerLost{
    "the process that graded {0} ended early: give it more memory, and grade again",
    "给 {0} 评分的进程提前结束了：请增加内存后重新评分"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

// With a `folder`, each counterexample is written there as a page and a trace.
Sheet grade_submission(const Lab& lab, const Submission& submission, std::size_t number,
                       const std::string& folder, Language spoken) {
  if (submission.problem) return failed_sheet(lab, submission.student, plain(*submission.problem));
  const std::vector<Mark> marks = grade(lab, submission.student.file, submission.source);
  Sheet sheet = make_sheet(lab, submission.student, marks, spoken);
  if (folder.empty()) return sheet;
  link_pages(sheet, lab, number);
  for (std::size_t place = 0; place < marks.size(); ++place) {
    const Trace* run = marks[place].counterexample();
    if (run == nullptr) continue;
    const std::string page = fmt::format("{}/{}", folder, sheet.lines[place].page);
    const std::string trace = std::filesystem::path(page).replace_extension(".json");
    OutputFile(trace).write(trace_text(*run));
    OutputFile(page).write(
        lost_mark_page(sheet, lab, marks, place, {.language = spoken, .trace_file = trace}));
  }
  return sheet;
}

std::vector<Sheet> grade_class(const Lab& lab, const std::vector<Submission>& all,
                               const Arguments& arguments) {
  const Language spoken = language(arguments);
  Progress progress(all.size(), std::string(pick(spoken, "submissions", "份作业")));
  // An empty answer says that the lab has a mistake.
  const auto job = [&](std::size_t number) -> std::string {
    try {
      return sheet_bytes(grade_submission(lab, all[number], number, arguments.text("--html"), spoken));
    } catch (const HarnessMistake&) {
      return {};
    }
  };
  std::vector<Sheet> sheets;
  for (const auto& bytes :
       run_isolated(all.size(), jobs(arguments), job, [&](std::size_t done) { progress.update(done); })) {
    const Submission& submission = all[sheets.size()];
    const Student& student = submission.student;
    if (bytes && bytes->empty()) grade(lab, student.file, submission.source);  // throws it here too
    // Its worker may have died through no fault of the student's.
    if (!bytes && arguments.has("--gradescope")) throw InputError(err::kWorkerLost(student.file));
    sheets.push_back(bytes ? sheet_from(student, *bytes)
                           : failed_sheet(lab, student, msg::kMarkLost(plain(student.file))));
  }
  return sheets;
}

std::set<std::string> pages_of(const std::vector<Sheet>& sheets) {
  std::set<std::string> pages;
  for (const Sheet& sheet : sheets) {
    for (const Sheet::Line& line : sheet.lines) pages.insert(line.page);
  }
  return pages;
}

ExitCode run_grade(const Arguments& arguments) {
  const Lab lab = open_lab(arguments.text("LAB"));
  require_sound(lab);
  const std::string folder = arguments.text("--html");
  const Class students =
      class_at(arguments.texts("FILE..."), lab.name, folder, arguments.has("--gradescope"));
  const Language spoken = language(arguments);
  const auto least = arguments.number("--pass", 0, lab.points());
  if (arguments.has("--gradescope") && students.submissions.size() > 1)
    throw InputError(err::kGradescopeTakesOne(students.submissions.size()));

  std::vector<std::pair<OutputFile, std::string (*)(const Gradebook&)>> outputs;
  for (const auto& [flag, format] : {std::pair("--gradescope", &grades_for_gradescope),
                                     {"--junit", &grades_junit},
                                     {"--csv", &grades_csv}}) {
    if (!arguments.has(flag)) continue;
    refuse_to_overwrite(arguments, flag, arguments.text(flag));
    if (std::ranges::any_of(students.files, [&, name = flag](const std::string& file) {
          return same_file(file, arguments.text(name));
        }))
      throw InputError(err::kOverwritesSubmission(flag));
    outputs.emplace_back(OutputFile(arguments.text(flag)), format);
  }
  if (!folder.empty()) {
    make_folder(folder);
    outputs.emplace_back(OutputFile(folder + "/index.html"), grades_page);
    outputs.emplace_back(OutputFile(folder + "/grades.csv"), grades_csv);
  }

  const std::vector<Sheet> sheets = grade_class(lab, students.submissions, arguments);
  const Gradebook book{lab, sheets, spoken};
  print(arguments.has("--json") ? grades_json(book) : grades_text(book));
  for (const auto& [file, format] : outputs) write_and_tell(file, format(book), spoken);
  if (!folder.empty()) remove_stale_pages(folder, pages_of(sheets));
  const auto falls_short = [&](const Sheet& sheet) {
    return std::cmp_less(sheet.score(), least.value_or(0));
  };
  return std::ranges::any_of(sheets, falls_short) ? ExitCode::violation : ExitCode::ok;
}

std::string lab_names() {
  std::vector<std::string_view> names;
  for (const BuiltInLab& lab : built_in_labs()) names.push_back(lab.name);
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

Command grade_command() {
  return {
      .name = "grade",
      .summary = "Mark the locks that students wrote for a lab",
      .details = fmt::format(
          "It judges behaviour, and gives the counterexample for each mark that is lost.\nThe labs are {}.",
          lab_names()),
      .parameters = {Parameter{"LAB", "", "A lab's name, or a .json file of your own", true}.among(
                         built_in_labs(), &BuiltInLab::name),
                     {"FILE...", "", "Submissions, or folders or zips of them, as from Moodle or Canvas",
                      true},
                     jobs_flag(),
                     {"--pass", "N", "Exit 1 if a submission scores less"},
                     {"--html", "DIR", "Write a page and a CSV for the class, and each counterexample"},
                     {"--csv", "FILE", "Write a row for each submission"},
                     {"--gradescope", "FILE", "Write Gradescope's results.json"},
                     junit_flag(),
                     json_flag()},
      .examples = {"locklab new lab1.lua --lab expiry", "locklab grade expiry lab1.lua --html marks"},
      .run = run_grade,
  };
}

}  // namespace locklab::cli
