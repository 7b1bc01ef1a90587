#include "model/servers/redis/scripts/script_memo.hpp"

#include <algorithm>

#include "model/support/bytes.hpp"

namespace locklab {
namespace {

constexpr std::size_t kMostMemoBytes = 256 << 10;
// A reply that is a time is seldom seen again.
constexpr std::size_t kWidestFork = 16;

std::size_t bytes_in(const Reply& reply) {
  std::size_t bytes = sizeof reply + reply.bytes.size();
  for (const Reply& item : reply.items) bytes += bytes_in(item);
  return bytes;
}

}  // namespace

ScriptMemo::Outcome ScriptMemo::run(const lua51::Input& input, const Interpreter& interpret) {
  if (bytes_ > kMostMemoBytes) {
    first_steps_.clear();
    bytes_ = 0;
  }
  key_.clear();
  put_number(key_, std::ssize(input.keys));
  for (const auto words : {input.keys, input.arguments}) {
    for (const std::string& word : words) put_text(key_, word);
  }
  const auto [first, is_new] = first_steps_.try_emplace(key_);
  if (is_new) bytes_ += sizeof *first + key_.size();

  const Reply none;
  std::vector<Reply> replies;
  for (std::vector<Step>* fork = &first->second;;) {
    const auto step = std::ranges::find(*fork, replies.empty() ? none : replies.back(), &Step::cause);
    if (step == fork->end()) return learn(input, interpret, fork, replies);
    if (!step->call) return step->outcome;
    replies.push_back(input.call(*step->call));
    fork = &step->next;
  }
}

ScriptMemo::Outcome ScriptMemo::learn(const lua51::Input& input, const Interpreter& interpret,
                                      std::vector<Step>* fork, const std::vector<Reply>& replies) {
  Reply cause = replies.empty() ? Reply{} : replies.back();
  const auto add = [&](Step step) {
    if (fork != nullptr && (fork->size() == kWidestFork || bytes_ > kMostMemoBytes)) fork = nullptr;
    if (input.open != nullptr && input.open->has_computed()) fork = nullptr;
    if (fork == nullptr) return;
    bytes_ += sizeof step + bytes_in(step.cause) + bytes_in(step.outcome.reply);
    for (const std::string& word : step.call.value_or(Words{})) bytes_ += sizeof word + word.size();
    fork = &fork->emplace_back(std::move(step)).next;
  };
  std::size_t calls = 0;
  lua51::Input watched = input;
  watched.call = [&](const Words& words) {
    if (calls++ < replies.size()) return replies[calls - 1];
    add({std::move(cause), words});
    return cause = input.call(words);
  };
  // Its owner must hear of each digest, so nothing is remembered from there on.
  watched.digest = [&](std::string_view text) {
    fork = nullptr;
    return input.digest(text);
  };
  Outcome outcome = interpret(watched);
  add({std::move(cause), std::nullopt, outcome});
  return outcome;
}

}  // namespace locklab
