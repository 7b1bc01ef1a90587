// Commands on lists, but for those that pop.
#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/collection.hpp"
#include "model/servers/redis/commands/handlers.hpp"
#include "model/servers/redis/commands/sessions.hpp"

namespace locklab::redis {
namespace {

Collection list_of(Database& database, const Words& words) { return {database, words[1], KeyType::list}; }

}  // namespace

Reply lpush(Database& database, const Words& words) {
  Collection list = list_of(database, words);
  for (const std::string& element : std::span(words).subspan(2)) list.insert(0, element);
  return count_reply(list.size());
}

Reply rpush(Database& database, const Words& words) {
  Collection list = list_of(database, words);
  for (const std::string& element : std::span(words).subspan(2)) list.insert(list.size(), element);
  return count_reply(list.size());
}

Reply llen(Database& database, const Words& words) { return count_reply(list_of(database, words).size()); }

Reply lindex(Database& database, const Words& words) {
  const std::span elements = list_of(database, words).members();
  if (elements.empty()) return {};
  const std::int64_t index = database.integer(words[2]);
  const Stretch one = stretch_of(index, index, elements.size());
  return one.size() == 0 ? Reply{} : Reply::text(elements[one.first].name);
}

Reply lrange(Database& database, const Words& words) {
  const std::int64_t start = database.integer(words[2]);
  const std::int64_t stop = database.integer(words[3]);
  const std::span elements = list_of(database, words).members();
  const Stretch stretch = stretch_of(start, stop, elements.size());
  return names_reply(elements.subspan(stretch.first, stretch.size()));
}

// A negative count goes from the tail, and zero means all.
Reply lrem(Database& database, const Words& words) {
  const std::int64_t count = database.integer(words[2]);
  Collection list = list_of(database, words);
  std::int64_t removed = 0;
  for (std::size_t kept = 0; kept < list.size();) {
    const std::size_t at = count < 0 ? list.size() - 1 - kept : kept;
    if (!database.are_equal(list.members()[at].name, words[3])) {
      ++kept;
      continue;
    }
    list.remove(Stretch{at, at + 1});
    if (++removed == count || -removed == count) break;
  }
  return Reply::integer(removed);
}

Reply ltrim(Database& database, const Words& words) {
  const std::int64_t start = database.integer(words[2]);
  const std::int64_t stop = database.integer(words[3]);
  Collection list = list_of(database, words);
  // Watchers are told even if nothing goes.
  if (list.size() > 0) tell_watchers(database.context().memory, words[1], Change::write);
  const Stretch kept = stretch_of(start, stop, list.size());
  list.remove(Stretch{kept.last, list.size()});
  list.remove(Stretch{0, kept.first});
  return Reply::status("OK");
}

}  // namespace locklab::redis
