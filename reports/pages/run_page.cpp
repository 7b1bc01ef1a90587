#include "reports/pages/run_page.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include "reports/cause/cause.hpp"
#include "reports/pages/listing.hpp"
#include "reports/pages/mend_section.hpp"
#include "reports/pages/states.hpp"
#include "reports/servers/server_words.hpp"
#include "reports/story/story.hpp"
#include "reports/text/command.hpp"
#include "reports/text/summary.hpp"
#include "reports/timeline/svg.hpp"
#include "reports/web/markup.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/display_names.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/page_messages.hpp"
#include "reports/words/probe.hpp"
#include "reports/words/vocabulary.hpp"

namespace locklab {
namespace {

std::string belief_chips(const RunView& view, const DisplayNames& display) {
  std::string chips;
  for (const Belief& belief : view.beliefs()) chips += chip(belief.thread.client, display.tag(belief.thread));
  return chips;
}

// One chip for all the nodes on which a client has a key.
std::string key_chips(const RunView& view, const Scenario& scenario) {
  std::map<std::pair<std::string, std::optional<ClientId>>, std::vector<Phrase>> nodes_with;
  for (const StoredKey& key : view.keys()) {
    const Phrase node =
        is_redis(key.node) && scenario.nodes > 1 ? as_phrase(index(node_of(key.node)) + 1) : Phrase{};
    const std::vector<ClientId> writers = key.writers();
    if (writers.empty()) nodes_with[{key.key, std::nullopt}].push_back(node);
    for (const ClientId writer : writers) nodes_with[{key.key, writer}].push_back(node);
  }
  std::string chips;
  for (const auto& [owned, nodes] : nodes_with) {
    const auto& [key, writer] = owned;
    const Phrase where = join(nodes, msg::kListComma);
    Phrase text = plain(word_text(key));
    if (writer) text = plain(DisplayNames::tag(*writer).en + ": " + text.en);
    chips += chip(writer, where.empty() ? text : msg::kAside(text, msg::kOnNodes(where)));
  }
  return chips;
}

std::string_view row_class(StoryLine::Kind kind) {
  switch (kind) {
    case StoryLine::Kind::step:
      return "";
    case StoryLine::Kind::fault:
      return "fault";
    case StoryLine::Kind::violation:
      return "violation";
    case StoryLine::Kind::note:
    case StoryLine::Kind::repeat:
      break;
  }
  return "note";
}

std::string both_replies(const StoryLine& line, const Trace& run, const Result& result) {
  const auto found = run.compared.find(line.event);
  const auto* answered = std::get_if<event::Answered>(&run.events[line.event].what);
  if (!result.real || found == run.compared.end() || answered == nullptr || line.repeats > 0) return "";
  return fmt::format(R"( <small>{} {} · {} {} {}</small>)", html(msg::kModelSaid()),
                     html(code(reply_text(found->second.modelled))), html(msg::kRealSaid()),
                     html(plain(words_of(answered->call.server()).real_name(*result.real))),
                     html(code(reply_text(found->second.real))));
}

// The events are most of a trace's bytes, and for a design they follow from the rest.
std::string trace_to_save(Trace run) {
  if (!run.design.program) run.events.clear();
  return verbatim(nlohmann::ordered_json::parse(trace_text(run)).dump() + '\n');
}

std::string story_rows(const Story& story, const ServerStates& states, const Trace& run,
                       const Result& result) {
  const Scenario& scenario = run.scenario;
  const StoryLine* loop = loop_start(story, run);
  std::string rows;
  for (const StoryLine& line : story) {
    const Phrase tag = &line == loop ? msg::kLoopLabel() : label_of(line);
    const std::string_view kind = row_class(line.kind);
    rows += fill_template("step.html",
                          {{"kind", kind.empty() ? "" : fmt::format(R"( class="{}")", kind)},
                           {"design_line", std::to_string(line.design_line)},
                           {"state", states.shown.at(&line - story.data())},
                           {"replies", both_replies(line, run, result)},
                           {"number", line.number > 0 ? std::to_string(line.number) : ""},
                           {"time", html(as_phrase(line.at))},
                           {"text", (tag.empty() ? "" : "<b>" + html(tag) + "</b> ") + html(line.text)},
                           {"beliefs", belief_chips(line.after, DisplayNames(scenario))},
                           {"keys", key_chips(line.after, scenario)}});
  }
  return rows;
}

std::string verdict_badge(const Trace& run) {
  if (!run.property) return "";
  const Phrase said{msg::kColon(label(*run.property), meaning(*run.property)).en,
                    msg::kAside(meaning(*run.property), plain(name(*run.property))).zh};
  return fmt::format(R"(<span class="badge bad">✗ {}</span>)", html(said));
}

// Without a claim, nothing says which failure it is about.
std::string lesson_markup(const Trace& run, const Cause& cause) {
  const bool is_general = claim_of_lesson(run.design) == nullptr;
  if (run.design.lesson.en.empty() || (!is_general && !fits_lesson(cause, run))) return "";
  return fmt::format("<b>{}</b> {}", html(is_general ? msg::kAuthorsNote() : msg::kLesson()),
                     html(plain(run.design.lesson)));
}

}  // namespace

std::vector<Fact> page_facts(const Result& result) {
  std::vector<Fact> facts = search_facts(result);
  for (const Finding& finding : result.findings) {
    const bool empty =
        result.method == Method::test && (is_vacuous(finding, result) || is_empty_proof(finding));
    if (finding.repeats || empty) facts.push_back({term(finding.property), evidence(finding, result)});
  }
  if (result.method != Method::check) return facts;
  for (const Finding& finding : result.findings) {
    facts.push_back({term(finding.property), msg::kColon(label(finding.verdict), evidence(finding, result))});
  }
  for (const Phrase& caveat : caveats(result)) facts.push_back({msg::kCaveats(), caveat});
  for (const SourceLine& line : lines_never_run(result))
    facts.push_back({msg::kLineNeverRan(plain(std::to_string(line.number))), code(line.text)});
  return facts;
}

std::string run_page(const Trace& run, const Result& result, const ReportOptions& options, const Mends& mends,
                     const std::string& preface) {
  const Cause cause = cause_of(run);
  const Story story = tell(run, cause.harmless);
  const ServerStates states = server_states(run, story);
  const std::optional<ClientProgram>& program = run.design.program;
  const std::string body = fill_template(
      "run.html", {{"design", html(design_heading(run.design))},
                   {"cause", html(cause.sentence.empty() ? msg::kNothingViolated() : cause.sentence)},
                   {"blame", html(blame(cause, run.design))},
                   {"verdict", verdict_badge(run)},
                   {"real_badge", real_badge(result, run)},
                   {"timeline_heading", html(msg::kTimeline())},
                   {"timeline_help", html(msg::kTimelineHelp())},
                   {"timeline", chart::svg(chart::make_chart(run, story))},
                   {"previous", html(msg::kPrevious())},
                   {"next", html(msg::kNext())},
                   {"lesson", lesson_markup(run, cause)},
                   {"steps_heading", html(msg::kStepByStep())},
                   {"step_column", html(msg::kStepColumn())},
                   {"time_column", html(msg::kTimeColumn())},
                   {"event_column", html(msg::kEventColumn())},
                   {"belief_column", html(msg::kBeliefColumn())},
                   {"keys_column", html(msg::kKeysColumn())},
                   {"steps", story_rows(story, states, run, result)},
                   {"state_heading", html(msg::kServersHave())},
                   {"state_rows", states.rows},
                   {"is_new", html(msg::kIsNew())},
                   {"is_changed", html(msg::kIsChanged())},
                   {"is_gone", html(msg::kIsGone())},
                   {"no_line", html(program ? msg::kNoProgramLine() : msg::kNoDesignLine())},
                   {"mend", mend_section(run, mends)},
                   {"save_trace", html(msg::kSaveTrace())},
                   {"save_timeline", html(msg::kSaveTimeline())},
                   {"trace", trace_to_save(run)},
                   {"source_heading", html(program ? msg::kTheProgram() : msg::kDesign())},
                   {"source", program ? line_list({{1, html(plain(shell_line(program->command)))}})
                                      : listing(run.design, cause.line)},
                   {"plain_style", verbatim(chart::plain_style())},
                   {"reproduce_heading", html(msg::kReproduce())},
                   {"command", html(plain(reproducing_command(run, result, options)))},
                   {"real_account", html(real_account(result, &run))},
                   {"facts", fact_items(page_facts(result))}});
  return page_html({design_heading(run.design),
                    preface + body,
                    {"timeline.css", "picture.css", "listing.css", "run.css", "margin.css"},
                    {"picture.js", "run.js"}},
                   options.language);
}

std::string run_svg(const Trace& run, Language language) {
  return chart::svg(chart::make_chart(run, tell(run, cause_of(run).harmless)), language) + '\n';
}

}  // namespace locklab
