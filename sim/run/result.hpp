// What a search or a replay found.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/support/obstacles.hpp"
#include "model/trace/trace.hpp"

namespace locklab {

// Why a search has no verdict.
enum class Limit : std::uint8_t {
  states,
  time,
  memory,
  interrupted,
  timing,
  mismatch,  // a real server disagreed with the model
  clients,   // it holds for some numbers of them, but has no proof for all
  // Of a probe.
  unnamed_tasks,  // it could not tell a second holder from one that came in again
  outside_wait,   // a client waited in vain for something other than Redis
  no_lock_key,
  long_runs,  // most were cut, or a violation's was unless its clients overslept
  // The search ended, but its proof of `double-hold` would be empty.
  no_entry,
  no_rivals,
  too_few_rivals,  // for the scenario's holders
};

// As in the JSON.
std::string_view limit_name(Limit limit);

struct UnknownReason {
  Limit limit{};
  Obstacle obstacle{};       // timing: what the design does
  int line = 0;              // timing: where, if that is known
  std::string disagreement;  // mismatch
  int covered = 0;           // clients: it holds for up to so many
};

// How often a probe's violation came again when its schedule was run again.
struct Repeats {
  int seen = 0;
  int tried = 0;
};

struct Finding {
  Property property{};
  Verdict verdict{};
  std::optional<Trace> counterexample;  // if violated
  std::optional<UnknownReason> reason;  // if unknown
  std::optional<Repeats> repeats;
};

struct Stats {
  std::uint64_t runs = 0;
  std::uint64_t cut_runs = 0;  // runs that were still going at the limit on their length
  std::uint64_t states = 0;
  double seconds = 0;
  std::uint64_t bytes = 0;  // that the states took
};

// The runs of a probe in which a client died of an error, before any fault.
struct ClientErrors {
  std::uint64_t runs = 0;
  std::string ending;  // of the first, as in "exited with status 1"
  std::vector<std::string> last_lines;
};

// A failover that a real Sentinel made.
struct SentinelStats {
  Millis failover{};     // from the master's death until Sentinel named its successor
  Millis saved_lease{};  // the trace's, before it was scaled
};

// What real servers confirmed.
struct RealStats {
  std::string server;  // its version
  std::uint64_t runs = 0;
  std::uint64_t commands = 0;
  std::uint64_t mismatches = 0;
  std::string name = "Redis";  // or Valkey
  std::string zookeeper;       // its version, if a run used it
  std::optional<SentinelStats> sentinel;
  std::string database = "SQLite";  // the shop's, or MariaDB and its version
};

// The states of a small exhaustive search. The first is where every run begins.
struct StateGraph {
  struct Step {
    std::size_t from = 0;
    std::size_t to = 0;
    std::string label;
    Properties violated;
  };
  std::vector<std::string> states;  // labels of several lines
  std::vector<Step> steps;
};

enum class Method : std::uint8_t { test, replay, check };

struct Result {
  Method method{};
  Design design;
  Scenario scenario;
  std::vector<Finding> findings;  // one for each of the scenario's properties, in their order
  Stats stats;
  std::optional<std::uint64_t> seed;
  std::optional<RealStats> real;
  std::optional<std::vector<int>> dead_lines;  // of the design, if a search of every state never ran them
  std::optional<StateGraph> graph;
  ClientErrors client_errors;
  Millis longest_compared{};  // of the spans with which an exhaustive search saw two clock readings compared
  std::optional<Property> claimed;  // by the trace that was replayed
  Properties exercised;             // some run made the call that the property is about: an order, say
};

// Whether it is unknown only because nothing put it to the test.
bool is_empty_proof(const Finding& finding);

// Whether it holds, or was not found, only because no run made the call that it is about.
bool is_vacuous(const Finding& finding, const Result& result);

// The finding of the claimed property if that is violated, or else of the first that is; or null.
const Finding* first_violation(const Result& result);

Properties properties_with(const Result& result, Verdict verdict);

}  // namespace locklab
