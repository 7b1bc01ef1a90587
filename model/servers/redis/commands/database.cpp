#include "model/servers/redis/commands/database.hpp"

#include <algorithm>
#include <cmath>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/limits.hpp"
#include "model/servers/redis/commands/sessions.hpp"
#include "model/support/error.hpp"
#include "model/support/symbols.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kTooManyKeys{
    "a Redis node may hold at most {0} keys: delete the keys that the design has done with",
    "一个 Redis 节点最多有 {0} 个键：请删除不再需要的键"};

}  // namespace locklab::err

namespace locklab::redis {

std::pair<Database::Place, bool> Database::place_for(const std::string& key) {
  note_comparison(key);
  auto low = entries_.begin();
  for (auto high = entries_.end(); low != high;) {
    const auto middle = low + (high - low) / 2;
    const int order = std::string_view(middle->key).compare(key);
    if (order == 0) return {middle, true};
    if (order < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return {low, false};
}

Entry* Database::stored(const std::string& key) {
  const auto [place, found] = place_for(key);
  return found ? &*place : nullptr;
}

std::size_t Database::bytes() const {
  std::size_t total = 0;
  for (const Entry& entry : entries_) {
    total += entry.key.size() + entry.value.size();
    for (const Member& member : entry.members) total += member.name.size() + member.value.size();
  }
  return total;
}

Entry& Database::stored_or_new(const std::string& key) {
  const auto [place, found] = place_for(key);
  if (found) return *place;
  if (entries_.size() >= kMaxKeys) {
    throw DesignMistake(err::kTooManyKeys(kMaxKeys));
  }
  Entry& entry = *entries_.emplace(place);
  entry.key = key;
  entry.is_lock = context_.makes_locks;
  return entry;
}

const Entry* Database::find(const std::string& key) {
  Entry* entry = stored(key);
  if (entry == nullptr) return nullptr;
  if (expired(*entry)) {
    if (entry->awaited) context_.outwaited = true;
    erase(*entry);  // Redis sends its replicas a DEL
    return nullptr;
  }
  context_.met_lock = context_.met_lock || entry->is_lock;
  if (context_.waiting && has_foreign_writer(*entry)) entry->awaited = true;
  return entry;
}

const Entry* Database::find(const std::string& key, KeyType type) {
  const Entry* entry = find(key);
  if (entry != nullptr && entry->type != type) {
    throw Refusal{"WRONGTYPE Operation against a key holding the wrong kind of value"};
  }
  return entry;
}

bool Database::is_alive(const std::string& key) {
  const Entry* entry = stored(key);
  return entry != nullptr && !expired(*entry);
}

void Database::put(const std::string& key, std::string_view value, std::optional<Moment> expires) {
  Entry& entry = stored_or_new(key);
  if ((entry.awaited || !entry.members.empty()) && expired(entry)) {
    if (entry.awaited) context_.outwaited = true;
    entry.members.clear();
  }
  entry.expires = expires;
  entry.awaited = false;
  change_value(entry, value);
}

void Database::put_sorted_set(const std::string& key, std::vector<Member> members) {
  for (Member& member : members) member.writer = context_.sender;
  const Entry* old = find(key);
  if (old != nullptr && old->type != KeyType::zset) {
    remove(*old);
  } else if (old != nullptr) {
    for (const Member& before : old->members) {
      const auto kept = std::ranges::find(members, before.name, &Member::name);
      if (kept == members.end()) {
        note_deleted(before.writer);
      } else {
        kept->writer = before.writer;
      }
    }
    erase(*old);
  }
  if (members.empty()) return;
  stored_or_new(key) = {.key = key, .type = KeyType::zset, .members = std::move(members)};
  note_write(key);
}

void Database::change_value(const Entry& entry, std::string_view value) {
  const auto place = place_of(entry);
  for (const Member& member : place->members) note_deleted(member.writer);
  place->members.clear();
  place->type = KeyType::string;
  place->value = value;
  place->writer = context_.sender;
  note_write(entry.key);
}

void Database::change_expiry(const Entry& entry, std::optional<Moment> expires) {
  place_of(entry)->expires = expires;
  note_write(entry.key);
}

void Database::remove(const Entry& entry) {
  if (entry.type == KeyType::string) note_deleted(entry.writer);
  for (const Member& member : entry.members) note_deleted(member.writer);
  erase(entry);
}

// Bisection makes a branch of each second, where between() would make one of each millisecond.
Reply Database::time_left(Moment until, Millis unit) const {
  const Drift drift = context_.clock.drift;
  const bool is_open =
      context_.open != nullptr && drift == Drift{} &&
      (unit == Millis{1} || context_.open->arithmetic.estimates().level == Estimates::Level::all);
  if (is_open) {
    if (unit == Millis{1} && time().in_order(until, time().now())) return Reply::integer(0);
    const Symbol end = context_.open->symbols.add_time(until);
    Number left = Number::span(end, context_.open->symbols.add_time(time().now()));
    if (unit == Millis{1}) return Reply::open(seal(left));
    left.offset = static_cast<double>((unit / 2).count());
    return Reply::open(
        seal(calculate(Operation::idiv, left, Number::known(static_cast<double>(unit.count()), true))));
  }
  if (unit == Millis{1})
    return Reply::integer(shown_after(time().between(time().now(), until), drift).count());

  const auto at_least = [&](std::int64_t count) {
    return time().in_order(after(count * unit - unit / 2), until);
  };
  std::int64_t too_many = 1;
  while (at_least(too_many)) too_many *= 2;
  std::int64_t enough = too_many / 2;
  while (too_many - enough > 1) {
    const std::int64_t middle = (enough + too_many) / 2;
    (at_least(middle) ? enough : too_many) = middle;
  }
  return Reply::integer(enough);
}

void Database::block_for(const Number& millis) {
  if (atomic_) return;
  context_.blocks_for = Millis{std::llround(millis.offset)};
  if (!millis.is_known()) context_.blocks_until = after(millis);
}

bool Database::has_foreign_writer(const Entry& entry) const {
  const auto is_foreign = [this](RequestId writer) { return !writer.is(context_.sender); };
  if (entry.type == KeyType::string) return is_foreign(entry.writer);
  return std::ranges::any_of(entry.members, is_foreign, &Member::writer);
}

void Database::erase(const Entry& entry) {
  context_.wrote = true;
  tell_watchers(context_.memory, entry.key, Change::removal);
  entries_.erase(place_of(entry));
}

void Database::note_write(const std::string& key) {
  context_.wrote = true;
  if (Entry* entry = context_.notes_touchers ? stored(key) : nullptr) entry->toucher = context_.sender;
  tell_watchers(context_.memory, key, Change::write);
}

void Database::note_deleted(RequestId writer) { context_.deleted.push_back(writer); }

}  // namespace locklab::redis
