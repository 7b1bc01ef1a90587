#include "cli/io/site.hpp"

#include <future>
#include "cli/flags/flags.hpp"
#include "cli/io/outputs.hpp"
#include "reports/matrix/notes.hpp"
#include "reports/pages/navigation.hpp"
#include "reports/pages/run_page.hpp"
#include "reports/text/console.hpp"
#include "reports/words/messages.hpp"
#include "sim/run/workers.hpp"

namespace locklab::cli {
namespace {

std::filesystem::path made(const std::string& folder) {
  make_folder(folder);
  return folder;
}

}  // namespace

Site::Site(const Arguments& arguments, const std::string& folder)
    : arguments_(arguments), folder_(made(folder)), index_(file("index.html")) {}

// Other threads help to draw the pages, each of which takes searches. This one writes all files.
void Site::write(const std::vector<Entry>& entries) const {
  const int threads = jobs(arguments_);
  std::vector<OutputFile> traces;
  traces.reserve(entries.size());
  for (const Entry& entry : entries) traces.push_back(file(entry.name + ".json"));
  const auto draw = [&](std::size_t nth) {
    const auto& [name, run, result] = entries[nth];
    const Mends mends = mender_.mends_for(*run);
    return run_page(*run, *result, {.language = language(arguments_), .trace_file = traces[nth].path()},
                    mends, site_links(run->design, mends, ladder_));
  };
  std::vector<std::packaged_task<std::string(std::size_t)>> pages(entries.size());
  constexpr std::size_t kPagesAhead = 16;  // for each thread
  run_pipeline(
      threads, entries.size(), kPagesAhead * threads,
      [&](int /*worker*/, std::size_t nth) {
        (pages[nth] = std::packaged_task<std::string(std::size_t)>(draw))(nth);
      },
      [&](std::size_t nth) {
        traces[nth].write(trace_text(*entries[nth].run));
        file(entries[nth].name + ".html").write(std::exchange(pages[nth], {}).get_future().get());
      });
}

void Site::add(std::vector<Rung> ladder) {
  ladder_ = std::move(ladder);
  std::vector<Entry> entries;
  for (const Rung& rung : ladder_) {
    const Finding* flaw = first_violation(rung.result);
    if (flaw != nullptr && flaw->counterexample)
      entries.push_back({rung.result.design.name, &*flaw->counterexample, &rung.result});
  }
  write(entries);
}

void Site::add(const Matrix& matrix) const {
  std::vector<Entry> entries;
  for (const Cell& cell : matrix.cells) {
    for (const Finding& finding : cell.result.findings) {
      if (finding.counterexample)
        entries.push_back(
            {counterexample_name(cell, finding.property), &*finding.counterexample, &cell.result});
    }
  }
  write(entries);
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
