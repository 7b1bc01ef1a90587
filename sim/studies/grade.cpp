#include "sim/studies/grade.hpp"

#include <algorithm>
#include <filesystem>

#include "model/support/error.hpp"
#include "sim/check/check.hpp"
#include "sim/random/random_search.hpp"
#include "sim/run/replay.hpp"
#include "sim/survey/endless.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kNeverEnters{
    "{0}: no request ever enters through acquire(), so nothing shows that the lock excludes: call "
    "acquire(lock), and have it return true",
    "{0}：没有任何请求通过 acquire() 进入，所以无法说明这把锁是互斥的：请调用 acquire(lock)，并让它返回 "
    "true"};

}  // namespace locklab::err

namespace locklab {
namespace {

bool never_enters(const Finding& finding) {
  return finding.reason && finding.reason->limit == Limit::no_entry;
}

Mark mark(const LabCheck& asked, const Design& design) {
  const std::optional<Diagnostic> endless = endless_request(design, asked.scenario);
  Result result =
      check(design, asked.scenario,
            {.max_states = endless ? kStatesIfEndless : kGradingStates, .random_fallback = false});
  if (std::ranges::any_of(result.findings, never_enters) && first_violation(result) == nullptr) {
    return {Mark::Outcome::mistaken, std::nullopt, err::kNeverEnters(design.file)};
  }
  const bool open = std::ranges::count(result.findings, Verdict::unknown, &Finding::verdict) > 0;
  if (open && first_violation(result) == nullptr)
    result =
        random_search(design, Scenario(result.scenario), {.runs = endless ? kRunsIfEndless : kGradingRuns});
  const bool violated = first_violation(result) != nullptr;
  if (asked.reaches) return {violated ? Mark::Outcome::passed : Mark::Outcome::unreached};
  if (violated) return {Mark::Outcome::violated, std::move(result)};
  if (open && endless) return {Mark::Outcome::mistaken, std::nullopt, *endless};
  return {open ? Mark::Outcome::unrefuted : Mark::Outcome::passed};
}

}  // namespace

std::vector<Mark> grade(const Lab& lab, const std::string& file, const std::string& source) {
  const auto allowance = std::make_shared<std::int64_t>(kGradingInstructions);
  std::vector<Mark> marks;
  for (const LabCheck& asked : lab.checks) {
    try {
      Design design = load_design(std::filesystem::path(file).stem(), file, source, asked.harness);
      design.instructions_left = allowance;
      marks.push_back(mark(asked, design));
    } catch (const MistakenRun& mistake) {
      marks.push_back({Mark::Outcome::mistaken, std::nullopt, mistake.cause, mistake.run});
    } catch (const InputError& error) {
      marks.push_back({Mark::Outcome::mistaken, std::nullopt, error.cause});
    } catch (const OutOfInstructions&) {
      marks.push_back({Mark::Outcome::too_slow});
    }
    if (asked.required && !marks.back().earned()) break;
  }
  marks.resize(lab.checks.size(), {Mark::Outcome::skipped});
  return marks;
}

}  // namespace locklab
