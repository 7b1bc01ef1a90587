#include "sim/check.hpp"

#include "sim/check/search.hpp"

namespace locklab {

Result check(const Design& design, const Scenario& scenario, const CheckOptions& options) {
  return checking::search(design, scenario, options);
}

}  // namespace locklab
