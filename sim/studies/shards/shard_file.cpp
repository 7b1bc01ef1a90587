#include "sim/studies/shards/shard_file.hpp"

#include <fmt/format.h>

#include <map>

#include "model/support/json_file.hpp"
#include "model/support/version.hpp"
#include "sim/survey/survey.hpp"

namespace locklab {
namespace {

constexpr int kShardFormat = 2;

ShardFile open_shard(const std::string& path, const std::string& text) {
  ShardFile file{path};
  file.object = file.read([&] { return parse_json_file(text); });
  if (!file.object.contains("shard")) {
    throw InputError(
        fmt::format("{} is not a finished shard: give what test or matrix printed with --shard I/N, "
                    "on exit code 0, 1 or 3",
                    path));
  }
  file.shard = file.read([&] {
    const std::uint64_t place = whole_number(file.object.at("shard").at("index"));
    const std::uint64_t count = whole_number(file.object.at("shard").at("count"));
    if (place < 1 || place > count || count > kMostShards || !file.search().is_object())
      throw InputError("it does not say which part of which search it is");
    if (const Json& made_by = file.search().at("version");
        !file.is_outdated() && (made_by != version() || file.search().at("format") != kShardFormat))
      throw InputError(
          fmt::format("locklab {} made it, and this is {}", excerpt(made_by.get<std::string>()), version()));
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
  throw InputError(
      fmt::format("{} and {} are not parts of one search, since they differ in {}: run every shard "
                  "with the same designs and flags",
                  first.path, file.path, excerpt(*difference)));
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
  throw InputError(fmt::format("shards are missing: {}. Run them, and give all {} files",
                               fmt::join(missing, ", "), count));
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
      throw InputError(fmt::format("{} and {} are both shard {}/{}: give each shard once",
                                   earlier->second.path, path, shard.index + 1, shard.count));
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
  throw InputError(fmt::format("{} stands where a whole number should", excerpt(value.dump())));
}

}  // namespace locklab
