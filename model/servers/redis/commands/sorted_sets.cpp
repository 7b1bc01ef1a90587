// Commands that write a sorted set, or name its members. They are in order of score, and then of spelling.
#include <algorithm>
#include <cmath>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/collection.hpp"
#include "model/servers/redis/commands/handlers.hpp"

namespace locklab::redis {
namespace {

Collection sorted_set_of(Database& database, const Words& words) {
  return {database, words[1], KeyType::zset};
}

// A small sorted set keeps a whole score as an integer, which has no negative zero.
std::string stored_score(const Database& database, const Number& value) {
  return value.is_known() && value.offset == 0 ? "0" : database.word_of(value);
}

// The position that `name` would have with this score: how many other members would come before it.
std::size_t rank_among(Database& database, std::span<const Member> members, const std::string& name,
                       const Number& value) {
  std::size_t rank = 0;
  for (const Member& member : members) {
    if (member.name == name) continue;
    const Number other = database.score(member.value);
    if (database.is_below(value, other, false)) break;
    if (database.is_below(value, other, true) && database.comes_before(name, member.name)) break;
    ++rank;
  }
  return rank;
}

struct AddOptions {
  bool nx = false;
  bool xx = false;
  bool gt = false;
  bool lt = false;
  bool ch = false;
  bool incr = false;

  bool take(std::string_view word) {
    for (const auto& [name, flag] :
         {std::pair{"NX", &nx}, {"XX", &xx}, {"GT", &gt}, {"LT", &lt}, {"CH", &ch}, {"INCR", &incr}}) {
      if (spells(word, name)) return *flag = true;
    }
    return false;
  }

  void check(std::size_t words_left) const {
    if (words_left == 0 || words_left % 2 != 0) refuse_syntax();
    if (nx && xx) throw Refusal{"ERR XX and NX options at the same time are not compatible"};
    if ((nx && (gt || lt)) || (gt && lt)) {
      throw Refusal{"ERR GT, LT, and/or NX options at the same time are not compatible"};
    }
    if (incr && words_left > 2) throw Refusal{"ERR INCR option supports a single increment-element pair"};
  }
};

struct Scored {
  std::optional<Number> value;  // none if an option forbade it
  bool counts = false;          // in ZADD's reply
};

Scored give_score(Database& database, Collection& members, const std::string& name, Number value,
                  AddOptions options) {
  const auto at = members.position(name);
  if (at ? options.nx : options.xx) return {};
  if (!at) {
    members.insert(rank_among(database, members.members(), name, value), name, stored_score(database, value));
    return {value, true};
  }
  const Number old = database.score(members.members()[*at].value);
  if (options.incr) value = database.calculate(Operation::add, value, old);
  if (std::isnan(value.offset)) throw Refusal{"ERR resulting score is not a number (NaN)"};
  const bool falls = database.is_below(value, old, false);
  const bool rises = !falls && database.is_below(old, value, false);
  if ((options.gt && !rises) || (options.lt && !falls)) return {};
  if (!rises && !falls) return {value, false};
  members.rewrite(*at, rank_among(database, members.members(), name, value), stored_score(database, value));
  return {value, options.ch};
}

Reply add_scores(Database& database, const Words& words, AddOptions options) {
  std::span pairs = std::span(words).subspan(2);
  while (!pairs.empty() && options.take(pairs.front())) pairs = pairs.subspan(1);
  options.check(pairs.size());
  std::vector<Number> values;
  for (std::size_t at = 0; at < pairs.size(); at += 2) values.push_back(database.score(pairs[at]));
  Collection members = sorted_set_of(database, words);
  std::size_t count = 0;
  for (std::size_t pair = 0; pair < values.size(); ++pair) {
    const Scored scored = give_score(database, members, pairs[2 * pair + 1], values[pair], options);
    if (options.incr) return scored.value ? Reply::text(database.word_of(*scored.value)) : Reply{};
    if (scored.counts) ++count;
  }
  return count_reply(count);
}

struct Operand {
  Collection collection;
  Number weight = Number::known(1, false);

  // A plain set's members have no score, and count as 1.
  [[nodiscard]] Number weighted(const Database& database, const Member& member) const {
    return member.value.empty() ? weight
                                : database.calculate(Operation::mul, weight, database.score(member.value));
  }
};

Number zero_if_nan(const Number& value) { return std::isnan(value.offset) ? Number{} : value; }

Operation read_aggregate(std::string_view word) {
  if (spells(word, "SUM")) return Operation::add;
  if (spells(word, "MIN")) return Operation::min;
  if (spells(word, "MAX")) return Operation::max;
  refuse_syntax();
}

// Sets the weights too.
Operation read_store_options(const Database& database, std::span<const std::string> options,
                             std::vector<Operand>& operands) {
  Operation aggregate = Operation::add;
  for (std::size_t at = 0; at < options.size(); ++at) {
    if (spells(options[at], "WEIGHTS") && at + operands.size() < options.size()) {
      for (Operand& operand : operands) operand.weight = database.score(options[++at]);
    } else if (spells(options[at], "AGGREGATE") && at + 1 < options.size()) {
      aggregate = read_aggregate(options[++at]);
    } else {
      refuse_syntax();
    }
  }
  return aggregate;
}

std::vector<Member> intersect(Database& database, const std::vector<Operand>& operands, Operation aggregate) {
  // Redis begins with the smallest, and the order shows in how a sum is rounded.
  std::vector<const Operand*> order;
  for (const Operand& operand : operands) order.push_back(&operand);
  std::ranges::stable_sort(order, {}, [](const Operand* operand) { return operand->collection.size(); });
  std::vector<Member> result;
  for (const Member& member : order.front()->collection.members()) {
    const auto has_it = [&](const Operand* operand) {
      return operand->collection.position(member.name).has_value();
    };
    if (!std::ranges::all_of(order, has_it)) continue;
    Number total = zero_if_nan(order.front()->weighted(database, member));
    for (const Operand* other : std::span(order).subspan(1)) {
      const Collection& members = other->collection;
      const Number next = other->weighted(database, members.members()[*members.position(member.name)]);
      total = zero_if_nan(database.calculate(aggregate, total, next));
    }
    const auto rank = static_cast<std::ptrdiff_t>(rank_among(database, result, member.name, total));
    result.insert(result.begin() + rank, {member.name, stored_score(database, total)});
  }
  return result;
}

}  // namespace

Reply zadd(Database& database, const Words& words) { return add_scores(database, words, {}); }

Reply zincrby(Database& database, const Words& words) { return add_scores(database, words, {.incr = true}); }

Reply zinterstore(Database& database, const Words& words) {
  const std::int64_t count = database.integer(words[2]);
  const std::span rest = std::span(words).subspan(3);
  if (count < 1) throw Refusal{"ERR at least 1 input key is needed for 'zinterstore' command"};
  if (count > std::ssize(rest)) refuse_syntax();
  std::vector<Operand> operands;
  for (const std::string& key : rest.first(static_cast<std::size_t>(count))) {
    const Entry* entry = database.find(key);
    const bool plain = entry != nullptr && entry->type == KeyType::set;
    operands.push_back({{database, key, plain ? KeyType::set : KeyType::zset}});
  }
  const Operation aggregate = read_store_options(database, rest.subspan(operands.size()), operands);
  std::vector<Member> result = intersect(database, operands, aggregate);
  const std::size_t size = result.size();
  database.put_sorted_set(words[1], std::move(result));
  return count_reply(size);
}

Reply zrem(Database& database, const Words& words) {
  return count_reply(sorted_set_of(database, words).remove(std::span(words).subspan(2)));
}

Reply zscore(Database& database, const Words& words) {
  return sorted_set_of(database, words).value_reply(words[2]);
}

Reply zcard(Database& database, const Words& words) {
  return count_reply(sorted_set_of(database, words).size());
}

Reply zrank(Database& database, const Words& words) {
  const auto at = sorted_set_of(database, words).position(words[2]);
  return at ? count_reply(*at) : Reply{};
}

Reply zrevrank(Database& database, const Words& words) {
  const Collection members = sorted_set_of(database, words);
  const auto at = members.position(words[2]);
  return at ? count_reply(members.size() - 1 - *at) : Reply{};
}

}  // namespace locklab::redis
