#include "tests/support/designs.hpp"

#include <fstream>

#include "model/spec/catalogue.hpp"

namespace locklab::testing {

Design built_in(std::string_view name) {
  return load_design(std::string(name), std::string(name), std::string(find_built_in(name).source));
}

Design design_of(std::string source) { return load_design("mine", "mine.lua", std::move(source)); }

Design token_lock_with(std::string_view changes) {
  // On one line, so that `changes` begins on line 2.
  return design_of(
      "UNLOCK = \"if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return "
      "0\" "
      "function take(lock) lock.token = uuid() "
      "return redis.call('SET', lock.key, lock.token, 'NX', 'PX', lock.ttl) end "
      "function give(lock) redis.call('EVAL', UNLOCK, 1, lock.key, lock.token) end "
      "acquire, release = take, give\n" +
      std::string(changes));
}

Scenario scenario_of(const Design& design, Settings flags) { return scenario_for(design, std::move(flags)); }

Settings OracleCell::flags() const {
  return {{"faults", fault},       {"property", "double-hold,oversell,foreign-release,stuck"},
          {"latency", "0ms"},      {"stock", "1"},
          {"persistence", "none"}, {"jump", "30001ms,60s"}};
}

std::vector<OracleCell> oracle_cells() {
  std::ifstream table(LOCKLAB_SOURCE_DIR "/tests/oracle/verdicts.tsv");
  std::string header;
  std::getline(table, header);
  std::vector<OracleCell> cells;
  std::string design;
  std::string fault;
  std::string property;
  std::string verdict;
  int clients = 0;
  int states = 0;
  while (table >> design >> fault >> clients >> property >> verdict >> states) {
    if (cells.empty() || cells.back().design != design || cells.back().fault != fault)
      cells.push_back({design, fault});
    cells.back().violated[parse_property(property)] = verdict == "violated";
  }
  return cells;
}

std::vector<std::string> oracle_designs() {
  std::vector<std::string> names;
  for (const OracleCell& cell : oracle_cells()) {
    if (names.empty() || names.back() != cell.design) names.push_back(cell.design);
  }
  return names;
}

}  // namespace locklab::testing
