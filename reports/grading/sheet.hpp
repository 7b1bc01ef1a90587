// A submission's marks in words. It is plain data, so that it can come back from another process.
#pragma once
#include <string>
#include <vector>

#include "reports/text/options.hpp"
#include "reports/words/phrase.hpp"
#include "sim/studies/grade.hpp"

namespace locklab {

struct Student {
  std::string file;  // or folder, if no file of theirs can be graded
  std::string name;  // these two are empty unless an export gives them
  std::string id;

  // "Ann Li (1234)", or else the file.
  [[nodiscard]] Phrase label() const;
};

struct Sheet {
  struct Line {
    Mark::Outcome outcome{};
    int score = 0;
    Phrase reason;
    std::string property;  // that was violated
    std::string story;     // the counterexample, or the steps that led to a mistake
    std::string page;      // its file, beside the class's page
    int source_line = 0;   // where the run went wrong
    std::string source;    // that line
    Phrase hint;

    [[nodiscard]] bool is_earned() const { return Mark{outcome}.earned(); }
    [[nodiscard]] bool is_provisional() const { return outcome == Mark::Outcome::unrefuted; }
    // Where to look, and what to try.
    [[nodiscard]] std::vector<Phrase> next_steps() const;
  };

  Student student;
  std::vector<Line> lines;  // one for each of the lab's checks

  [[nodiscard]] int score() const;
  // The part of the score that has no proof.
  [[nodiscard]] int provisional() const;
};

Sheet make_sheet(const Lab& lab, const Student& student, const std::vector<Mark>& marks, Language language);
// Names a page for each counterexample of submission `number`.
void link_pages(Sheet& sheet, const Lab& lab, std::size_t number);
// That page, for the check at `place`.
std::string lost_mark_page(const Sheet& sheet, const Lab& lab, const std::vector<Mark>& marks,
                           std::size_t place, const ReportOptions& options);

// For a submission that could not be graded at all.
Sheet failed_sheet(const Lab& lab, const Student& student, const Phrase& reason);

std::string sheet_bytes(const Sheet& sheet);
Sheet sheet_from(Student student, std::string_view bytes);

}  // namespace locklab
