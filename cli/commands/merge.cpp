#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/io/check_meter.hpp"
#include "cli/io/matrix_outputs.hpp"
#include "cli/io/outputs.hpp"
#include "model/support/error.hpp"
#include "model/support/json_file.hpp"
#include "sim/check/contention.hpp"
#include "sim/studies/shards/matrix_shards.hpp"
#include "sim/studies/shards/test_shards.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kShardsNeedReal{
    "these shards ran on real servers: add --real, so that the counterexamples do too",
    "这些分片是在真实服务器上运行的：请加上 --real，让反例也在上面运行"};
constexpr DiagnosticId<> kMatrixHasManyTraces{
    "a matrix has many counterexamples: in place of --trace, give --html DIR to save them all",
    "矩阵有很多反例：请把 --trace 换成 --html DIR，全部保存"};
constexpr DiagnosticId<> kForeignShard{"it is of neither test nor matrix",
                                       "它既不属于 test，也不属于 matrix"};
constexpr DiagnosticId<> kShardFile{"shard", "分片"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

void note_search_is_repeated(Language language) {
  note(pick(language, "These shards are of format 1, whose results may differ from today's. Searching again.",
            "这些分片是格式 1，其结果可能与现在的不同，正在重新搜索。"));
}

ExitCode merge_tests(const std::vector<ShardFile>& files, const Arguments& arguments) {
  MergedSweep merged = merge_test_shards(files);
  merged.options.jobs = jobs(arguments);
  Outputs outputs(arguments);
  if (merged.options.runs != SearchOptions{}.runs) outputs.options.runs = merged.options.runs;
  const std::optional<RealReplay> real = real_replay(arguments);
  if (real) require_real_replay(merged.scenario);
  if (merged.real && !real) throw InputError(err::kShardsNeedReal());

  if (files.front().is_outdated()) {
    note_search_is_repeated(outputs.options.language);
    SearchOptions again = merged.options;
    if (real && merged.real) again.conformance = real->conformance_checks(merged.scenario);
    merged.swept = sweep(merged.design, merged.scenario, again);
  }
  Result result = explain(merged.design, merged.scenario, merged.options, merged.swept);
  reject_empty_proof(result);
  if (const auto refuted = real ? confirm_for_real(result, *real, outputs) : std::nullopt) return *refuted;
  if (merged.real && result.real) result.real = sum_of(*merged.real, *result.real);
  outputs.show(result);
  outputs.save(result);
  return exit_code(result);
}

Matrix search_again(const ShardFile& file, const Arguments& arguments) {
  auto [plan, options] = matrix_search_of(file);
  options.jobs = jobs(arguments);
  note_search_is_repeated(language(arguments));
  return search_with_progress(plan, options, language(arguments));
}

ExitCode merge_matrices(const std::vector<ShardFile>& files, const Arguments& arguments) {
  if (arguments.has("--trace")) throw InputError(err::kMatrixHasManyTraces());
  Matrix matrix =
      files.front().is_outdated() ? search_again(files.front(), arguments) : merge_matrix_shards(files);
  MatrixOutputs(arguments).show(std::move(matrix));
  return ExitCode::ok;
}

ExitCode run_merge(const Arguments& arguments) {
  const std::vector<ShardFile> files = open_shards(arguments.texts("FILE..."), [](const std::string& path) {
    return read_file(path, err::kShardFile(), kMaxJsonBytes / 1024);
  });
  const Json command = files.front().search().value("command", Json());
  if (command == "test") return merge_tests(files, arguments);
  if (command == "matrix") return merge_matrices(files, arguments);
  files.front().refuse(err::kForeignShard());
}

}  // namespace

Command merge_command() {
  return {
      .name = "merge",
      .summary = "Join the shards of a test or a matrix into its whole result",
      .details =
          "It prints what the command would have printed without --shard, and has its exit code.\n"
          "The files stand alone: it needs no design.",
      .parameters = {{"FILE...", "", "What each shard printed, in any order", true},
                     jobs_flag(),
                     {"--real", "", "Replay the counterexamples on real Redis servers"},
                     server_flag(),
                     database_flag(),
                     {"--trace", "FILE", "For test: save the first counterexample"},
                     {"--html", "PATH", "For test, the page to write; for matrix, the folder"},
                     json_flag()},
      .examples = {"locklab merge part-1.json part-2.json", "locklab merge part-*.json --html site"},
      .run = run_merge,
  };
}

}  // namespace locklab::cli
