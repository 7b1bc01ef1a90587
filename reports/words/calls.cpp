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

std::string shop_text(const Call& call) {
  const Words texts = word_texts(call);
  return fmt::format("{}({})", texts.front(), fmt::join(std::span(texts).subspan(1), ", "));
}

}  // namespace

std::string word_text(std::string_view word) {
  const std::string text = shortened(printable(word), kWordRoom);
  return text.empty() || text.find(' ') != std::string::npos ? '"' + text + '"' : text;
}

std::string call_text(const Call& call) {
  if (call.service == Service::shop) return "db." + shop_text(call);
  Words texts = word_texts(call);
  if (is_eval(call)) texts[1] = script_text(call.words[1]);
  return shortened(fmt::format("{}", fmt::join(texts, " ")), kCallRoom);
}

std::string call_label(const Call& call) {
  if (call.service == Service::shop) return shortened(shop_text(call), kLabelRoom);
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

std::string reply_text(const Reply& reply) {
  switch (reply.kind) {
    case Reply::Kind::nil:
      return "nil";
    case Reply::Kind::integer:
      return std::to_string(reply.number);
    case Reply::Kind::text:
      return '"' + shortened(printable(reply.bytes), kWordRoom) + '"';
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
