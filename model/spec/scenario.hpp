// The bounds of a search: how many of everything, how long things take, which faults may strike.
#pragma once
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/spec/vocabulary.hpp"
#include "model/support/diagnostic.hpp"
#include "model/support/ids.hpp"
#include "model/support/time.hpp"

namespace locklab {

inline constexpr int kMaxClients = 16;
inline constexpr int kMaxReplicas = 4;
inline constexpr int kMaxThreads = 8;
inline constexpr Millis kFarthestJump = std::chrono::hours{10'000};

inline constexpr Properties kProvedForAnyClients{Property::double_hold, Property::foreign_release};

// The jumps of a clock that matter to these durations, of which the first is the longest: just past each, and
// twice the first, ahead and then back.
std::vector<Millis> jumps_around(std::span<const Millis> durations);

struct Scenario {
  int clients = 3;
  int threads = 1;
  int rounds = 1;
  int attempts = 2;
  int nodes = 1;
  int replicas = 1;
  int stock = 1;
  int users = 0;  // zero: each request has a user of its own
  int products = 1;
  int holders = 1;
  int budget = 1;
  Millis lease{30'000};
  Millis work{20'000};  // two thirds of the lease, unless it is set
  Millis latency{1};
  Millis timeout{1'000};
  Persistence persistence = Persistence::snapshot;
  WaitScope wait_scope = WaitScope::either;
  Millis downtime{};
  std::vector<Millis> jumps = jumps_around({&lease, 1});
  Drift drift{};
  Isolations isolations{Isolation::read_committed, Isolation::repeatable_read};
  Faults faults{Fault::slow_work, Fault::crash, Fault::pause, Fault::failover};
  Properties properties{Property::double_hold,     Property::oversell, Property::lost_update,
                        Property::foreign_release, Property::stuck,    Property::no_progress};
  std::optional<Millis> recovery;      // how long the lock may stay blocked; none: for any finite time
  std::optional<Millis> fault_length;  // the longest that a fault lasts; none: any time
  bool any_clients = false;  // the question is for every number of them, and `clients` is only where to begin

  // What nobody has set, and a search fits to the design.
  bool any_stock = true;
  bool any_jump = true;
  std::vector<int> larger_stocks;  // at which the design is known to change its ways
  std::vector<Millis> durations;   // the TTLs, deadlines and sleeps that the design is known to use
  std::vector<Millis> thresholds;  // those with which it compares a clock
  bool lease_is_read = true;
  bool fitted = false;

  [[nodiscard]] Millis retry() const { return lease / 3; }
  // Users and products are dealt to the requests in turn, and the deal repeats itself after so many.
  [[nodiscard]] int deals() const { return (users > 0 ? users : 1) * products; }
  // Each user buys each product in turn. Products count from 0. Users count from 1, and are 0 if each request
  // has its own.
  [[nodiscard]] int user_of(int deal) const { return users > 0 ? deal % users + 1 : 0; }
  [[nodiscard]] int product_of(int deal) const { return users > 0 ? deal / users : deal; }
  [[nodiscard]] int requests() const { return clients * threads * rounds; }
  // The stocks that a search covers, and the scenario of one of them.
  [[nodiscard]] std::vector<int> stocks() const;
  [[nodiscard]] Scenario with_stock(int items) const;
  bool operator==(const Scenario&) const = default;
};

// Scenario values as a user writes them, by flag name without its dashes: {"lease", "30s"}.
using Settings = std::map<std::string, std::string, std::less<>>;

struct SettingInfo {
  std::string_view name;
  std::string_view kind;  // N, DURATION, PERCENT, NAME or LIST
  std::string_view help;
};
std::span<const SettingInfo> setting_infos();

// Whether the settings leave the choice of properties to locklab.
bool asks_all_properties(const Settings& settings);

// What becomes of --clients any.
enum class AnyClients : std::uint8_t { refused, taken };

// Throws an InputError that names the setting which is unknown, malformed or past its limit. Where there is a
// design, use scenario_for.
Scenario make_scenario(const Settings& settings, AnyClients any = AnyClients::refused);

// Why the fault can strike in no run of the scenario, and the cure; or nothing.
std::optional<Diagnostic> why_fault_cannot_strike(Fault fault, const Scenario& scenario);

// The fewest settings that, laid over `defaults`, make `scenario`.
Settings settings_for(const Scenario& scenario, const Settings& defaults = {});

// A scenario file, and the "scenario" of a trace or a result, is one JSON object with the flags' names.
nlohmann::ordered_json scenario_json(const Scenario& scenario);
Settings settings_from_json(const nlohmann::ordered_json& object);

}  // namespace locklab
