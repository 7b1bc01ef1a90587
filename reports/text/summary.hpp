// What a result says beside its story, worded once for the terminal and the pages.
#pragma once
#include <vector>

#include "reports/words/phrase.hpp"
#include "sim/run/result.hpp"

namespace locklab {

// The model has no finer time, and an exhaustive search leaves none of it out.
inline constexpr Millis kTimeResolution{1};

struct Fact {
  Phrase label;
  Phrase text;
};

// The design's name and title.
Phrase design_heading(const Design& design);

// The scenario's counts and times.
std::vector<Fact> size_facts(const Scenario& scenario);
// `faults`, and the settings that shape the scenario's restarts and clock faults, if it has any.
Fact faults_fact(const Phrase& faults, const Scenario& scenario);
// Its counts, times and faults, and how it was searched.
std::vector<Fact> search_facts(const Result& result);

// "20,000 random runs with seed 1".
Phrase runs_account(const Result& result);

// The names of the faults that may strike; empty if none may.
Phrase fault_names(const Scenario& scenario);
Phrase property_names(Properties properties);

// What a violation of the property is, in a few words.
Phrase meaning(Property property);

// Why a finding that is_vacuous() is so, as a clause; empty for any other.
Phrase vacuity(const Finding& finding, const Result& result);

// What stands behind a verdict: the steps of its counterexample, or how far the search went.
Phrase evidence(const Finding& finding, const Result& result);

// The limits of the verdicts that are not violations, a paragraph each.
std::vector<Phrase> caveats(const Result& result);
// The one of them that says what the world leaves out that bears on the design. It may be empty.
Phrase left_out(const Design& design);

struct SourceLine {
  int number = 0;
  std::string text;  // with no space around it
};

// Result::dead_lines, with their text.
std::vector<SourceLine> lines_never_run(const Result& result);

bool is_confirmed(const Result& result);
// Its counterexample was replayed, and depends on an order of children that the real server did not give.
bool needs_other_order(const Finding& finding);
// "Valkey 9.1.0", or "Redis 7.0.15 and ZooKeeper 3.8.0".
Phrase server_names(const RealStats& real);
// Whether real servers agreed, in a few words and at length. Given a run, they name the servers that it
// called.
Phrase real_status(const Result& result, const Trace* run);
Phrase real_account(const Result& result, const Trace* run);

}  // namespace locklab
