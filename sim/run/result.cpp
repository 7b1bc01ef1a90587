#include "sim/run/result.hpp"
#include "model/support/error.hpp"

namespace locklab {

std::string_view limit_name(Limit limit) {
  switch (limit) {
    case Limit::states:
      return "states";
    case Limit::time:
      return "time";
    case Limit::memory:
      return "memory";
    case Limit::interrupted:
      return "interrupted";
    case Limit::timing:
      return "timing";
    case Limit::mismatch:
      return "mismatch";
    case Limit::clients:
      return "clients";
    case Limit::unnamed_tasks:
      return "unnamed-tasks";
    case Limit::outside_wait:
      return "outside-wait";
    case Limit::no_lock_key:
      return "no-lock-key";
    case Limit::long_runs:
      return "long-runs";
    case Limit::no_entry:
      return "no-entry";
    case Limit::no_rivals:
      return "no-rivals";
    case Limit::too_few_rivals:
      return "too-few-rivals";
  }
  broken("every limit has a name");
}

bool is_empty_proof(const Finding& finding) {
  return finding.reason && finding.reason->limit >= Limit::no_entry;
}

bool is_vacuous(const Finding& finding, const Result& result) {
  constexpr Properties kAboutCalls{Property::oversell, Property::lost_update, Property::duplicate_order,
                                   Property::foreign_release};
  if (result.method == Method::replay || result.design.program) return false;
  return (finding.verdict == Verdict::holds || finding.verdict == Verdict::not_found) &&
         kAboutCalls.has(finding.property) && !result.exercised.has(finding.property);
}

const Finding* first_violation(const Result& result) {
  const Finding* first = nullptr;
  for (const Finding& finding : result.findings) {
    if (finding.verdict == Verdict::violated && (first == nullptr || finding.property == result.claimed))
      first = &finding;
  }
  return first;
}

Properties properties_with(const Result& result, Verdict verdict) {
  Properties found;
  for (const Finding& finding : result.findings) {
    if (finding.verdict == verdict) found.add(finding.property);
  }
  return found;
}

}  // namespace locklab
