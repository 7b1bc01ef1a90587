#include "reports/words/calls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <span>

#include "reports/words/characters.hpp"

namespace locklab {
namespace {

constexpr int kWordRoom = 40;
constexpr int kCallRoom = 140;
constexpr int kLabelRoom = 22;
constexpr int kDigestRoom = 9;

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return result;
}

bool is_eval(const Call& call) { return call.words.size() > 1 && upper(call.words[0]) == "EVAL"; }

// The commands that a script spells out as the first argument of redis.call or redis.pcall.
Words commands_in(std::string_view script) {
  Words commands;
  for (std::size_t at = script.find("call"); at != std::string_view::npos; at = script.find("call", at + 1)) {
    const std::string_view before = script.substr(0, at);
    if (!before.ends_with("redis.") && !before.ends_with("redis.p")) continue;
    const std::size_t quote = script.find_first_not_of("( ", at + 4);
    if (quote == std::string_view::npos || (script[quote] != '\'' && script[quote] != '"')) continue;
    const std::size_t end = script.find(script[quote], quote + 1);
    const std::string command = word_text(upper(script.substr(quote + 1, end - quote - 1)));
    if (std::ranges::find(commands, command) == commands.end()) commands.push_back(command);
  }
  return commands;
}

std::string script_text(std::string_view script) {
  const std::string line = one_line(script);
  const Words commands = commands_in(line);
  if (line.size() <= kWordRoom || commands.empty()) return word_text(line);
  return fmt::format("<script: {}>", fmt::join(commands, ", "));
}

Words word_texts(const Call& call) {
  Words texts;
  for (const std::string& word : call.words) texts.push_back(word_text(word));
  return texts;
}

std::string lua_string(std::string_view text) { return '"' + shortened(printable(text), kWordRoom) + '"'; }

// The function of the Lua API that made a call which is no Redis command.
struct LuaCall {
  std::string table;  // with its dot; empty for a function that another call gave
  std::string name;
  Words arguments;
};

LuaCall shop_call(const Words& words) {
  LuaCall made{"db.", words.front()};
  for (const std::string& word : std::span(words).subspan(1))
    made.arguments.push_back(made.name.ends_with("_lock") ? lua_string(word) : word_text(word));
  return made;
}

// The words are a verb, the channel, a thread and perhaps a time to wait.
LuaCall channel_call(const Words& words, NodeId node) {
  if (words.front() == "next") return {"", "next_message", words.size() > 3 ? Words{words[3]} : Words{}};
  if (words.front() == "unsubscribe") return {"", "unsubscribe"};
  return {node == NodeId{} ? "redis." : fmt::format("nodes[{}].", index(node) + 1),
          "subscribe",
          {lua_string(words.at(1))}};
}

LuaCall zookeeper_call(const Words& words) {
  const std::string& verb = words.front();
  if (verb == "await") return {"", "changed", words.size() > 4 ? Words{words[4]} : Words{}};
  LuaCall made{"zk.", verb, {lua_string(words.at(1))}};
  if (verb == "set") {
    made.arguments.push_back(lua_string(words.at(2)));
  } else if (verb == "create") {
    Words options;
    if (words.at(3).starts_with("ephemeral")) options.emplace_back("ephemeral = true");
    if (words[3].ends_with("sequential")) options.emplace_back("sequential = true");
    if (!words[2].empty()) options.push_back("data = " + lua_string(words[2]));
    if (!options.empty()) made.arguments.push_back(fmt::format("{{{}}}", fmt::join(options, ", ")));
  } else if (words.size() > 2) {
    made.name = verb == "children" ? "watch_children" : "watch";
  }
  return made;
}

LuaCall lua_call(const Call& call) {
  if (call.service == Service::shop) return shop_call(call.words);
  return call.service == Service::channel ? channel_call(call.words, call.node) : zookeeper_call(call.words);
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

std::string word_text(std::string_view word) {
  const std::string text = shortened(printable(word), kWordRoom);
  return text.empty() || text.find(' ') != std::string::npos ? '"' + text + '"' : text;
}

std::string call_text(const Call& call) {
  if (call.service != Service::redis) {
    const LuaCall made = lua_call(call);
    return fmt::format("{}{}({})", made.table, made.name, fmt::join(made.arguments, ", "));
  }
  Words texts = word_texts(call);
  if (is_eval(call)) texts[1] = script_text(call.words[1]);
  if (texts.size() > 1 && upper(texts[0]) == "EVALSHA") texts[1] = shortened(texts[1], kDigestRoom);
  return shortened(fmt::format("{}", fmt::join(texts, " ")), kCallRoom);
}

std::string call_label(const Call& call) {
  if (call.service != Service::redis) {
    const LuaCall made = lua_call(call);
    if (!is_among(made.name, {"stock", "sell"})) return made.name;
    return shortened(fmt::format("{}({})", made.name, fmt::join(made.arguments, ", ")), kLabelRoom);
  }
  std::string label = word_text(upper(call.words.front()));
  if (is_eval(call)) {
    label += fmt::format(" {}", fmt::join(commands_in(one_line(call.words[1])), ", "));
  } else if (label == "SET") {
    for (std::size_t i = 3; i < call.words.size(); ++i) {
      if (std::isalpha(static_cast<unsigned char>(call.words[i][0])) != 0)
        label += ' ' + word_text(upper(call.words[i]));
    }
  }
  return shortened(one_line(label), kLabelRoom);
}

std::string call_name(const Call& call) {
  const std::string label = call_label(call);
  return label.ends_with("…") ? label.substr(0, label.find(' ')) : label;
}

std::string first_key(const Call& call) {
  const std::size_t place = upper(call.words.front()).starts_with("EVAL") ? 3 : 1;
  return place < call.words.size() ? call.words[place] : "";
}

std::string answer_text(const Call& call, const Reply& reply) {
  const bool failed = reply.kind == Reply::Kind::error || reply.kind == Reply::Kind::failure;
  if (call.service == Service::redis || failed) return reply_text(reply);
  const std::string& verb = call.words.front();
  if (reply.kind == Reply::Kind::status || verb == "decrement") return "";
  if (reply.kind != Reply::Kind::integer || is_among(verb, {"stock", "orders"})) return reply_text(reply);
  return reply.number == 1 ? "true" : "false";
}

std::string reply_text(const Reply& reply) {
  switch (reply.kind) {
    case Reply::Kind::nil:
      return "nil";
    case Reply::Kind::integer:
      return std::to_string(reply.number);
    case Reply::Kind::text:
      return lua_string(reply.bytes);
    case Reply::Kind::status:
    case Reply::Kind::error:
    case Reply::Kind::failure:
      return shortened(printable(reply.bytes), kCallRoom);
    case Reply::Kind::array:
      break;
  }
  Words items;
  for (const Reply& item : reply.items) items.push_back(reply_text(item));
  return shortened(fmt::format("[{}]", fmt::join(items, ", ")), kCallRoom);
}

}  // namespace locklab
