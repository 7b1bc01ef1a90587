#include "model/redis/database.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/error.hpp"
#include "model/redis/limits.hpp"

namespace locklab::redis {

Database::Place Database::place_for(const std::string& key) {
  return std::ranges::lower_bound(entries_, key, {}, &Entry::key);
}

const Entry* Database::find(const std::string& key) {
  const auto place = place_for(key);
  if (place == entries_.end() || place->key != key) return nullptr;
  if (expired(*place)) {
    if (place->awaited) context_.outwaited = true;
    context_.wrote = true;  // Redis sends its replicas a DEL
    entries_.erase(place);
    return nullptr;
  }
  if (context_.waiting && place->writer != context_.sender) place->awaited = true;
  return &*place;
}

void Database::put(const std::string& key, std::string value, std::optional<Moment> expires) {
  auto place = place_for(key);
  if (place == entries_.end() || place->key != key) {
    if (entries_.size() >= kMaxKeys) {
      throw DesignMistake(fmt::format(
          "a Redis node may hold at most {} keys: delete the keys that the design has done with", kMaxKeys));
    }
    place = entries_.insert(place, Entry{.key = key});
  } else if (place->awaited && expired(*place)) {
    context_.outwaited = true;
  }
  place->expires = expires;
  place->awaited = false;
  change_value(*place, std::move(value));
}

void Database::change_value(const Entry& entry, std::string value) {
  const auto place = place_of(entry);
  place->value = std::move(value);
  place->writer = context_.sender;
  context_.wrote = true;
}

void Database::change_expiry(const Entry& entry, Moment expires) {
  place_of(entry)->expires = expires;
  context_.wrote = true;
}

void Database::remove(const Entry& entry) {
  if (entry.writer != context_.sender) context_.deleted_foreign = entry.writer;
  context_.wrote = true;
  entries_.erase(place_of(entry));
}

}  // namespace locklab::redis
