#include "real/expected_keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "real/replies.hpp"

namespace locklab::real {

void ExpectedKeys::note(const event::KeyChanged& change) {
  if (change.value)
    keys_[change.key] = {*change.value, change.expires};
  else
    keys_.erase(change.key);
}

std::optional<Disagreement> ExpectedKeys::compare(Connection& master, NodeId node, Instant at) const {
  std::vector<Words> questions{{"KEYS", "*"}};
  std::vector<Reply> expected{Reply::array({})};
  for (const auto& [key, value] : keys_) {
    if (value.expires.value_or(at) < at) continue;
    expected.front().items.push_back(Reply::text(key));
    questions.push_back({"GET", key});
    expected.push_back(Reply::text(value.bytes));
    questions.push_back({"PTTL", key});
    expected.push_back(Reply::integer(value.expires ? (*value.expires - at).count() : -1));
  }

  master.send(questions);
  std::vector<Reply> real;
  while (real.size() < questions.size()) real.push_back(master.receive());
  std::ranges::sort(real.front().items, {}, &Reply::bytes);

  const auto first = static_cast<std::size_t>(std::ranges::mismatch(expected, real).in1 - expected.begin());
  if (first == expected.size()) return std::nullopt;
  return Disagreement{.at = at,
                      .subject = fmt::format("after the step, locklab looks at node {}: {}", index(node) + 1,
                                             command_text(questions[first])),
                      .modelled = reply_text(expected[first]),
                      .real = reply_text(real[first])};
}

}  // namespace locklab::real
