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
std::string stored_score(double value) { return score_text(value == 0 ? 0 : value); }

// The position that `name` would have with this score: how many other members would come before it.
std::size_t rank_among(Database& database, std::span<const Member> members, const std::string& name,
                       double value) {
  std::size_t rank = 0;
  for (const Member& member : members) {
    if (member.name == name) continue;
    const double other = score(member.value);
    if (other > value) break;
    if (other == value) {
      database.note_spelling(name);
      database.note_spelling(member.name);
      if (member.name > name) break;
    }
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
  std::optional<double> value;  // none if an option forbade it
  bool counts = false;          // in ZADD's reply
};

Scored give_score(Database& database, Collection& members, const std::string& name, double value,
                  AddOptions options) {
  const auto at = members.position(name);
  if (at ? options.nx : options.xx) return {};
  if (!at) {
    members.insert(rank_among(database, members.members(), name, value), name, stored_score(value));
    return {value, true};
  }
  const double old = score(members.members()[*at].value);
  if (options.incr) value += old;
  if (std::isnan(value)) throw Refusal{"ERR resulting score is not a number (NaN)"};
  if ((options.gt && value <= old) || (options.lt && value >= old)) return {};
  if (value == old) return {value, false};
  members.rewrite(*at, rank_among(database, members.members(), name, value), stored_score(value));
  return {value, options.ch};
}

Reply add_scores(Database& database, const Words& words, AddOptions options) {
  std::span pairs = std::span(words).subspan(2);
  while (!pairs.empty() && options.take(pairs.front())) pairs = pairs.subspan(1);
  options.check(pairs.size());
  std::vector<double> values;
  for (std::size_t at = 0; at < pairs.size(); at += 2) values.push_back(score(pairs[at]));
  Collection members = sorted_set_of(database, words);
  std::size_t count = 0;
  for (std::size_t pair = 0; pair < values.size(); ++pair) {
    const Scored scored = give_score(database, members, pairs[2 * pair + 1], values[pair], options);
    if (options.incr) return scored.value ? Reply::text(score_text(*scored.value)) : Reply{};
    if (scored.counts) ++count;
  }
  return count_reply(count);
}

struct Operand {
  Collection collection;
  double weight = 1;

  // A plain set's members have no score, and count as 1.
  [[nodiscard]] double weighted(const Member& member) const {
    return weight * (member.value.empty() ? 1 : score(member.value));
  }
};

using Aggregate = double(double, double);

double zero_if_nan(double value) { return std::isnan(value) ? 0 : value; }
double score_sum(double total, double next) { return zero_if_nan(total + next); }

Aggregate* read_aggregate(std::string_view word) {
  if (spells(word, "SUM")) return score_sum;
  if (spells(word, "MIN")) return [](double total, double next) { return next < total ? next : total; };
  if (spells(word, "MAX")) return [](double total, double next) { return next > total ? next : total; };
  refuse_syntax();
}

// Sets the weights too.
Aggregate* read_store_options(std::span<const std::string> options, std::vector<Operand>& operands) {
  Aggregate* aggregate = score_sum;
  for (std::size_t at = 0; at < options.size(); ++at) {
    if (spells(options[at], "WEIGHTS") && at + operands.size() < options.size()) {
      for (Operand& operand : operands) operand.weight = score(options[++at]);
    } else if (spells(options[at], "AGGREGATE") && at + 1 < options.size()) {
      aggregate = read_aggregate(options[++at]);
    } else {
      refuse_syntax();
    }
  }
  return aggregate;
}

std::vector<Member> intersect(Database& database, const std::vector<Operand>& operands,
                              Aggregate* aggregate) {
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
    double total = zero_if_nan(order.front()->weighted(member));
    for (const Operand* other : std::span(order).subspan(1)) {
      const Collection& members = other->collection;
      total = aggregate(total, other->weighted(members.members()[*members.position(member.name)]));
    }
    const auto rank = static_cast<std::ptrdiff_t>(rank_among(database, result, member.name, total));
    result.insert(result.begin() + rank, {member.name, stored_score(total)});
  }
  return result;
}

}  // namespace

Reply zadd(Database& database, const Words& words) { return add_scores(database, words, {}); }

Reply zincrby(Database& database, const Words& words) { return add_scores(database, words, {.incr = true}); }

Reply zinterstore(Database& database, const Words& words) {
  const std::int64_t count = integer(words[2]);
  const std::span rest = std::span(words).subspan(3);
  if (count < 1) throw Refusal{"ERR at least 1 input key is needed for 'zinterstore' command"};
  if (count > std::ssize(rest)) refuse_syntax();
  std::vector<Operand> operands;
  for (const std::string& key : rest.first(static_cast<std::size_t>(count))) {
    const Entry* entry = database.find(key);
    const bool plain = entry != nullptr && entry->type == KeyType::set;
    operands.push_back({{database, key, plain ? KeyType::set : KeyType::zset}});
  }
  Aggregate* aggregate = read_store_options(rest.subspan(operands.size()), operands);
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
