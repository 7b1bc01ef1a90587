#include "reports/text/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/cause/cause.hpp"
#include "reports/story/story.hpp"
#include "reports/text/command.hpp"
#include "reports/text/console.hpp"
#include "reports/text/summary.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/vocabulary.hpp"

namespace locklab {
namespace {

constexpr int kLabelWidth = 8;
constexpr int kSourceWidth = 92;

Phrase labelled(const StoryLine& line) {
  const Phrase label = label_of(line);
  return label.empty() ? line.text : msg::kTagged(label, line.text);
}

// A note shows its time only if time has passed.
void write_story(Console& console, const Trace& run, const Cause& cause = {}) {
  const Story story = tell(run, cause.harmless);
  std::size_t time_width = 0;
  for (const StoryLine& line : story) time_width = std::max(time_width, as_phrase(line.at).en.size());
  std::optional<Instant> shown;
  const StoryLine* loop = loop_start(story, run);
  if (loop != nullptr && loop != &story.front()) console.write(msg::kIntroduces(msg::kThePath()));
  for (const StoryLine& line : story) {
    if (&line == loop) console.write(msg::kIntroduces(msg::kTheLoop()));
    const std::string number = line.number > 0 ? fmt::format("{}.", line.number) : "";
    const std::string time = line.number > 0 || line.at != shown ? as_phrase(line.at).en : "";
    console.write(fmt::format("{:>5}  {:>{}}  ", number, time, time_width), labelled(line));
    shown = line.at;
  }
}

void write_verdicts(Console& console, const Result& result) {
  for (const Finding& finding : result.findings) {
    console.write(fmt::format("  {:<17}{:<11}", name(finding.property), name(finding.verdict)),
                  evidence(finding, result));
  }
  for (const Phrase& caveat : caveats(result)) {
    console.line();
    console.write(caveat);
  }
}

void write_dead_lines(Console& console, const Result& result) {
  const std::vector<SourceLine> lines = lines_never_run(result);
  if (lines.empty()) return;
  console.line();
  console.write(msg::kIntroduces(msg::kNeverRan(lines.size())));
  for (const SourceLine& line : lines)
    console.line(fmt::format("{:>5}  {}", line.number, shortened(printable(line.text), kSourceWidth)));
}

void write_counterexample(Console& console, Property property, const Trace& run) {
  console.line();
  console.write(msg::kCounterexample(term(property), count_steps(run.events)));
  const Cause cause = cause_of(run);
  console.write(cause.sentence);
  if (const Phrase line = blame(cause, run.design); !line.empty()) console.write(line);
  console.line();
  write_story(console, run, cause);
}

}  // namespace

std::string result_text(const Result& result, const ReportOptions& options) {
  Console console(options.language);
  console.write(design_heading(result.design));
  for (const Fact& fact : search_facts(result))
    console.write("  " + console.padded(fact.label, kLabelWidth), fact.text);
  console.line();
  write_verdicts(console, result);
  write_dead_lines(console, result);

  const Finding* first = first_violation(result);
  const Trace* run = first != nullptr && first->counterexample ? &*first->counterexample : nullptr;
  if (run != nullptr) write_counterexample(console, first->property, *run);
  if (run != nullptr || result.real) {
    console.line();
    console.write(real_account(result, run));
  }
  if (run == nullptr) return console.text();

  const auto violations = std::ranges::count(result.findings, Verdict::violated, &Finding::verdict);
  if (violations > 1 && result.method != Method::replay)
    console.write(msg::kOthersToo(code("--property NAME")));
  console.write(msg::kIntroduces(msg::kReproduce()));
  console.line("  " + reproducing_command(*run, result, options));
  return console.text();
}

std::string story_text(const Trace& run, Language language) {
  Console console(language);
  write_story(console, run);
  return console.text();
}

}  // namespace locklab
