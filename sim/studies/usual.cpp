#include "sim/studies/usual.hpp"

#include <algorithm>
#include <set>

#include "model/support/text.hpp"
#include "sim/check/any_clients.hpp"
#include "sim/survey/endless.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kFaultCannotStrike{
    "--faults asks for {0}, which cannot strike, since {1}, or leave {0} out",
    "--faults 要求 {0}，但它不可能发生，因为{1}，或者去掉 {0}"};
constexpr DiagnosticId<1> kTwoDesignsOneName{
    "two designs are named {0}, and each row needs a name of its own: leave one out, or rename its file",
    "有两个设计都叫 {0}，而每一行需要不同的名字：请去掉一个，或给文件改名"};

}  // namespace locklab::err

namespace locklab {

CheckOptions usual_check_options(const Scenario& scenario, bool is_endless) {
  // Where there is no proof, one number of clients after another is searched until this is used up.
  constexpr std::uint64_t kStatesForAnyClients = 3'000'000;
  if (is_endless) return {.max_states = kStatesIfEndless};
  return scenario.any_clients ? CheckOptions{.max_states = kStatesForAnyClients} : CheckOptions{};
}

Result check_as_asked(const Design& design, const Scenario& scenario, const CheckOptions& options) {
  return scenario.any_clients ? check_any_clients(design, scenario, options)
                              : check(design, scenario, options);
}

// Fewer runs than for one test, so that the few cells that need them do not take most of the time.
MatrixOptions usual_matrix_options() { return {.runs = 4'000}; }

// A review should be there in half a minute, and says what it left open.
MatrixOptions usual_review_options() {
  MatrixOptions options = usual_matrix_options();
  options.check.max_states = 500'000;
  return options;
}

void require_each_fault_can_strike(const std::vector<Scenario>& scenarios) {
  for (const Fault fault : kFaults) {
    const auto obstacle = [&](const Scenario& it) { return why_fault_cannot_strike(fault, it); };
    if (!scenarios.front().faults.has(fault) ||
        !std::ranges::all_of(scenarios, [&](const Scenario& it) { return obstacle(it).has_value(); }))
      continue;
    throw InputError(
        err::kFaultCannotStrike(name(fault), obstacle(scenarios.front()).value_or(Diagnostic{})));
  }
}

MatrixPlan plan_matrix(const std::vector<Design>& designs, const Settings& given) {
  MatrixPlan plan;
  if (given.contains("faults")) plan.faults = make_scenario(given).faults;
  std::set<std::string> names;
  for (const Design& design : designs) {
    if (!names.insert(design.name).second) throw InputError(err::kTwoDesignsOneName(excerpt(design.name)));
    plan.rows.push_back({design, scenario_for(design, given)});
    plan.rows.back().scenario.faults = plan.faults;
  }
  return plan;
}

}  // namespace locklab
