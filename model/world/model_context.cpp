#include "model/world/model_context.hpp"

#include "model/lua/programs/exact_programs.hpp"
#include "model/world/idle_cost.hpp"

namespace locklab {

ModelContext::ModelContext(const Design& design, const Scenario& bounds, Approximation seen)
    : scenario(bounds),
      approximation(std::move(seen)),
      sights(sights_of(design, bounds)),
      own_programs(exact_programs(design, bounds)),
      programs(*own_programs),
      idle_cost(measure_idle_cost(design, bounds)) {}

ModelContext::ModelContext(const Design& design, Programs& borrowed, const Scenario& bounds,
                           Approximation seen)
    : scenario(bounds),
      approximation(std::move(seen)),
      sights(sights_of(design, bounds)),
      programs(borrowed),
      idle_cost(measure_idle_cost(design, bounds)) {}

}  // namespace locklab
