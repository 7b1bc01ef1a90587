#include "sim/studies/shards/test_shards.hpp"

#include <algorithm>
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kShardShort{"it has not made its share of the runs", "它没有完成自己那一份运行"};
constexpr DiagnosticId<> kViolationWithoutRun{"a violation names no run", "某个违反没有指明是哪次运行"};
constexpr DiagnosticId<> kShardProperties{"it has other properties than its scenario",
                                          "它的性质与它的场景不符"};

}  // namespace locklab::err

namespace locklab {
namespace {

Sweep sweep_from(const ShardFile& file, const MergedSweep& whole) {
  const Json& stats = file.object.at("stats");
  Sweep swept{{.runs = whole_number(stats.at("runs")),
               .cut_runs = whole_number(stats.at("cut_runs")),
               .seconds = stats.at("seconds").get<double>()}};
  if (swept.stats.runs != file.shard.share(whole.options.runs)) throw InputError(err::kShardShort());
  Properties judged;
  for (const Json& finding : file.object.at("results")) {
    const Property property = parse_property(finding.at("property").get<std::string>());
    judged.add(property);
    for (const Json& run : finding.value("unserved_runs", Json::array()))
      swept.note_unserved(property, whole_number(run));
    for (const Json& run : finding.value("first_runs", Json::array()))
      swept.note(property, whole_number(run));
    if (finding.at("verdict") != name(Verdict::violated) || swept.violations.contains(property)) continue;
    if (!swept.unserved.contains(property)) throw InputError(err::kViolationWithoutRun());
    swept.looping[property] = swept.unserved[property];
  }
  if (judged != whole.scenario.properties) throw InputError(err::kShardProperties());
  swept.exercised = exercised_in(file.object.at("results"));
  return swept;
}

RealStats real_from(const Json& real) {
  return {.server = real.at("server").get<std::string>(),
          .runs = whole_number(real.at("runs")),
          .commands = whole_number(real.at("commands")),
          .name = real.value("name", RealStats{}.name),
          .zookeeper = real.value("zookeeper", "")};
}

// Shards may have run on different servers: "7.0.15/8.8.0".
void add_unlisted(std::string& list, const std::string& item) {
  if (!item.empty() && std::ranges::count(split(list, '/'), item) == 0)
    list += (list.empty() ? "" : "/") + item;
}

}  // namespace

MergedSweep merge_test_shards(const std::vector<ShardFile>& files) {
  const Json& search = files.front().search();
  MergedSweep merged = files.front().read([&] {
    const Trace subject = subject_from(search.at("design"));
    return MergedSweep{subject.design,
                       subject.scenario,
                       {.runs = whole_number(search.at("runs")), .seed = whole_number(search.at("seed"))}};
  });
  for (const ShardFile& file : files) {
    file.read([&] {
      if (search.at("real").get<bool>() && !merged.real) merged.real.emplace();
      if (file.is_outdated()) return;
      merged.swept.add(sweep_from(file, merged));
      if (merged.real) merged.real = sum_of(*merged.real, real_from(file.object.at("shard").at("real")));
    });
  }
  return merged;
}

RealStats sum_of(RealStats one, const RealStats& other) {
  if (one.server.empty()) one.name = other.name;
  if (!other.server.empty()) add_unlisted(one.name, other.name);
  add_unlisted(one.server, other.server);
  add_unlisted(one.zookeeper, other.zookeeper);
  one.runs += other.runs;
  one.commands += other.commands;
  one.mismatches += other.mismatches;
  return one;
}

}  // namespace locklab
