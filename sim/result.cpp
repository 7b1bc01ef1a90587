#include "sim/result.hpp"

namespace locklab {

const Finding* first_violation(const Result& result) {
  for (const Finding& finding : result.findings) {
    if (finding.verdict == Verdict::violated) return &finding;
  }
  return nullptr;
}

}  // namespace locklab
