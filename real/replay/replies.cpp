#include "real/replay/replies.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/support/error.hpp"

namespace locklab::real {
namespace {

std::string_view first_word(std::string_view text) { return text.substr(0, text.find(' ')); }

std::string quoted(const std::string& bytes) { return fmt::format("{:?}", bytes); }

std::string bare_if_plain(const std::string& word) {
  const std::string text = quoted(word);
  const bool plain = !word.empty() && text.size() == word.size() + 2 && word.find(' ') == std::string::npos;
  return plain ? word : text;
}

}  // namespace

bool agree(const Reply& modelled, const Reply& real) {
  if (modelled.kind != real.kind) return false;
  if (real.kind == Reply::Kind::error) return first_word(modelled.bytes) == first_word(real.bytes);
  if (real.kind == Reply::Kind::array) return std::ranges::equal(modelled.items, real.items, agree);
  return modelled == real;
}

std::string reply_text(const Reply& reply) {
  switch (reply.kind) {
    case Reply::Kind::nil:
      return "(nil)";
    case Reply::Kind::integer:
      return fmt::format("(integer) {}", reply.number);
    case Reply::Kind::text:
      return quoted(reply.bytes);
    case Reply::Kind::status:
      return bare_if_plain(reply.bytes);
    case Reply::Kind::error:
    case Reply::Kind::failure:
      return "(error) " + quoted(reply.bytes);
    case Reply::Kind::array: {
      Words items;
      std::ranges::transform(reply.items, std::back_inserter(items), reply_text);
      return fmt::format("[{}]", fmt::join(items, ", "));
    }
  }
  broken("a reply has a kind");
}

std::string command_text(const Words& command) {
  Words shown;
  std::ranges::transform(command, std::back_inserter(shown), bare_if_plain);
  return fmt::format("{}", fmt::join(shown, " "));
}

}  // namespace locklab::real
