#include "sim/studies/grade.hpp"

#include <algorithm>
#include <filesystem>

#include "model/support/error.hpp"
#include "sim/check/check.hpp"
#include "sim/check/contention.hpp"
#include "sim/random/random_search.hpp"
#include "sim/random/sampling.hpp"
#include "sim/run/replay.hpp"
#include "sim/survey/endless.hpp"
#include "sim/survey/survey.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kNeverEnters{
    "{0}: no request ever enters through acquire(), so nothing shows that the lock excludes: call "
    "acquire(lock), and have it return true",
    "{0}：没有任何请求通过 acquire() 进入，所以无法说明这把锁是互斥的：请调用 acquire(lock)，并让它返回 "
    "true"};

constexpr DiagnosticId<1> kNeverContends{
    "{0}: no two requests ever want the same lock, so nothing shows that it excludes: give rivals the same "
    "lock.key",
    "{0}：从来没有两个请求争夺同一把锁，所以无法说明它是互斥的：请让竞争者使用同一个 lock.key"};
constexpr DiagnosticId<3> kMistakeInLab{"the lab {0} has a mistake in the Lua of its check {1}: {2}",
                                        "实验 {0} 的检查项 {1} 的 Lua 代码有错：{2}"};

}  // namespace locklab::err

namespace locklab {
namespace {

// What a search may spend on one check. To run out is no fault of the submission's.
constexpr std::uint64_t kGradingStates = 40'000;
constexpr std::int64_t kProofInstructions = 15'000'000;
constexpr std::uint64_t kGradingRuns = 3'000;
constexpr std::int64_t kRunsInstructions = 40'000'000;
// Unless it has left room for so few runs.
constexpr std::uint64_t kFewestRuns = 100;
constexpr std::int64_t kOneRunsInstructions = 100'000'000;

bool is_settled(const Result& result) {
  return first_violation(result) != nullptr || std::ranges::all_of(result.findings, [](const Finding& it) {
           return it.verdict != Verdict::unknown || is_empty_proof(it);
         });
}

std::optional<Result> search_every_state(const Design& design, const Scenario& scenario,
                                         std::uint64_t states) {
  try {
    Result result = check(with_allowance(design, kProofInstructions), scenario,
                          {.max_states = states, .random_shortcut = false, .random_fallback = false});
    return is_settled(result) ? std::optional(std::move(result)) : std::nullopt;
  } catch (const OutOfInstructions&) {
    return std::nullopt;
  }
}

// Throws OutOfInstructions if the design's single runs are too dear.
Result search_at_random(const Design& design, const Scenario& scenario, std::uint64_t runs) {
  const Design metered = with_allowance(design, kRunsInstructions + kOneRunsInstructions);
  const SearchOptions options{
      .runs = runs, .should_stop = [&] { return *metered.instructions_left < kOneRunsInstructions; }};
  const Sweep swept = sweep(metered, scenario, options);
  Result result = explain(design, scenario, options, swept);
  if (first_violation(result) == nullptr && swept.stats.runs < std::min(runs, kFewestRuns))
    throw OutOfInstructions{};
  reject_empty_proof(result);
  return result;
}

Mark mark(const LabCheck& asked, const Design& design) {
  const std::optional<Diagnostic> endless = endless_request(design, asked.scenario);
  // A survey costs more than many a proof, and a proof needs it only for the jumps and the stocks.
  Scenario scenario = asked.scenario;
  scenario.fitted = !survey_widens_search(design, scenario);
  std::optional<Result> result =
      search_every_state(design, scenario, endless ? kStatesIfEndless : kGradingStates);
  const bool is_proved = result.has_value();
  if (!result) {
    result = search_at_random(design, fit_to_design(design, asked.scenario),
                              endless ? kRunsIfEndless : kGradingRuns);
  }

  const bool violated = first_violation(*result) != nullptr;
  if (asked.reaches) return {violated ? Mark::Outcome::passed : Mark::Outcome::unreached};
  if (violated) return {Mark::Outcome::violated, std::move(result)};
  if (!is_proved && endless) return {Mark::Outcome::mistaken, std::nullopt, *endless};
  for (const Finding& finding : result->findings) {
    if (!finding.reason || !is_empty_proof(finding)) continue;
    const auto& mistake = finding.reason->limit == Limit::no_entry ? err::kNeverEnters : err::kNeverContends;
    return {Mark::Outcome::mistaken, std::nullopt, mistake(design.file)};
  }
  return {is_proved ? Mark::Outcome::passed : Mark::Outcome::unrefuted};
}

// A mistake of the design's becomes a mark, and one of the lab's is thrown.
Mark judged(const Lab& lab, const LabCheck& asked, const std::function<Mark()>& judge) {
  try {
    return judge();
  } catch (const HarnessMistake& mistake) {
    throw HarnessMistake(err::kMistakeInLab(lab.file, asked.id, mistake.cause));
  } catch (const MistakenRun& mistake) {
    return {Mark::Outcome::mistaken, std::nullopt, mistake.cause, mistake.run};
  } catch (const InputError& error) {
    return {Mark::Outcome::mistaken, std::nullopt, error.cause};
  } catch (const OutOfInstructions&) {
    return {Mark::Outcome::too_slow};
  }
}

}  // namespace

const Trace* Mark::counterexample() const {
  const Finding* finding = result ? first_violation(*result) : nullptr;
  return finding != nullptr && finding->counterexample ? &*finding->counterexample : nullptr;
}

void require_sound(const Lab& lab) {
  constexpr std::uint64_t kRuns = 8;
  constexpr const char* kPlainLock = R"(
    function acquire(lock) lock.token = uuid() return redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) end
    function release(lock) redis.call('DEL', lock.key) end)";
  for (const LabCheck& asked : lab.checks) {
    judged(lab, asked, [&] {
      sweep(with_allowance(load_design("", "", kPlainLock, asked.harness), kProofInstructions),
            asked.scenario, {.runs = kRuns});
      return Mark{};
    });
  }
}

std::vector<Mark> grade(const Lab& lab, const std::string& file, const std::string& source) {
  std::vector<Mark> marks;
  for (const LabCheck& asked : lab.checks) {
    marks.push_back(judged(lab, asked, [&] {
      return mark(asked, load_design(std::filesystem::path(file).stem(), file, source, asked.harness));
    }));
    if (asked.required && !marks.back().earned()) break;
  }
  marks.resize(lab.checks.size(), {Mark::Outcome::skipped});
  return marks;
}

}  // namespace locklab
