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

bool shows_replicas(const Words& command) { return is_one_of(command[0], {"info", "role", "config"}); }

bool reconfigures(const Words& command) {
  if (is_one_of(command[0], {"acl", "debug", "module", "replicaof", "slaveof"})) return true;
  return command.size() > 1 && is_one_of(command[0], {"config"}) && !is_one_of(command[1], {"get"});
}

bool runs_script(const Words& command) {
  return command.size() > 1 && is_one_of(command[0], {"eval", "evalsha", "fcall"});
}

std::string kind_of(const Words& command) { return runs_script(command) ? command[1] : folded(command[0]); }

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

bool Conversation::send(const Words& command) {
  const Replies before = std::exchange(replies_, replies_ == Replies::off ? Replies::off : Replies::on);
  if (folded(command[0]) == "reset") {
    *this = {};
    return before != Replies::skip;
  }
  const bool sets_mode =
      command.size() == 3 && folded(command[0]) == "client" && folded(command[1]) == "reply";
  const std::string mode = sets_mode ? folded(command[2]) : "";
  if (mode == "on") replies_ = Replies::on;
  if (mode == "off") replies_ = Replies::off;
  if (mode == "skip" && before != Replies::off) replies_ = Replies::skip;
  return mode == "on" || (before == Replies::on && replies_ == Replies::on);
}

bool Conversation::receive(const Frame& frame, const std::optional<Words>& asked) {
  const std::vector<Reply>& items = frame.value.items;
  const std::string kind = items.empty() ? "" : items.front().bytes;
  const bool confirms = asked && kind.ends_with("subscribe") && kind == folded(asked->front());
  pushes_ = pushes_ || frame.push;
  const bool subscribed = is_subscribed() && !pushes_;
  if (kind.ends_with("subscribe") && (frame.push || confirms || subscribed || !asked))
    (kind == "ssubscribe" || kind == "sunsubscribe" ? shard_channels_ : channels_) = items.back().number;
  const bool is_notice =
      frame.push || (subscribed && (kind.ends_with("message") || kind.ends_with("subscribe")));
  return asked && (confirms || !is_notice);
}

}  // namespace locklab::probe
