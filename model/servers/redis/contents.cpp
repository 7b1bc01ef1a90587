#include "model/servers/redis/contents.hpp"

#include <fmt/format.h>

#include <array>

namespace locklab {
namespace {

bool has_pairs(KeyType type) { return type == KeyType::hash || type == KeyType::zset; }

}  // namespace

std::string_view type_name(KeyType type) {
  constexpr auto kNames = std::to_array<std::string_view>({"string", "hash", "list", "set", "zset"});
  return kNames.at(static_cast<std::size_t>(type));
}

KeyType type_named(std::string_view name) {
  for (const KeyType type : {KeyType::hash, KeyType::list, KeyType::set, KeyType::zset}) {
    if (type_name(type) == name) return type;
  }
  return KeyType::string;
}

Words items_of(const Entry& entry) {
  Words items;
  for (const Member& member : entry.members) {
    items.push_back(member.name);
    if (has_pairs(entry.type)) items.push_back(member.value);
  }
  return items;
}

std::string contents_text(const Entry& entry) {
  if (entry.type == KeyType::string) return entry.value;
  Words parts;
  for (const Member& member : entry.members)
    parts.push_back(has_pairs(entry.type) ? fmt::format("{}: {}", member.name, member.value) : member.name);
  if (entry.type == KeyType::list) return fmt::format("[{}]", fmt::join(parts, ", "));
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

}  // namespace locklab
