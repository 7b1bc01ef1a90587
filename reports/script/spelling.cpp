#include "reports/script/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/support/error.hpp"

namespace locklab {
namespace {

bool is_bare(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, [](char letter) {
    return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z') || letter == '-' || letter == '_' || letter == ':' ||
           letter == '.';
  });
}

std::string cli_quoted(std::string_view bytes) {
  constexpr std::string_view kEscaped = "\\\"\n\r\t\a\b";
  constexpr std::string_view kEscapes = "\\\"nrtab";
  std::string text = "\"";
  for (const char byte : bytes) {
    if (const std::size_t place = kEscaped.find(byte); place != std::string_view::npos) {
      text += {'\\', kEscapes[place]};
    } else if (byte >= ' ' && byte <= '~') {
      text += byte;
    } else {
      text += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
  }
  return text + '"';
}

}  // namespace

std::string cli_word(std::string_view bytes) {
  return is_bare(bytes) ? std::string(bytes) : cli_quoted(bytes);
}

std::string cli_line(const Words& command) {
  Words spelt;
  std::ranges::transform(command, std::back_inserter(spelt), cli_word);
  return fmt::format("{}", fmt::join(spelt, " "));
}

std::string cli_reply(const Reply& reply) {
  switch (reply.kind) {
    case Reply::Kind::nil:
      return "NULL";
    case Reply::Kind::integer:
      return std::to_string(reply.number);
    case Reply::Kind::text:
    case Reply::Kind::status:
      return cli_quoted(reply.bytes);
    case Reply::Kind::error:
    case Reply::Kind::failure: {
      const std::string word = cli_quoted(reply.bytes.substr(0, reply.bytes.find(' ')));
      return "ERROR," + word.substr(0, word.size() - 1);
    }
    case Reply::Kind::array: {
      Words items;
      std::ranges::transform(reply.items, std::back_inserter(items), cli_reply);
      return fmt::format("{}", fmt::join(items, ","));
    }
  }
  broken("a reply has a kind");
}

std::string bash_word(std::string_view ascii) {
  if (is_bare(ascii)) return std::string(ascii);
  if (ascii.find_first_of("'$`") == std::string_view::npos && !ascii.ends_with('\\'))
    return fmt::format("'{}'", ascii);
  std::string text = "\"";
  for (const char letter : ascii) {
    if (std::string_view("\\\"$`").find(letter) != std::string_view::npos) text += '\\';
    text += letter;
  }
  return text + '"';
}

}  // namespace locklab
