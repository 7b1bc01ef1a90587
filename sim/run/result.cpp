#include "sim/run/result.hpp"

namespace locklab {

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
  for (const Finding& finding : result.findings) {
    if (finding.verdict == Verdict::violated) return &finding;
  }
  return nullptr;
}

}  // namespace locklab
