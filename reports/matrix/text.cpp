#include "reports/matrix/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "model/support/error.hpp"
#include "reports/matrix/notes.hpp"
#include "reports/text/console.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

constexpr char kHoldsMark = '.';
constexpr char kNotFoundMark = '?';
constexpr char kRandomMark = '*';
constexpr int kColumnGap = 2;
constexpr int kFactLabelWidth = 8;

// The first letter of its name that no earlier property has taken.
char letter_of(Property wanted) {
  std::string taken = "-";
  for (const Property property : kProperties) {
    taken += name(property).at(name(property).find_first_not_of(taken));
    if (property == wanted) return static_cast<char>(std::toupper(taken.back()));
  }
  broken("every property has a letter");
}

char mark_of(const Finding& finding) {
  if (finding.verdict == Verdict::violated) return letter_of(finding.property);
  return finding.verdict == Verdict::holds ? kHoldsMark : kNotFoundMark;
}

std::string cell_marks(const Cell& cell) {
  std::string marks;
  for (const Finding& finding : cell.result.findings) marks += mark_of(finding);
  if (marks.find_first_not_of(kHoldsMark) == std::string::npos) marks = name(Verdict::holds);
  return cell.gave_up ? marks + kRandomMark : marks;
}

// A heading and the texts under it.
struct TableColumn {
  std::vector<std::string> texts;

  [[nodiscard]] int width() const {
    int widest = 0;
    for (const std::string& text : texts) widest = std::max(widest, columns(text));
    return widest + kColumnGap;
  }
};

void write_block(Console& console, const std::vector<TableColumn>& block) {
  for (std::size_t row = 0; row < block.front().texts.size(); ++row) {
    std::string line;
    for (const TableColumn& column : block)
      line += column.texts[row] + std::string(column.width() - columns(column.texts[row]), ' ');
    console.line(line.substr(0, line.find_last_not_of(' ') + 1));
  }
  console.line();
}

// Columns that do not fit go on in another block, beside the names again.
void write_table(Console& console, const Matrix& matrix, Language language) {
  TableColumn names{{msg::kDesignColumn().in(language)}};
  for (const MatrixPlan::Row& row : matrix.plan.rows) names.texts.push_back(printable(row.design.name));
  std::vector<TableColumn> block{names};
  int width = names.width();
  const std::vector<Column> faults = matrix.plan.columns();
  for (std::size_t place = 0; place < faults.size(); ++place) {
    TableColumn column{{std::string(column_name(faults[place]))}};
    for (std::size_t row = 0; row < matrix.plan.rows.size(); ++row)
      column.texts.push_back(cell_marks(matrix.row(row)[place]));
    if (block.size() > 1 && width + column.width() > Console::kWidth + kColumnGap) {
      write_block(console, block);
      block = {names};
      width = names.width();
    }
    width += column.width();
    block.push_back(std::move(column));
  }
  write_block(console, block);
}

void write_legend(Console& console, const Matrix& matrix) {
  const auto explain_mark = [&](char mark, const Phrase& text) {
    console.write(fmt::format("  {}  ", mark), text);
  };
  console.write(msg::kIntroduces(msg::kMarksAre()));
  for (const Property property : judged_properties(matrix.plan))
    explain_mark(letter_of(property), msg::kColon(plain(name(property)), meaning(property)));
  explain_mark(kHoldsMark, msg::kMarkHolds());
  explain_mark(kNotFoundMark, msg::kMarkNotFound());
  explain_mark(kRandomMark, msg::kMarkRandom());
}

}  // namespace

std::string matrix_text(const Matrix& matrix, Language language) {
  Console console(language);
  write_table(console, matrix, language);
  write_legend(console, matrix);
  for (const auto& [designs, facts] : matrix_bounds(matrix.plan)) {
    console.line();
    console.write(msg::kIntroduces(msg::kBoundsOf(designs)));
    for (const Fact& fact : facts)
      console.write("  " + console.padded(fact.label, kFactLabelWidth), fact.text);
  }
  if (const std::vector<Phrase> notes = random_cell_notes(matrix); !notes.empty()) {
    console.line();
    console.write(msg::kIntroduces(msg::kRandomHeading()));
    for (const Phrase& note : notes) console.write(fmt::format("  {} ", kRandomMark), note);
  }
  for (const Phrase& caveat : matrix_caveats(matrix)) {
    console.line();
    console.write(caveat);
  }
  return console.text();
}

}  // namespace locklab
