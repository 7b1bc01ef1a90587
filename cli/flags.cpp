#include "cli/flags.hpp"

#include <sched.h>

#include <algorithm>

#include "model/error.hpp"

namespace locklab::cli {
namespace {

constexpr int kMaxJobs = 256;

// A batch system or taskset may allow fewer cores than the machine has.
int usable_cores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return std::clamp(CPU_COUNT(&cores), 1, kMaxJobs);
}

}  // namespace

Parameter design_operand() {
  return {"DESIGN", "", "A built-in design (see locklab list), or a .lua file", true};
}

Parameter trace_operand() { return {"TRACE", "", "A run that --trace or the demo saved", true}; }

Parameter json_flag() { return {"--json", "", "Print one JSON object in place of the text"}; }

Language language(const Arguments& arguments) { return parse_language(arguments.text("--lang", "en")); }

Parameter jobs_flag() {
  return {"--jobs", "N", "Threads to search with; the result is the same (all cores)"};
}

int jobs(const Arguments& arguments) {
  return static_cast<int>(arguments.number("--jobs", 1, kMaxJobs).value_or(usable_cores()));
}

Parameter server_flag() {
  return {"--server", "PATH", "The redis-server to start, or a script that starts one (the installed Redis)"};
}

std::optional<RealReplay> real_replay(const Arguments& arguments) {
  if (arguments.has("--real")) return RealReplay(arguments.text("--server"));
  if (arguments.has("--server")) throw InputError("--server starts nothing by itself: add --real");
  return std::nullopt;
}

}  // namespace locklab::cli
