// Where the result of a search or a replay goes: standard output, and the files of --trace, --html, --svg,
// --dot and --junit.
#pragma once
#include <optional>

#include "cli/parsing/command.hpp"
#include "files/files.hpp"
#include "real/replay/mismatch.hpp"
#include "reports/text/options.hpp"
#include "sim/run/replay.hpp"
#include "sim/studies/margin.hpp"

namespace locklab::cli {

class Outputs {
 public:
  // Construct it before the work. It refuses a file that cannot be written, or that the command also reads.
  explicit Outputs(const Arguments& arguments);

  // Saves `run`, or says that there is none to save.
  void save(const Trace* run, const Result& result) const;
  // Saves the first counterexample of a search, and its graph.
  void save(const Result& result) const;
  // Saves the first counterexample of `shown`, and a page that has a chart of the margin too.
  void save(const Margin& margin, const Result& shown) const;
  // The result as text, or as JSON.
  void show(const Result& result) const;
  // `attempt` has no findings: a model that a server contradicts gives no verdict.
  [[nodiscard]] ExitCode show_mismatch(const Mismatch& mismatch, Result attempt) const;

  [[nodiscard]] bool json() const { return json_; }

  ReportOptions options;

 private:
  bool json_;
  std::optional<OutputFile> trace_;
  std::optional<OutputFile> page_;
  std::optional<OutputFile> picture_;
  std::optional<OutputFile> graph_;
  std::optional<OutputFile> junit_;
};

// The file that `flag` names, if it is given. It is refused as those of Outputs are.
std::optional<OutputFile> output_file(const Arguments& arguments, std::string_view flag);
void write_and_tell(const OutputFile& file, std::string_view text, Language language);

// Throws an InputError if `path`, which `flag` would write, is a file that another argument names.
void refuse_to_overwrite(const Arguments& arguments, std::string_view flag, const std::string& path);

// On standard error.
ExitCode show_error(const InputError& error, Language language);
// The file, the line, the cause and the steps that led there, on standard error.
ExitCode show_mistake(const MistakenRun& mistake, Language language);

// A violation outranks an unknown verdict.
ExitCode exit_code(const Result& result);

}  // namespace locklab::cli
