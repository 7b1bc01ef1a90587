#include "cli/io/site.hpp"

#include "cli/flags/flags.hpp"
#include "cli/io/outputs.hpp"
#include "reports/matrix/notes.hpp"
#include "reports/pages/navigation.hpp"
#include "reports/pages/run_page.hpp"
#include "reports/text/console.hpp"
#include "reports/words/messages.hpp"

namespace locklab::cli {
namespace {

std::filesystem::path made(const std::string& folder) {
  make_folder(folder);
  return folder;
}

}  // namespace

Site::Site(const Arguments& arguments, const std::string& folder)
    : arguments_(arguments), folder_(made(folder)), index_(file("index.html")) {}

void Site::add(const std::string& name, const Trace& run, const Result& result) const {
  const OutputFile trace = file(name + ".json");
  trace.write(trace_text(run));
  const Mends mends = mender_.mends_for(run);
  file(name + ".html")
      .write(run_page(run, result, {.language = language(arguments_), .trace_file = trace.path()}, mends,
                      site_links(run.design, mends, ladder_)));
}

void Site::add(std::vector<Rung> ladder) {
  ladder_ = std::move(ladder);
  for (const Rung& rung : ladder_) {
    const Finding* flaw = first_violation(rung.result);
    if (flaw != nullptr && flaw->counterexample)
      add(rung.result.design.name, *flaw->counterexample, rung.result);
  }
}

void Site::add(const Matrix& matrix) const {
  for (const Cell& cell : matrix.cells) {
    for (const Finding& finding : cell.result.findings) {
      if (finding.counterexample)
        add(counterexample_name(cell, finding.property), *finding.counterexample, cell.result);
    }
  }
}

void Site::finish(const std::string& index_page) const { index_.write(index_page); }

std::string Site::invitation() const {
  Console console(language(arguments_));
  console.line();
  console.write(msg::kOpenIndex(code(index_.path())));
  return console.text();
}

OutputFile Site::file(const std::string& name) const {
  refuse_to_overwrite(arguments_, "--html", folder_ / name);
  return OutputFile(folder_ / name);
}

}  // namespace locklab::cli
