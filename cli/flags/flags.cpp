#include "cli/flags/flags.hpp"

#include <sched.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kBadShard{
    "--shard cannot be {0}: give I/N, such as 2/8, with I from 1 to N and N at most {1}",
    "--shard 不能是 {0}：请写成 I/N，例如 2/8，其中 I 从 1 到 N，N 最大为 {1}"};
constexpr DiagnosticId<1> kShardIsPartial{"a shard has only part of the result: give {0} to locklab merge",
                                          "分片只有部分结果：请把 {0} 交给 locklab merge"};
constexpr DiagnosticId<> kDatabaseNeedsReal{"--database starts nothing by itself: add --real",
                                            "单用 --database 不会启动任何东西：请加上 --real"};
constexpr DiagnosticId<1> kNoSuchDatabase{"--database cannot be {0}: give sqlite or mariadb",
                                          "--database 不能是 {0}：请给出 sqlite 或 mariadb"};
constexpr DiagnosticId<> kShopIsSqlite{
    "--shop saves a SQLite file: leave out either it or --database mariadb",
    "--shop 保存的是 SQLite 文件：请去掉它，或去掉 --database mariadb"};
constexpr DiagnosticId<> kServerNeedsReal{"--server starts nothing by itself: add --real",
                                          "单用 --server 不会启动任何东西：请加上 --real"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

constexpr int kMaxJobs = 256;
constexpr std::uint64_t kMaxRuns = 1'000'000'000'000;

// A batch system or taskset may allow fewer cores than the machine has.
int usable_cores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return std::clamp(CPU_COUNT(&cores), 1, kMaxJobs);
}

Shard parse_shard(const std::string& text) {
  const auto number_or_zero = [](std::string_view digits) {
    std::uint64_t value = 0;
    return std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end() ? value : 0;
  };
  if (const std::vector<std::string_view> parts = split(text, '/'); parts.size() == 2) {
    const std::uint64_t place = number_or_zero(parts[0]);
    const std::uint64_t count = number_or_zero(parts[1]);
    if (place >= 1 && place <= count && count <= kMostShards) return {place - 1, count};
  }
  throw InputError(err::kBadShard(excerpt(text), kMostShards));
}

}  // namespace

Parameter design_operand() {
  return {"DESIGN", "", "A built-in design (see locklab list), or a .lua file", true};
}

Parameter trace_operand() { return {"TRACE", "", "A run that --trace or the demo saved", true}; }

Parameter junit_flag() { return {"--junit", "FILE", "Write the verdicts as JUnit XML"}; }

Parameter counterexample_trace_flag() {
  return {"--trace", "FILE", "Save the first counterexample, for replay and report"};
}

Parameter counterexample_page_flag() { return {"--html", "FILE", "Draw the first counterexample as a page"}; }

Parameter json_flag() { return {"--json", "", "Print one JSON object in place of the text"}; }

Language language(const Arguments& arguments) { return parse_language(arguments.text("--lang", "en")); }

Parameter jobs_flag() {
  return {"--jobs", "N", "Threads to search with; the result is the same (all cores)"};
}

int jobs(const Arguments& arguments) {
  return static_cast<int>(arguments.number("--jobs", 1, kMaxJobs).value_or(usable_cores()));
}

std::optional<std::uint64_t> given_runs(const Arguments& arguments) {
  return arguments.number("--runs", 1, kMaxRuns);
}

std::optional<std::uint64_t> given_seed(const Arguments& arguments) {
  return arguments.number("--seed", 0, std::numeric_limits<std::uint64_t>::max());
}

Parameter shard_flag() {
  return {"--shard", "I/N", "Do only part I of N, and print it as JSON for locklab merge"};
}

std::optional<Shard> given_shard(const Arguments& arguments,
                                 std::initializer_list<std::string_view> for_merge) {
  if (!arguments.has("--shard")) return std::nullopt;
  for (const std::string_view flag : for_merge) {
    if (arguments.has(flag)) throw InputError(err::kShardIsPartial(flag));
  }
  return parse_shard(arguments.text("--shard"));
}

Parameter server_flag() {
  return {"--server", "PATH", "The redis-server to start, or a script that starts one (the installed Redis)"};
}

Parameter database_flag() {
  return Parameter{"--database", "NAME",
                   "What the real shop runs on: sqlite, or a mariadb that is started (sqlite)"}
      .among(std::array{"sqlite", "mariadb"});
}

real::DatabaseKind given_database(const Arguments& arguments) {
  const std::string given = arguments.text("--database", "sqlite");
  if (folded(given) == "sqlite") return real::DatabaseKind::sqlite;
  if (folded(given) != "mariadb") throw InputError(err::kNoSuchDatabase(excerpt(given)));
  if (arguments.has("--shop")) throw InputError(err::kShopIsSqlite());
  return real::DatabaseKind::mariadb;
}

std::optional<RealReplay> real_replay(const Arguments& arguments) {
  if (arguments.has("--real"))
    return RealReplay(arguments.text("--server"), RealReplay::kTimeout, given_database(arguments));
  if (arguments.has("--database")) throw InputError(err::kDatabaseNeedsReal());
  if (arguments.has("--server")) throw InputError(err::kServerNeedsReal());
  return std::nullopt;
}

}  // namespace locklab::cli
