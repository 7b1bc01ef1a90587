#include "sim/studies/shards/shard_file.hpp"

#include <fmt/format.h>

#include <map>

#include "model/support/error.hpp"
#include "model/support/json_file.hpp"
#include "model/support/version.hpp"
#include "sim/survey/survey.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kUnfinishedShard{
    "{0} is not a finished shard: give what test or matrix printed with --shard I/N, on exit code 0, 1 or 3",
    "{0} 不是完成了的分片：请给出 test 或 matrix 带 --shard I/N 且以退出码 0、1 或 3 结束时的输出"};
constexpr DiagnosticId<> kShardUnplaced{"it does not say which part of which search it is",
                                        "它没有说明自己是哪次搜索的哪一部分"};
constexpr DiagnosticId<2> kShardVersion{"locklab {0} made it, and this is {1}",
                                        "它由 locklab {0} 生成，而现在的版本是 {1}"};
constexpr DiagnosticId<3> kShardsDiffer{
    "{0} and {1} are not parts of one search, since they differ in {2}: run every shard with the same "
    "designs and flags",
    "{0} 和 {1} 不属于同一次搜索，它们的 {2} 不同：请用相同的设计和选项运行每个分片"};
constexpr DiagnosticId<2> kShardsMissing{"shards are missing: {0}. Run them, and give all {1} files",
                                         "缺少分片：{0}。请运行它们，并给出全部 {1} 个文件"};
constexpr DiagnosticId<4> kShardTwice{"{0} and {1} are both shard {2}/{3}: give each shard once",
                                      "{0} 和 {1} 都是分片 {2}/{3}：每个分片只给一次"};
constexpr DiagnosticId<1> kNotWhole{"{0} stands where a whole number should", "{0} 出现在应当是整数的位置"};

}  // namespace locklab::err

namespace locklab {
namespace {

constexpr int kShardFormat = 2;

ShardFile open_shard(const std::string& path, const std::string& text) {
  ShardFile file{path};
  file.object = file.read([&] { return parse_json_file(text); });
  if (!file.object.contains("shard")) {
    throw InputError(err::kUnfinishedShard(path));
  }
  file.shard = file.read([&] {
    const std::uint64_t place = whole_number(file.object.at("shard").at("index"));
    const std::uint64_t count = whole_number(file.object.at("shard").at("count"));
    if (place < 1 || place > count || count > kMostShards || !file.search().is_object())
      throw InputError(err::kShardUnplaced());
    if (const Json& made_by = file.search().at("version");
        !file.is_outdated() && (made_by != version() || file.search().at("format") != kShardFormat))
      throw InputError(err::kShardVersion(excerpt(made_by.get<std::string>()), version()));
    return Shard{place - 1, count};
  });
  return file;
}

// Such as "seed" or "design/scenario/clients". The order of fields, which other tools may change, is no
// difference.
std::optional<std::string> first_difference(const Json& one, const Json& other) {
  const nlohmann::json patch = nlohmann::json::diff(nlohmann::json(one), nlohmann::json(other));
  if (patch.empty()) return std::nullopt;
  return patch.front().at("path").get<std::string>().substr(1);
}

void require_one_search(const ShardFile& first, const ShardFile& file) {
  std::optional<std::string> difference = first_difference(first.search(), file.search());
  if (!difference && first.shard.count != file.shard.count) difference = "the number of shards";
  if (!difference) return;
  throw InputError(err::kShardsDiffer(first.path, file.path, excerpt(*difference)));
}

void require_every_shard(const std::map<std::uint64_t, ShardFile>& files, std::uint64_t count) {
  constexpr std::size_t kMostNamed = 10;
  std::vector<std::string> missing;
  for (std::uint64_t index = 0; index < count && missing.size() < kMostNamed; ++index) {
    if (!files.contains(index)) missing.push_back(fmt::format("{}/{}", index + 1, count));
  }
  if (missing.empty()) return;
  if (const std::uint64_t more = count - files.size() - missing.size(); more > 0)
    missing.push_back(fmt::format("and {} more", more));
  throw InputError(err::kShardsMissing(fmt::to_string(fmt::join(missing, ", ")), count));
}

}  // namespace

Json shard_object(std::string_view command, Shard shard, const Json& search) {
  Json whole{{"command", command}, {"format", kShardFormat}, {"version", version()}};
  whole.update(search);
  return {{"index", shard.index + 1}, {"count", shard.count}, {"search", whole}};
}

std::vector<ShardFile> open_shards(const std::vector<std::string>& paths,
                                   const std::function<std::string(const std::string&)>& read) {
  std::map<std::uint64_t, ShardFile> files;
  for (const std::string& path : paths) {
    ShardFile file = open_shard(path, read(path));
    if (!files.empty()) require_one_search(files.begin()->second, file);
    const Shard shard = file.shard;
    if (const auto [earlier, fresh] = files.try_emplace(shard.index, std::move(file)); !fresh) {
      throw InputError(err::kShardTwice(earlier->second.path, path, shard.index + 1, shard.count));
    }
  }
  require_every_shard(files, files.begin()->second.shard.count);
  std::vector<ShardFile> in_order;
  for (auto& [index, file] : files) in_order.push_back(std::move(file));
  return in_order;
}

Json trace_object(const Trace& trace) {
  Json object = Json::parse(trace_text(trace));
  object.erase("events");
  return object;
}

Trace trace_from(const Json& object) { return parse_trace(object.dump(), "in it"); }

Json subject_object(const Design& design, const Scenario& scenario) {
  Json object = trace_object({design, scenario});
  object["any_stock"] = scenario.any_stock;
  object["any_jump"] = scenario.any_jump;
  return object;
}

Trace subject_from(const Json& object) {
  Trace subject = trace_from(object);
  subject.scenario.any_stock = object.value("any_stock", false);
  subject.scenario = fit_to_design(subject.design, subject.scenario);
  subject.scenario.any_jump = object.value("any_jump", false);
  return subject;
}

Properties exercised_in(const Json& results) {
  Properties exercised;
  for (const Json& finding : results) {
    if (!finding.contains("vacuous"))
      exercised.add(parse_property(finding.at("property").get<std::string>()));
  }
  return exercised;
}

std::uint64_t whole_number(const Json& value) {
  if (value.is_number_unsigned()) return value.get<std::uint64_t>();
  throw InputError(err::kNotWhole(excerpt(value.dump())));
}

}  // namespace locklab
