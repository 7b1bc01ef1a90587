#include "sim/studies/stress_result.hpp"

#include <nlohmann/json.hpp>

namespace locklab {

Scenario scenario_to_search(const Design& design, const Scenario& sale) {
  const Settings all = settings_from_json(scenario_json(sale));
  Settings kept;
  for (const char* setting : {"nodes", "replicas", "users", "products", "holders"})
    kept[setting] = all.at(setting);
  Scenario scenario = scenario_for(design, kept);
  scenario.faults |= sale.faults;
  return scenario;
}

}  // namespace locklab
