// Commands that take an element from an end of a list, and those that wait for one.
#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/collection.hpp"
#include "model/servers/redis/commands/handlers.hpp"

namespace locklab::redis {
namespace {

enum class End : std::uint8_t { left, right };

End read_end(std::string_view word) {
  if (spells(word, "LEFT")) return End::left;
  if (spells(word, "RIGHT")) return End::right;
  refuse_syntax();
}

Reply take_end(Collection& list, End end) {
  return Reply::text(list.take(end == End::left ? 0 : list.size() - 1));
}

Reply pop_list(Database& database, const Words& words, End end, std::string_view command) {
  if (words.size() > 3) refuse_word_count(command);
  const bool counted = words.size() == 3;
  const std::int64_t count = counted ? natural(database.exact(words[2])) : 1;
  Collection list(database, words[1], KeyType::list);
  if (list.size() == 0) return {};
  if (!counted) return take_end(list, end);
  std::vector<Reply> elements;
  while (std::ssize(elements) < count && list.size() > 0) elements.push_back(take_end(list, end));
  return Reply::array(std::move(elements));
}

Reply pop_or_block(Database& database, const Words& words, End end) {
  const Number limit = database.blocking_limit(words.back());
  for (const std::string& key : std::span(words).subspan(1, words.size() - 2)) {
    Collection list(database, key, KeyType::list);
    if (list.size() > 0) return Reply::array({Reply::text(key), take_end(list, end)});
  }
  database.block_for(limit);
  return {};
}

struct Ends {
  End from = End::right;
  End to = End::left;
};

Ends read_ends(const Words& words) { return {read_end(words[3]), read_end(words[4])}; }

// It pushes first, so that a list which is rotated is never empty and keeps its TTL.
Reply move_element(Database& database, const Words& words, Ends ends) {
  Collection source(database, words[1], KeyType::list);
  if (source.size() == 0) return {};
  Collection target(database, words[2], KeyType::list);
  const Member& moved = ends.from == End::left ? source.members().front() : source.members().back();
  target.insert(ends.to == End::left ? 0 : target.size(), moved.name);
  return take_end(source, ends.from);
}

Reply move_or_block(Database& database, const Words& words, Ends ends) {
  const Number limit = database.blocking_limit(words.back());
  Reply moved = move_element(database, words, ends);
  if (moved.kind == Reply::Kind::nil) database.block_for(limit);
  return moved;
}

}  // namespace

Reply lpop(Database& database, const Words& words) { return pop_list(database, words, End::left, "lpop"); }

Reply rpop(Database& database, const Words& words) { return pop_list(database, words, End::right, "rpop"); }

Reply blpop(Database& database, const Words& words) { return pop_or_block(database, words, End::left); }

Reply brpop(Database& database, const Words& words) { return pop_or_block(database, words, End::right); }

Reply lmove(Database& database, const Words& words) {
  return move_element(database, words, read_ends(words));
}

Reply blmove(Database& database, const Words& words) {
  return move_or_block(database, words, read_ends(words));
}

Reply rpoplpush(Database& database, const Words& words) { return move_element(database, words, {}); }

Reply brpoplpush(Database& database, const Words& words) { return move_or_block(database, words, {}); }

}  // namespace locklab::redis
