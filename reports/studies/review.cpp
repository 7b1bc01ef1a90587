#include "reports/studies/review.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/cause/cause.hpp"
#include "reports/data/result_json.hpp"
#include "reports/matrix/notes.hpp"
#include "reports/studies/review_words.hpp"
#include "reports/text/command.hpp"
#include "reports/text/console.hpp"
#include "reports/text/summary.hpp"
#include "reports/text/unknown_reason.hpp"
#include "reports/web/markup.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/vocabulary.hpp"

namespace locklab {
namespace {

// A fact with no label is a paragraph.
struct Section {
  Phrase heading;
  std::vector<Fact> facts;
  std::string_view style;
};

Phrase column_term(Column column) { return column ? term(*column) : msg::kFaultless(); }

bool is_survived(const Cell& cell) {
  return std::ranges::all_of(cell.result.findings,
                             [](const Finding& it) { return it.verdict == Verdict::holds; });
}

// The first violation that takes the cell's fault, if it has one.
const Finding* new_violation(const Review& review, const Cell& cell) {
  const Properties anyway =
      cell.fault ? properties_with(review.matrix.cells.front().result, Verdict::violated) : Properties{};
  const auto found = std::ranges::find_if(
      cell.result.findings, [&](const Finding& it) { return it.counterexample && !anyway.has(it.property); });
  return found == cell.result.findings.end() ? nullptr : &*found;
}

std::string command_to_see(const Cell& cell, Property property) {
  Scenario scenario = cell.result.scenario;
  scenario.properties = {property};
  return scenario_command("check", cell.result.design, scenario);
}

Section survived(const Review& review) {
  std::vector<Phrase> names;
  for (const Cell& cell : review.matrix.cells) {
    if (is_survived(cell)) names.push_back(column_term(cell.fault));
  }
  return {msg::kSurvivesHeading(),
          {{{}, names.empty() ? msg::kSurvivesNothing() : join(names, msg::kListComma)}},
          "holds"};
}

Section breaks(const Review& review) {
  Section section{msg::kBreaksHeading(), {}, "violated"};
  std::vector<Phrase> alike;
  for (const Cell& cell : review.matrix.cells) {
    const Properties violated = properties_with(cell.result, Verdict::violated);
    const Finding* shown = new_violation(review, cell);
    if (shown == nullptr || !shown->counterexample) {
      if (!violated.empty()) alike.push_back(column_term(cell.fault));
      continue;
    }
    const std::array sentences{msg::kFullStop(property_names(violated)),
                               cause_of(*shown->counterexample).sentence};
    section.facts.push_back({column_term(cell.fault), join(sentences, msg::kNextSentence)});
  }
  if (!alike.empty()) section.facts.push_back({{}, msg::kSameFailure(join(alike, msg::kListComma))});
  if (!section.facts.empty())
    section.facts.push_back({{},
                             msg::kSeeItWith(code(fmt::format("locklab check {} --faults FAULT",
                                                              shell_quoted(review.design().file))))});
  return section;
}

Section unsettled(const Review& review) {
  Section section{msg::kUnsettledHeading(), {}, "open"};
  for (const Cell& cell : review.matrix.cells) {
    const Properties open = properties_with(cell.result, Verdict::not_found);
    if (!open.empty() && cell.gave_up)
      section.facts.push_back(
          {column_term(cell.fault),
           msg::kOpenBecause(property_names(open), reason_clause(*cell.gave_up, cell.result.stats))});
    for (const Finding& finding : cell.result.findings) {
      if (finding.verdict == Verdict::unknown && !cell.fault)
        section.facts.push_back({term(finding.property), sentence(evidence(finding, cell.result))});
    }
  }
  return section;
}

Phrase boundary_words(const Boundary& boundary, const std::array<Phrase, 3>& by_kind) {
  if (boundary.kind == Boundary::Kind::unknown) return msg::kBoundaryUnknown(code("locklab margin"));
  return boundary.kind == Boundary::Kind::no_matter ? msg::kBoundaryNoMatter()
                                                    : by_kind.at(static_cast<std::size_t>(boundary.kind));
}

bool is_stuck_by_crash(const Review& review) {
  return std::ranges::any_of(review.matrix.cells, [](const Cell& cell) {
    return cell.fault == Fault::crash && !cell.result.scenario.recovery &&
           properties_with(cell.result, Verdict::violated).has(Property::stuck);
  });
}

Section boundaries(const Review& review) {
  const auto& [matrix, lease, pause, block, any_clients, alternatives, seconds] = review;
  const Phrase of_lease = property_names(lease.properties);
  const Phrase of_pause = property_names(pause.properties);
  return {
      msg::kBoundariesHeading(),
      {{msg::kShortestLease(),
        boundary_words(lease,
                       {msg::kLeaseIsAt(lease.value, matrix.cells.front().result.scenario.work, of_lease),
                        msg::kEveryLeaseIsSafe(), msg::kNoLeaseIsSafe(of_lease)})},
       {msg::kLongestPause(),
        boundary_words(pause, {msg::kPauseIsAt(pause.value, of_pause), msg::kEveryPauseIsSafe(of_pause),
                               msg::kNoPauseIsSafe(of_pause)})},
       {msg::kLongestBlock(), boundary_words(block, {msg::kBlockIsAt(block.value), msg::kNeverBlocks(),
                                                     is_stuck_by_crash(review) ? msg::kBlocksForEver()
                                                                               : msg::kBlocksUnbounded()})}}};
}

Section scaling(const Review& review) {
  Section section{msg::kAnyClientsHeading()};
  for (const Result& result : review.any_clients) {
    const Finding& finding = result.findings.front();
    // A counterexample may need fewer faults than were searched.
    Scenario told = result.scenario;
    if (finding.counterexample) told.faults = cause_of(*finding.counterexample).faults;
    const Phrase faults = fault_names(told);
    const Phrase verdict = finding.verdict == Verdict::holds
                               ? label(finding.verdict)
                               : msg::kAside(label(finding.verdict), evidence(finding, result));
    section.facts.push_back(
        {term(finding.property),
         sentence(msg::kComma(verdict, msg::kUnderFaults(faults.empty() ? msg::kFaultless() : faults)))});
  }
  if (section.facts.empty()) section.facts.push_back({{}, msg::kNothingToScale()});
  return section;
}

Section better_designs(const Review& review) {
  Section section{msg::kAlternativesHeading()};
  for (const Cell& cell : review.matrix.cells) {
    if (!cell.fault || first_violation(cell.result) == nullptr) continue;
    const auto found = std::ranges::find(review.alternatives, *cell.fault, &Alternative::fault);
    Phrase answer = msg::kNoAlternative();
    if (found != review.alternatives.end()) {
      answer = msg::kAlsoKeeps(code(found->design.name), property_names(found->gained));
      if (found->weakness) answer = msg::kButBreaks(answer, term(*found->weakness));
    }
    section.facts.push_back({term(*cell.fault), answer});
  }
  return section;
}

Section scope(const Review& review) {
  const Scenario& scenario = review.matrix.plan.rows.front().scenario;
  Section section{msg::kScopeHeading(), size_facts(scenario)};
  section.facts.push_back(faults_fact(msg::kOneKindAtATime(scenario.budget), scenario));
  section.facts.push_back({msg::kJudged(), property_names(scenario.properties)});
  for (const Phrase& caveat : matrix_caveats(review.matrix)) section.facts.push_back({{}, caveat});
  for (const Phrase& caveat : {left_out(review.design()), msg::kBoundariesAssume()}) {
    if (!caveat.empty()) section.facts.push_back({{}, caveat});
  }
  return section;
}

std::vector<Section> sections_of(const Review& review) {
  std::vector<Section> all{survived(review), breaks(review),         unsettled(review), boundaries(review),
                           scaling(review),  better_designs(review), scope(review)};
  std::erase_if(all, [](const Section& it) { return it.facts.empty(); });
  return all;
}

nlohmann::ordered_json boundary_json(const Boundary& boundary) {
  constexpr std::array kOutcomes{"found", "always-holds", "never-holds", "unknown", "not-applicable"};
  nlohmann::ordered_json object{{"outcome", kOutcomes.at(static_cast<std::size_t>(boundary.kind))},
                                {"properties", names_json(boundary.properties)}};
  if (boundary.kind == Boundary::Kind::found) object["ms"] = boundary.value.count();
  return object;
}

nlohmann::ordered_json fault_json(const Review& review, const Cell& cell) {
  const Result& result = cell.result;
  const char* outcome = is_survived(cell)                    ? "survives"
                        : first_violation(result) != nullptr ? "breaks"
                                                             : "unsettled";
  nlohmann::ordered_json object{{"fault", column_name(cell.fault)},
                                {"outcome", outcome},
                                {"results", result_object(result)["results"]}};
  for (std::size_t place = 0; place < result.findings.size(); ++place) {
    const Finding& finding = result.findings[place];
    if (!finding.counterexample) continue;
    object["results"][place]["cause"] = unmarked(cause_of(*finding.counterexample).sentence, Language::en);
    object["results"][place]["command"] = command_to_see(cell, finding.property);
  }
  for (const Alternative& better : review.alternatives) {
    if (better.fault != cell.fault) continue;
    object["alternative"] = {{"design", better.design.name}, {"also_keeps", names_json(better.gained)}};
    if (better.weakness) object["alternative"]["breaks_under"] = name(*better.weakness);
  }
  return object;
}

}  // namespace

std::string review_text(const Review& review, Language language) {
  Console console(language);
  console.write(msg::kReviewOf(design_heading(review.design())));
  for (const auto& [heading, facts, style] : sections_of(review)) {
    console.line();
    console.write(heading);
    int width = 0;
    for (const Fact& fact : facts) width = std::max(width, columns(fact.label.in(language)) + 2);
    for (const auto& [label, text] : facts)
      console.write("  " + (label.empty() ? "" : console.padded(label, width)), text);
  }
  return console.text();
}

std::string review_page(const Review& review, Language language) {
  std::string sections;
  for (const auto& [heading, facts, style] : sections_of(review)) {
    std::vector<Fact> items;
    std::string paragraphs;
    for (const Fact& fact : facts) {
      if (fact.label.empty()) {
        paragraphs += fmt::format("<p>{}</p>\n", html(fact.text));
      } else {
        items.push_back(fact);
      }
    }
    sections += fmt::format("<section class=\"{}\">\n<h2>{}</h2>\n{}{}</section>\n", style, html(heading),
                            items.empty() ? "" : "<dl>" + fact_items(items) + "</dl>\n", paragraphs);
  }
  const Phrase title = msg::kReviewOf(design_heading(review.design()));
  return page_html(
      {title, fill_template("review.html", {{"title", html(title)}, {"sections", sections}}), {"review.css"}},
      language);
}

std::string review_json(const Review& review) {
  nlohmann::ordered_json object{{"format", 1},
                                {"design", review.design().name},
                                {"scenario", scenario_json(review.matrix.plan.rows.front().scenario)}};
  for (const Cell& cell : review.matrix.cells) object["faults"].push_back(fault_json(review, cell));
  object["shortest_lease"] = boundary_json(review.shortest_lease);
  object["longest_pause"] = boundary_json(review.longest_pause);
  object["longest_block"] = boundary_json(review.longest_block);
  object["any_clients"] = nlohmann::ordered_json::array();
  for (const Result& result : review.any_clients) {
    const nlohmann::ordered_json whole = result_object(result);
    object["any_clients"].push_back(whole["results"][0]);
    object["any_clients"].back()["faults"] = whole["scenario"]["faults"];
  }
  object["stats"] = {{"seconds", review.seconds}};
  return json_text(object);
}

}  // namespace locklab
