// Commands that read or remove a stretch of a sorted set.
#include <algorithm>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/collection.hpp"
#include "model/servers/redis/commands/handlers.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kOrderByScore{"order the members by score", "请按分数给成员排序"};

}  // namespace locklab::err

namespace locklab::redis {
namespace {

enum class By : std::uint8_t { rank, score };
enum class Direction : std::uint8_t { up, down };

struct Selection {
  Collection members;
  Stretch stretch;
};

struct Limit {
  Number score;
  bool excluded = false;
};

Limit limit_in(const Database& database, const std::string& word) {
  const bool excluded = word.starts_with('(');
  const std::optional<Number> open = database.open_number(std::string_view(word).substr(excluded ? 1 : 0));
  return {open ? *open : Number::known(score_bound(word), false), excluded};
}

// Going down, the range is given from its high end, and ranks count from there.
Selection select_range(Database& database, const Words& words, By by, Direction direction = Direction::up) {
  const bool down = direction == Direction::down;
  if (by == By::rank) {
    const std::int64_t start = database.integer(words[2]);
    const std::int64_t stop = database.integer(words[3]);
    const Collection members(database, words[1], KeyType::zset);
    const std::size_t size = members.size();
    const Stretch ranks = stretch_of(start, stop, size);
    return {members, down ? Stretch{size - ranks.last, size - ranks.first} : ranks};
  }
  const Limit low = limit_in(database, words[down ? 3 : 2]);
  const Limit high = limit_in(database, words[down ? 2 : 3]);
  const Collection members(database, words[1], KeyType::zset);
  const std::span all = members.members();
  const auto is_below = [&](std::size_t at, const Limit& limit, bool or_at) {
    return database.is_below(database.score(all[at].value), limit.score, or_at);
  };
  std::size_t first = 0;
  while (first < all.size() && is_below(first, low, low.excluded)) ++first;
  std::size_t last = first;
  while (last < all.size() && is_below(last, high, !high.excluded)) ++last;
  return {members, {first, last}};
}

struct RangeOptions {
  // Those that the command's name leaves open are options.
  std::optional<By> by;
  std::optional<Direction> direction;
  bool with_scores = false;
  std::int64_t offset = 0;
  std::int64_t count = -1;  // negative: all

  void read(const Database& database, const Words& words) {
    for (std::size_t at = 4; at < words.size(); ++at) {
      if (spells(words[at], "WITHSCORES")) {
        with_scores = true;
      } else if (spells(words[at], "LIMIT") && at + 2 < words.size()) {
        offset = database.integer(words[++at]);
        count = database.integer(words[++at]);
      } else if (!direction && spells(words[at], "REV")) {
        direction = Direction::down;
      } else if (!by && spells(words[at], "BYSCORE")) {
        by = By::score;
      } else if (!by && spells(words[at], "BYLEX")) {
        refuse_unmodelled(words[at], err::kOrderByScore());
      } else {
        refuse_syntax();
      }
    }
    if (by == By::score) return;
    if (count != -1) {
      throw Refusal{"ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX"};
    }
    offset = 0;
  }
};

Reply range_reply(const Selection& selection, const RangeOptions& options) {
  std::vector<Reply> items;
  const auto [first, last] = selection.stretch;
  // As unsigned numbers, a negative offset skips all, and a negative count takes all.
  const std::size_t skipped = std::min(static_cast<std::size_t>(options.offset), last - first);
  const std::size_t taken = std::min(static_cast<std::size_t>(options.count), last - first - skipped);
  for (std::size_t step = skipped; step < skipped + taken; ++step) {
    const std::size_t at = options.direction == Direction::down ? last - 1 - step : first + step;
    const Member& member = selection.members.members()[at];
    items.push_back(Reply::text(member.name));
    if (options.with_scores) items.push_back(Reply::text(member.value));
  }
  return Reply::array(std::move(items));
}

Reply read_range(Database& database, const Words& words, RangeOptions options) {
  options.read(database, words);
  const By by = options.by.value_or(By::rank);
  return range_reply(select_range(database, words, by, options.direction.value_or(Direction::up)), options);
}

Reply remove_range(Database& database, const Words& words, By by) {
  Selection selection = select_range(database, words, by);
  selection.members.remove(selection.stretch);
  return count_reply(selection.stretch.size());
}

Reply pop_range(Database& database, const Words& words, Direction direction) {
  if (words.size() > 3) refuse_syntax();
  const std::int64_t wanted = words.size() == 3 ? natural(database.exact(words[2])) : 1;
  Collection members(database, words[1], KeyType::zset);
  const std::size_t size = members.size();
  const std::size_t count = std::min(static_cast<std::size_t>(wanted), size);
  const Stretch stretch = direction == Direction::up ? Stretch{0, count} : Stretch{size - count, size};
  Reply popped = range_reply({members, stretch}, {.direction = direction, .with_scores = true});
  members.remove(stretch);
  return popped;
}

}  // namespace

Reply zrange(Database& database, const Words& words) { return read_range(database, words, {}); }

Reply zrevrange(Database& database, const Words& words) {
  return read_range(database, words, {By::rank, Direction::down});
}

Reply zrangebyscore(Database& database, const Words& words) {
  return read_range(database, words, {By::score, Direction::up});
}

Reply zrevrangebyscore(Database& database, const Words& words) {
  return read_range(database, words, {By::score, Direction::down});
}

Reply zcount(Database& database, const Words& words) {
  return count_reply(select_range(database, words, By::score).stretch.size());
}

Reply zremrangebyscore(Database& database, const Words& words) {
  return remove_range(database, words, By::score);
}

Reply zremrangebyrank(Database& database, const Words& words) {
  return remove_range(database, words, By::rank);
}

Reply zpopmin(Database& database, const Words& words) { return pop_range(database, words, Direction::up); }

Reply zpopmax(Database& database, const Words& words) { return pop_range(database, words, Direction::down); }

}  // namespace locklab::redis
