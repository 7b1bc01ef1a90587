// The bounds of a search: how many of everything, how long things take, which faults may strike.
#pragma once
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>

#include "model/time.hpp"
#include "model/vocabulary.hpp"

namespace locklab {

inline constexpr int kMaxClients = 16;
inline constexpr int kMaxNodes = 9;
inline constexpr int kMaxReplicas = 4;
inline constexpr int kMaxThreads = 8;

struct Scenario {
  int clients = 3;
  int threads = 1;
  int rounds = 1;
  int attempts = 2;
  int nodes = 1;
  int replicas = 1;
  int stock = 1;
  int budget = 1;
  Millis lease{30'000};
  Millis work{20'000};  // two thirds of the lease, unless it is set
  Millis latency{1};
  Millis timeout{1'000};
  Faults faults{Fault::slow_work, Fault::crash, Fault::pause, Fault::failover};
  Properties properties{std::span<const Property>(kProperties)};

  [[nodiscard]] Millis retry() const { return lease / 3; }
  bool operator==(const Scenario&) const = default;
};

// Scenario values as a user writes them, by flag name without its dashes: {"lease", "30s"}.
using Settings = std::map<std::string, std::string, std::less<>>;

struct SettingInfo {
  std::string_view name;
  std::string_view kind;  // N, DURATION or LIST
  std::string_view help;
};
std::span<const SettingInfo> setting_infos();

// Throws an InputError that names the setting which is unknown, malformed or past its limit.
Scenario make_scenario(const Settings& settings);

// The fewest settings that, laid over `defaults`, make `scenario`.
Settings settings_for(const Scenario& scenario, const Settings& defaults = {});

// A scenario file, and the "scenario" of a trace or a result, is one JSON object with the flags' names.
nlohmann::ordered_json scenario_json(const Scenario& scenario);
Settings settings_from_json(const nlohmann::ordered_json& object);

}  // namespace locklab
