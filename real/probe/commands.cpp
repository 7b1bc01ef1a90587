#include "real/probe/commands.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "model/support/text.hpp"

namespace locklab::probe {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, folded(word)) > 0;
}

}  // namespace

bool is_plumbing(const Words& command) {
  return is_one_of(command[0], {"auth", "client", "command", "config", "echo", "hello", "info", "ping",
                                "quit", "readonly", "role", "script", "select"});
}

bool is_subscription(const Words& command) { return folded(command[0]).ends_with("subscribe"); }

std::optional<Millis> blocking_limit(const Words& command) {
  const bool is_stream = is_one_of(command[0], {"xread", "xreadgroup"});
  auto word = command.end() - 1;
  if (is_one_of(command[0], {"blmpop", "bzmpop"})) word = command.begin() + 1;
  if (is_stream)
    word = std::find_if(command.begin(), word, [](auto& it) { return folded(it) == "block"; }) + 1;
  if (word == command.end()) return std::nullopt;
  const bool in_millis = is_stream || is_one_of(command[0], {"wait", "waitaof"});
  const double millis = std::ceil(std::strtod(word->c_str(), nullptr) * (in_millis ? 1 : 1000));
  return millis > 0 && millis < 1e12 ? std::optional(Millis{static_cast<std::int64_t>(millis)})
                                     : std::nullopt;
}

bool answers(const Frame& frame, const Words& command, bool subscribed) {
  const std::string kind = frame.value.items.empty() ? "" : frame.value.items.front().bytes;
  const bool is_notice =
      frame.push || (subscribed && (kind.ends_with("message") || kind.ends_with("subscribe")));
  return !is_notice || kind == folded(command[0]);
}

}  // namespace locklab::probe
