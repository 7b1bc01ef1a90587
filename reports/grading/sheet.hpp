// A submission's marks in words. It is plain data, so that it can come back from another process.
#pragma once
#include <string>
#include <vector>

#include "reports/words/phrase.hpp"
#include "sim/studies/grade.hpp"

namespace locklab {

struct Sheet {
  struct Line {
    Mark::Outcome outcome{};
    int score = 0;
    Phrase reason;
    std::string property;  // that was violated
    std::string story;     // the counterexample, or the steps that led to a mistake
    std::string page;      // its file, beside the class's page
  };

  std::string file;
  std::vector<Line> lines;  // one for each of the lab's checks

  [[nodiscard]] int score() const;
};

Sheet make_sheet(const Lab& lab, const std::string& file, const std::vector<Mark>& marks, Language language);
// Links the sheet of submission `number` to a page and a trace of each counterexample, and gives those by
// their paths.
std::map<std::string, std::string> add_pages(Sheet& sheet, const Lab& lab, const std::vector<Mark>& marks,
                                             const std::string& folder, std::size_t number,
                                             Language language);

// For a submission that could not be graded at all.
Sheet failed_sheet(const Lab& lab, const std::string& file, const Phrase& reason);

std::string sheet_bytes(const Sheet& sheet);
Sheet sheet_from(std::string file, std::string_view bytes);

}  // namespace locklab
