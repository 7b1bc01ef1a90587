#include "sim/studies/matrix.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <numeric>
#include <set>

#include "model/support/error.hpp"
#include "sim/check/contention.hpp"
#include "sim/run/replay.hpp"
#include "sim/run/workers.hpp"
#include "sim/survey/survey.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kNoBudget{
    "with a budget of 0 no fault can strike {0}: give --budget 1 or more, or --faults none",
    "预算为 0 时，{0} 不会遇到任何故障：请给出 --budget 1 或更大，或 --faults none"};
constexpr DiagnosticId<2> kUnderFault{"{0} (with --faults {1})", "{0}（此时 --faults {1}）"};

}  // namespace locklab::err

namespace locklab {
namespace {

// Such a row would say that the design holds under faults that never struck.
void require_budget(const MatrixPlan& plan) {
  for (const auto& [design, scenario] : plan.rows) {
    if (scenario.budget > 0 || plan.faults.empty()) continue;
    throw InputError(err::kNoBudget(design.file));
  }
}

void settle_at_random(Cell& cell, const MatrixOptions& options) {
  Result& result = cell.result;
  Scenario open = result.scenario;
  for (const Finding& finding : result.findings) {
    if (finding.verdict == Verdict::unknown && !is_empty_proof(finding)) {
      cell.gave_up = finding.reason;
    } else {
      open.properties.remove(finding.property);
    }
  }
  if (open.properties.empty()) return;

  Result random = random_search(result.design, open, {.runs = options.runs, .seed = options.seed});
  reject_empty_proof(random);
  result.exercised |= random.exercised;
  for (Finding& finding : random.findings)
    *std::ranges::find(result.findings, finding.property, &Finding::property) = std::move(finding);
  result.seed = random.seed;
  result.stats.runs = random.stats.runs;
  result.stats.cut_runs = random.stats.cut_runs;
  result.stats.seconds += random.stats.seconds;
}

void search_cell(Cell& cell, const MatrixOptions& options) {
  CheckOptions exhaustive = options.check;
  exhaustive.jobs = 1;
  exhaustive.random_fallback = false;
  cell.result = check(cell.result.design, cell.result.scenario, exhaustive);
  settle_at_random(cell, options);
}

}  // namespace

std::string_view column_name(Column column) { return column ? name(*column) : "none"; }

std::vector<Column> MatrixPlan::columns() const {
  std::vector<Column> all{std::nullopt};
  for (const Fault fault : kFaults) {
    if (faults.has(fault)) all.emplace_back(fault);
  }
  return all;
}

Cell MatrixPlan::blank_cell(std::size_t number) const {
  const std::vector<Column> all = columns();
  const Row& row = rows.at(number / all.size());
  Cell cell{all[number % all.size()],
            {.method = Method::check, .design = row.design, .scenario = row.scenario}};
  cell.result.scenario.faults = cell.fault ? Faults{*cell.fault} : Faults{};
  return cell;
}

std::span<const Cell> Matrix::row(std::size_t number) const {
  ensure(cells.size() == plan.size(), "only a whole matrix has rows");
  const std::size_t width = plan.columns().size();
  return std::span(cells).subspan(number * width, width);
}

Matrix search_matrix(MatrixPlan plan, const MatrixOptions& options) {
  require_budget(plan);
  for (auto& [design, scenario] : plan.rows) scenario = fit_to_design(design, scenario);
  std::vector<Cell> cells;
  for (std::size_t nth = 0; nth < options.shard.share(plan.size()); ++nth)
    cells.push_back(plan.blank_cell(options.shard.piece(nth)));

  // The largest cells come first, so that no thread is left alone with one at the end.
  std::vector<std::size_t> order(cells.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t nth) {
    constexpr Faults kWithCopies{Fault::failover, Fault::restart, Fault::split_brain};
    const Scenario& scenario = cells[nth].result.scenario;
    // A mistake that needs no fault should be told with none.
    return std::tuple(scenario.nodes, scenario.faults.empty(), scenario.faults.meets(kWithCopies));
  });
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> stopped = false;
  std::mutex mutex;
  std::uint64_t done = 0;
  std::map<std::size_t, MistakenRun> mistakes;
  std::set<std::size_t> crowded_out;  // by the memory that other cells took
  // Cells are begun in order and always finished, so the same mistake is always the first.
  run_workers(std::min(options.jobs, static_cast<int>(cells.size())), stopped, [&](int) {
    while (!stopped) {
      const std::size_t turn = next++;
      if (turn >= cells.size()) return;
      const std::size_t nth = order[turn];
      try {
        search_cell(cells[nth], options);
      } catch (const MistakenRun& mistake) {
        const std::scoped_lock lock(mutex);
        mistakes.try_emplace(turn, err::kUnderFault(mistake.cause, column_name(cells[nth].fault)),
                             mistake.run);
        stopped = true;
      } catch (const std::bad_alloc&) {
        const std::scoped_lock lock(mutex);
        crowded_out.insert(nth);
      }
      const std::scoped_lock lock(mutex);
      if (options.progress) options.progress(++done);
    }
  });
  if (!mistakes.empty()) throw MistakenRun(mistakes.begin()->second);
  for (const std::size_t nth : crowded_out) {
    cells[nth] = plan.blank_cell(options.shard.piece(nth));
    search_cell(cells[nth], options);
  }
  return {std::move(plan), std::move(cells)};
}

}  // namespace locklab
