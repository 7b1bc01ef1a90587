#include "cli/io/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/flags/flags.hpp"
#include "cli/io/console.hpp"
#include "files/inputs.hpp"
#include "model/support/error.hpp"
#include "reports/data/dot.hpp"
#include "reports/data/junit.hpp"
#include "reports/data/result_json.hpp"
#include "reports/pages/run_page.hpp"
#include "reports/studies/margin.hpp"
#include "reports/text/terminal.hpp"
#include "sim/studies/mend.hpp"

namespace locklab::err {

constexpr DiagnosticId<3> kOverwritesInput{
    "{0} {1} would overwrite the file given as {2}: choose another name",
    "{0} {1} 会覆盖 {2} 给出的文件：请换个文件名"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

constexpr std::string_view kWroteEn = "Wrote {}";
constexpr std::string_view kWroteZh = "已写入 {}";

}  // namespace

std::optional<OutputFile> output_file(const Arguments& arguments, std::string_view flag) {
  if (!arguments.has(flag)) return std::nullopt;
  refuse_to_overwrite(arguments, flag, arguments.text(flag));
  return OutputFile(arguments.text(flag));
}

void write_and_tell(const OutputFile& file, std::string_view text, Language language) {
  file.write(text);
  note(fmt::format(fmt::runtime(pick(language, kWroteEn, kWroteZh)), file.path()));
}

void refuse_to_overwrite(const Arguments& arguments, std::string_view flag, const std::string& path) {
  for (const std::string_view other :
       {"DESIGN", "DESIGN...", "--design", "TRACE", "FILE...", "--scenario", "--server", "--trace", "--html",
        "--svg", "--dot", "--script", "--shop", "--junit", "--csv", "--gradescope", "LAB"}) {
    const bool design = other.starts_with("DESIGN") || other == "--design";
    for (const std::string& given : arguments.texts(other)) {
      if (other == flag || (design && !names_a_file(given)) || !same_file(path, given)) continue;
      throw InputError(err::kOverwritesInput(flag, path, other));
    }
  }
}

Outputs::Outputs(const Arguments& arguments)
    : options{.language = language(arguments),
              .trace_file = arguments.text("TRACE", arguments.text("--trace")),
              .changed_design = arguments.has("--design")},
      json_(arguments.has("--json") || arguments.has("--shard")),
      trace_(output_file(arguments, "--trace")),
      page_(output_file(arguments, "--html")),
      picture_(output_file(arguments, "--svg")),
      graph_(output_file(arguments, "--dot")),
      junit_(output_file(arguments, "--junit")) {
  for (const char* flag : {"--max-states", "--max-memory", "--no-reduce"}) {
    if (arguments.has(flag)) options.check_flags[flag] = arguments.text(flag);
  }
}

void Outputs::save(const Trace* run, const Result& result) const {
  if (run != nullptr && trace_) trace_->write(trace_text(*run));
  if (run != nullptr && page_) page_->write(run_page(*run, result, options, Mender().mends_for(*run)));
  if (run != nullptr && picture_) picture_->write(run_svg(*run, options.language));

  const std::string_view said =
      run != nullptr
          ? pick(options.language, kWroteEn, kWroteZh)
          : pick(options.language, "Did not write {}: there is no counterexample", "没有反例，未写入 {}");
  for (const auto* file : {&trace_, &page_, &picture_}) {
    if (*file) note(fmt::format(fmt::runtime(said), (*file)->path()));
  }
}

void Outputs::save(const Result& result) const {
  const Finding* first = first_violation(result);
  save(first != nullptr && first->counterexample ? &*first->counterexample : nullptr, result);
  if (junit_) junit_->write(junit_xml({junit_suite(result, options.language)}));
  if (!graph_) return;
  if (result.graph) graph_->write(dot_text(*result.graph, result));
  const std::string_view said =
      result.graph ? pick(options.language, kWroteEn, kWroteZh)
                   : pick(options.language, "Did not write {}: the states could not be searched",
                          "无法穷举状态，未写入 {}");
  note(fmt::format(fmt::runtime(said), graph_->path()));
}

void Outputs::save(const Margin& margin, const Result& shown) const {
  Outputs others = *this;
  others.page_.reset();
  others.save(shown);
  if (!page_) return;
  const Finding* first = first_violation(shown);
  const Mends mends =
      first != nullptr && first->counterexample ? Mender().mends_for(*first->counterexample) : Mends{};
  write_and_tell(*page_, margin_page(margin, shown, options, mends), options.language);
}

void Outputs::show(const Result& result) const {
  print(json_ ? result_json(result) : result_text(result, options));
}

ExitCode Outputs::show_mismatch(const Mismatch& mismatch, Result attempt) const {
  note(fmt::format("locklab: {}", mismatch.what()));
  for (const Property property : kProperties) {
    if (attempt.scenario.properties.has(property)) {
      attempt.findings.push_back({property, Verdict::unknown, std::nullopt,
                                  UnknownReason{.limit = Limit::mismatch, .disagreement = mismatch.what()}});
    }
  }
  if (json_) print(result_json(attempt));
  return ExitCode::mismatch;
}

ExitCode show_error(const InputError& error, Language language) {
  note(fmt::format("locklab: {}", error.what()));
  // The English comes first even so, since it is what the docs and a search of the web have.
  if (const std::string own = error.cause.in(language); own != error.what()) note(own);
  return ExitCode::bad_input;
}

ExitCode show_mistake(const MistakenRun& mistake, Language language) {
  show_error(mistake, language);
  if (const std::string steps = story_text(mistake.run, language); !steps.empty()) {
    note(fmt::format("\n{}\n{}", pick(language, "The steps that led there:", "出错之前的步骤："), steps));
  }
  return ExitCode::bad_input;
}

ExitCode exit_code(const Result& result) {
  if (first_violation(result) != nullptr) return ExitCode::violation;
  const bool unknown = std::ranges::count(result.findings, Verdict::unknown, &Finding::verdict) > 0;
  return unknown ? ExitCode::unknown : ExitCode::ok;
}

}  // namespace locklab::cli
