#include "model/servers/redis/commands/collection.hpp"

#include <algorithm>

#include "model/servers/redis/commands/limits.hpp"
#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kTooManyMembers{
    "the Redis key {0} may hold at most {1} members: remove those that the design has done with",
    "Redis 键 {0} 最多有 {1} 个成员：请移除不再需要的成员"};

}  // namespace locklab::err

namespace locklab::redis {
namespace {

auto member_at(Entry& entry, std::size_t position) {
  return entry.members.begin() + static_cast<std::ptrdiff_t>(position);
}

}  // namespace

Stretch stretch_of(std::int64_t start, std::int64_t stop, std::size_t size) {
  const auto count = static_cast<std::int64_t>(size);
  const std::int64_t first = start < 0 ? std::max<std::int64_t>(start + count, 0) : start;
  const std::int64_t last = stop < 0 ? stop + count : std::min(stop, count - 1);
  if (first > last) return {};
  return {static_cast<std::size_t>(first), static_cast<std::size_t>(last + 1)};
}

Reply names_reply(std::span<const Member> members) {
  std::vector<Reply> names;
  for (const Member& member : members) names.push_back(Reply::text(member.name));
  return Reply::array(std::move(names));
}

Collection::Collection(Database& database, const std::string& key, KeyType type)
    : database_(database), key_(key), type_(type) {
  database.find(key, type);
}

std::span<const Member> Collection::members() const {
  const Entry* entry = database_.stored(key_);
  if (entry == nullptr) return {};
  return entry->members;
}

std::optional<std::size_t> Collection::position(const std::string& name) const {
  database_.note_comparison(name);
  const std::span all = members();
  const auto place = std::ranges::find(all, name, &Member::name);
  if (place == all.end()) return std::nullopt;
  return place - all.begin();
}

Reply Collection::value_reply(const std::string& name) const {
  const auto at = position(name);
  return at ? Reply::text(members()[*at].value) : Reply{};
}

void Collection::insert(std::size_t at, std::string name, std::string value) {
  Entry& entry = database_.stored_or_new(key_);
  if (entry.members.size() >= kMaxMembers) {
    throw DesignMistake(err::kTooManyMembers(excerpt(key_), kMaxMembers));
  }
  entry.type = type_;
  entry.members.insert(member_at(entry, at), {std::move(name), std::move(value), database_.context().sender});
  database_.note_write(key_);
}

void Collection::rewrite(std::size_t from, std::size_t to, std::string value) {
  Entry& entry = *database_.stored(key_);
  std::string name = std::move(entry.members[from].name);
  entry.members.erase(member_at(entry, from));
  insert(to, std::move(name), std::move(value));
}

void Collection::remove(Stretch stretch) {
  if (stretch.size() == 0) return;
  for (const Member& member : members().subspan(stretch.first, stretch.size())) {
    database_.note_deleted(member.writer);
  }
  erase(stretch);
}

std::size_t Collection::remove(std::span<const std::string> names) {
  const std::size_t before = size();
  for (const std::string& name : names) {
    if (const auto at = position(name)) remove(Stretch{*at, *at + 1});
  }
  return before - size();
}

std::string Collection::take(std::size_t at) {
  std::string name = members()[at].name;
  erase({at, at + 1});
  return name;
}

void Collection::erase(Stretch stretch) {
  Entry& entry = *database_.stored(key_);
  entry.members.erase(member_at(entry, stretch.first), member_at(entry, stretch.last));
  database_.note_write(key_);
  if (entry.members.empty()) database_.erase(entry);
}

}  // namespace locklab::redis
