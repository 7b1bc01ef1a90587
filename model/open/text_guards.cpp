#include "model/open/text_guards.hpp"

#include <algorithm>

#include "model/open/arithmetic.hpp"
#include "model/support/unrepresentable.hpp"

namespace locklab {
namespace {

constexpr std::string_view kDigits = "0123456789";

[[noreturn]] void refuse_spelling(SymbolKind kind) {
  if (kind == SymbolKind::token) throw Unrepresentable{Unrepresentable::Cause::tokens};
  refuse(Obstacle::digits_of_time);
}

// Every token ends so, however long its count is.
int token_ends_in(std::string_view text) {
  int count = 0;
  for (std::size_t at = text.find(kTokenEnd, 1); at != std::string_view::npos;
       at = text.find(kTokenEnd, at + 1))
    count += kDigits.find(text[at - 1]) != std::string_view::npos ? 1 : 0;
  return count;
}

int open_numbers_in(std::string_view text) {
  int count = 0;
  for (SymbolPlace at = find_symbol(text, 0, false); at; at = find_symbol(text, at.end(), false)) ++count;
  for (std::string_view sealed; !(sealed = find_seal(text)).empty(); ++count)
    text.remove_prefix(sealed.data() - text.data() + 1);
  return count;
}

// A run of digits can be read in one way only if its open times come first, and the rest is no real time.
bool is_ambiguous(std::string_view digits) {
  constexpr std::size_t kDigitsOfSeconds = 10;
  for (SymbolPlace at; (at = find_symbol(digits, 0, false)).offset == 0; digits.remove_prefix(at.end())) {
    if (at.kind == SymbolKind::second) return at.end() != digits.size();
  }
  if (digits.size() < kDigitsOfSeconds) return false;
  return has_open_time(digits) || digits.starts_with("17") || digits.starts_with("18") ||
         (digits.size() >= kTimeSize && (digits[0] == '1' || digits[0] == '2'));
}

bool has_ambiguous_digits(std::string_view text) {
  while (!text.empty()) {
    const std::size_t run = std::min(text.find_first_not_of(kDigits), text.size());
    if (is_ambiguous(text.substr(0, run))) return true;
    text.remove_prefix(std::max<std::size_t>(run, 1));
  }
  return false;
}

}  // namespace

void require_no_seal(std::string_view text) {
  const std::string_view sealed = find_seal(text);
  if (sealed.empty()) return;
  const Estimate estimate = unseal(sealed).estimate;
  refine(estimate.kind == Estimate::Kind::unread_text ? Estimate{Estimate::Kind::sealed_text, estimate.line}
                                                      : estimate);
}

bool TextGuards::is_plain(std::string_view text) const {
  return !find_symbol(text, 0, renames_tokens) && find_seal(text).empty();
}

void TextGuards::require_no_symbol(std::string_view text) const {
  require_no_seal(text);
  if (renames_tokens && token_ends_in(text) > 0) refuse_spelling(SymbolKind::token);
  if (has_open_time(text)) refuse_spelling(SymbolKind::time);
}

void TextGuards::require_no_look_alike(std::string_view text, std::string_view sources) const {
  if (renames_tokens && token_ends_in(text) > token_ends_in(sources)) refuse_spelling(SymbolKind::token);
  if (open_numbers_in(text) > open_numbers_in(sources) || (reads_wall_clock && has_ambiguous_digits(text)))
    refuse(Obstacle::look_alike_digits);
}

void TextGuards::require_known_order(std::string_view first, std::string_view second) const {
  require_no_seal(first);
  require_no_seal(second);
  if (first == second) return;
  const auto common = static_cast<std::size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
  for (const std::string_view text : {first, second}) {
    for (SymbolPlace at = find_symbol(text, 0, renames_tokens); at && at.offset <= common;
         at = find_symbol(text, at.end(), renames_tokens)) {
      if (common < at.end()) refuse_spelling(at.kind);
    }
  }
}

std::string TextGuards::tokens_before(std::string_view text, std::size_t size) const {
  require_no_seal(text);
  std::string tokens;
  for (SymbolPlace at = find_symbol(text, 0, renames_tokens); at && at.offset < size;
       at = find_symbol(text, at.end(), renames_tokens)) {
    const bool is_fraction = at.kind == SymbolKind::fraction;
    if (size < at.end() || (is_fraction && at.code(text) < kFirstCodeWithPoint)) refuse_spelling(at.kind);
    if (at.kind == SymbolKind::token || is_fraction) tokens += text.substr(at.offset, at.end() - at.offset);
  }
  return tokens;
}

}  // namespace locklab
