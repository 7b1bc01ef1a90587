#include "sim/check/any_clients.hpp"

#include <algorithm>

#include "sim/check/strangers_proof.hpp"
#include "sim/check/views.hpp"
#include "sim/run/elapsed.hpp"
#include "sim/survey/survey.hpp"

namespace locklab {
namespace {

class ClientsSearch {
 public:
  ClientsSearch(const Design& design, const Scenario& scenario, const CheckOptions& options)
      : options_(options),
        result_{.method = Method::check, .design = design, .scenario = fit_to_design(design, scenario)},
        open_(scenario.properties) {
    for (const Property property : kProperties) {
      if (open_.has(property)) result_.findings.push_back({property, Verdict::unknown});
    }
  }

  Result run() {
    // So many can show a double hold. A search of them also says whether a proof would be empty.
    const int enough = std::min(result_.scenario.holders + 1, kMaxClients);
    for (int clients = 1; clients <= kMaxClients && !open_.empty(); ++clients) {
      search(clients, clients >= enough);
      if (clients == enough && result_.scenario.holders < kMaxClients) prove(clients);
    }
    result_.stats.seconds = seconds_since(start_);
    return std::move(result_);
  }

 private:
  [[nodiscard]] Scenario scenario_of(int clients) const {
    Scenario scenario = result_.scenario;
    scenario.any_clients = false;
    scenario.clients = clients;
    scenario.properties = open_;
    return scenario;
  }

  [[nodiscard]] CheckOptions limits_left() const {
    CheckOptions options = options_.less(result_.stats.states, start_);
    options.settled = {};
    return options;
  }

  Finding& finding_of(Property property) {
    return *std::ranges::find(result_.findings, property, &Finding::property);
  }

  void settle(Finding finding) {
    open_.remove(finding.property);
    if (options_.settled && finding.verdict != Verdict::unknown) options_.settled(finding);
    finding_of(finding.property) = std::move(finding);
  }

  void search(int clients, bool are_enough) {
    Result found = check(result_.design, scenario_of(clients), limits_left());
    result_.stats.states += found.stats.states;
    result_.stats.runs += found.stats.runs;
    result_.stats.bytes = std::max(result_.stats.bytes, found.stats.bytes);
    result_.exercised |= found.exercised;
    for (Finding& finding : found.findings) {
      const bool is_covered = finding.verdict == Verdict::holds || is_empty_proof(finding);
      // With several products, rivals may take more clients to meet.
      const bool stays_empty = is_empty_proof(finding) && are_enough && clients > result_.scenario.deals();
      if (is_covered && !stays_empty) {
        finding_of(finding.property).reason = {.limit = Limit::clients, .covered = clients};
      } else if (finding.verdict == Verdict::unknown && !stays_empty && clients > 2) {
        open_.remove(finding.property);
      } else {
        settle(std::move(finding));
      }
    }
  }

  // A view is much the smaller, but fits fewer locks.
  void prove(int clients) {
    constexpr std::uint64_t kLargestViewOfOne = 500'000;  // states
    if (open_.empty()) return;
    checking::Views views(result_.design, scenario_of(clients), limits_left());
    views.prove(open_, kLargestViewOfOne);
    take({views.proved(), views.states()});
    if (!open_.empty())
      take(checking::prove_among_strangers(result_.design, scenario_of(clients), limits_left()));
  }

  void take(const checking::Proof& proof) {
    result_.stats.states += proof.states;
    for (const Property property : kProperties) {
      if ((proof.proved & open_).has(property)) settle({property, Verdict::holds});
    }
  }

  const CheckOptions& options_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Result result_;
  Properties open_;
};

}  // namespace

Result check_any_clients(const Design& design, const Scenario& scenario, const CheckOptions& options) {
  return ClientsSearch(design, scenario, options).run();
}

}  // namespace locklab
