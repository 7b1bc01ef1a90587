#include "real/redis/expected_keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "real/replay/replies.hpp"

namespace locklab::real {
namespace {

// Commands that show all of a key's value, with their answers. A hash or a set has no fixed order.
std::vector<std::pair<Words, Reply>> questions_on(const event::KeyChanged& stored) {
  const std::string& key = stored.key;
  const Words& items = stored.items;
  std::vector<std::pair<Words, Reply>> asked;
  Reply in_order = Reply::array({});
  std::ranges::transform(items, std::back_inserter(in_order.items), Reply::text);
  switch (stored.type) {
    case KeyType::string:
      return {{{"GET", key}, Reply::text(stored.value.value_or(""))}};
    case KeyType::list:
      return {{{"LRANGE", key, "0", "-1"}, in_order}};
    case KeyType::zset:
      return {{{"ZRANGE", key, "0", "-1", "WITHSCORES"}, in_order}};
    case KeyType::hash:
      asked.push_back({{"HLEN", key}, Reply::integer(std::ssize(items) / 2)});
      for (std::size_t i = 0; i < items.size(); i += 2)
        asked.push_back({{"HGET", key, items[i]}, Reply::text(items[i + 1])});
      break;
    case KeyType::set:
      asked.push_back({{"SCARD", key}, Reply::integer(std::ssize(items))});
      for (const std::string& item : items) asked.push_back({{"SISMEMBER", key, item}, Reply::integer(1)});
      break;
  }
  return asked;
}

}  // namespace

void ExpectedKeys::note(const event::KeyChanged& change) {
  if (change.value)
    keys_[change.key] = change;
  else
    keys_.erase(change.key);
}

std::optional<Disagreement> ExpectedKeys::compare(Connection& master, std::string_view name,
                                                  Instant at) const {
  std::vector<Words> questions{{"KEYS", "*"}};
  std::vector<Reply> expected{Reply::array({})};
  for (const auto& [key, value] : keys_) {
    if (value.expires.value_or(at) < at) continue;
    expected.front().items.push_back(Reply::text(key));
    for (auto& [question, answer] : questions_on(value)) {
      questions.push_back(std::move(question));
      expected.push_back(std::move(answer));
    }
    questions.push_back({"PTTL", key});
    expected.push_back(Reply::integer(value.expires ? (*value.expires - at).count() : -1));
  }

  master.send(questions);
  std::vector<Reply> real;
  while (real.size() < questions.size()) real.push_back(master.receive());
  std::ranges::sort(real.front().items, {}, &Reply::bytes);

  const auto first = static_cast<std::size_t>(std::ranges::mismatch(expected, real).in1 - expected.begin());
  if (first == expected.size()) return std::nullopt;
  return Disagreement{
      .at = at,
      .subject = fmt::format("after the step, locklab looks at {}: {}", name, command_text(questions[first])),
      .modelled = reply_text(expected[first]),
      .real = reply_text(real[first])};
}

}  // namespace locklab::real
