#include "model/spec/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "model/spec/vocabulary.hpp"
#include "model/support/embedded.hpp"
#include "model/support/error.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kNoSuchDesign{"there is no built-in design named {0}: {1}",
                                        "没有名为 {0} 的内置设计：{1}"};

}  // namespace locklab::err

namespace locklab {

std::span<const EmbeddedFile> design_files();

namespace {

constexpr auto kEntries = std::to_array<BuiltIn>({
    {"none", Group::ladder},
    {"setnx", Group::ladder},
    {"setnx-expire", Group::ladder, "setnx-then-expire"},
    {"getset", Group::ladder, "client-clock-takeover"},
    {"set-nx-px", Group::ladder},
    {"token-get-del", Group::ladder, "get-then-del"},
    {"token-lua", Group::ladder, "paused-writer"},
    {"watchdog", Group::ladder},
    {"token-wait", Group::ladder},
    {"redlock", Group::ladder, "redlock-node-forgets"},
    {"fencing", Group::ladder},
    {"fencing-writes", Group::ladder},
    {"local-mutex", Group::tutorials},
    {"setnx-no-finally", Group::tutorials},
    {"getset-stale", Group::tutorials},
    {"spin-lock", Group::tutorials},
    {"ttl-repair", Group::tutorials},
    {"sold-out-leak", Group::tutorials},
    {"check-then-decrement", Group::tutorials},
    {"guarded-decrement", Group::tutorials},
    {"one-order", Group::tutorials},
    {"unlock-before-commit", Group::tutorials},
    {"stock-in-redis", Group::tutorials},
    {"redisson", Group::tutorials},
    {"redisson-replicas", Group::tutorials},
    {"redisson-lease", Group::tutorials},
    {"redisson-fair", Group::tutorials},
    {"db-unique", Group::tutorials},
    {"stale-snapshot", Group::tutorials},
    {"unique-order", Group::tutorials},
    {"for-update", Group::tutorials},
    {"optimistic-lock", Group::tutorials},
    {"lock-order-deadlock", Group::tutorials},
    {"get-lock", Group::tutorials},
    {"zookeeper-no-retry", Group::tutorials},
    {"zookeeper", Group::tutorials},
    {"zookeeper-container", Group::tutorials},
    {"zookeeper-fenced", Group::tutorials},
    {"semaphore", Group::sharing},
    {"read-write", Group::sharing},
    {"redisson-read-write", Group::sharing},
    {"moutai-oversell", Group::incidents},
    {"moutai-oversell-mended", Group::incidents},
    {"transactional-counter", Group::incidents},
    {"transactional-counter-mended", Group::incidents},
    {"reentrant-event-loop", Group::incidents},
    {"reentrant-event-loop-mended", Group::incidents},
    {"resent-acquire", Group::incidents},
    {"resent-acquire-mended", Group::incidents},
    {"watchdog-gives-up", Group::incidents},
    {"wait-after-reconnect", Group::incidents},
    {"wait-for-one-replica", Group::incidents},
    {"expired-on-arrival", Group::incidents},
    {"expired-on-arrival-mended", Group::incidents},
    {"redlock-node-forgets-mended", Group::incidents},
});

BuiltIn with_source(BuiltIn design) {
  const auto files = design_files();
  const auto file = std::ranges::find(files, fmt::format("{}.lua", design.name), &EmbeddedFile::name);
  ensure(file != files.end(), "every design of the catalogue has a file");
  design.source = file->text;
  return design;
}

}  // namespace

std::string_view name(Group group) {
  constexpr auto kNames = std::to_array<std::string_view>({"ladder", "tutorials", "sharing", "incidents"});
  return kNames.at(static_cast<std::size_t>(group));
}

std::span<const BuiltIn> catalogue() {
  static const auto designs = [] {
    std::array<BuiltIn, kEntries.size()> all;
    std::ranges::transform(kEntries, all.begin(), with_source);
    return all;
  }();
  return designs;
}

std::span<const BuiltIn> catalogue(Group group) {
  return std::ranges::equal_range(catalogue(), group, {}, &BuiltIn::group);
}

const BuiltIn& find_built_in(std::string_view name) {
  const std::string wanted = folded(name);
  std::vector<std::string_view> names;
  for (const BuiltIn& design : catalogue()) {
    if (design.name == wanted || (!wanted.empty() && design.incident == wanted)) return design;
    names.push_back(design.name);
  }
  throw InputError(err::kNoSuchDesign(excerpt(name), suggest(name, names)));
}

Design open_built_in(const BuiltIn& entry) {
  return load_design(std::string(entry.name), std::string(entry.name), std::string(entry.source));
}

std::vector<Design> ladder_designs() {
  std::vector<Design> designs;
  for (const BuiltIn& entry : catalogue(Group::ladder)) designs.push_back(open_built_in(entry));
  return designs;
}

}  // namespace locklab
