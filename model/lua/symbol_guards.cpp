#include "model/lua/symbol_guards.hpp"

#include <algorithm>

#include "model/support/symbols.hpp"
#include "model/support/unrepresentable.hpp"

namespace locklab {
namespace {

constexpr std::string_view kDigits = "0123456789";

[[noreturn]] void refuse_spelling(SymbolKind kind) {
  if (kind == SymbolKind::token) throw Unrepresentable{Unrepresentable::Cause::tokens};
  throw Unrepresentable{.obstacle = Obstacle::digits_of_time};
}

// Every token ends so, however long its count is.
int token_ends_in(std::string_view text) {
  int count = 0;
  for (std::size_t at = text.find(kTokenEnd, 1); at != std::string_view::npos;
       at = text.find(kTokenEnd, at + 1))
    count += kDigits.find(text[at - 1]) != std::string_view::npos ? 1 : 0;
  return count;
}

int times_in(std::string_view text) {
  int count = 0;
  for (SymbolPlace at = find_symbol(text, 0, false); at; at = find_symbol(text, at.end(), false)) ++count;
  return count;
}

// A run of digits can be read in one way only if its open times come first, and the rest is no real time.
bool is_ambiguous(std::string_view digits) {
  while (find_symbol(digits, 0, false).offset == 0) digits.remove_prefix(kTimeSize);
  return digits.size() >= kTimeSize && (digits[0] == '1' || digits[0] == '2' || has_open_time(digits));
}

bool has_ambiguous_digits(std::string_view text) {
  while (text.size() >= kTimeSize) {
    const std::size_t run = std::min(text.find_first_not_of(kDigits), text.size());
    if (is_ambiguous(text.substr(0, run))) return true;
    text.remove_prefix(std::max<std::size_t>(run, 1));
  }
  return false;
}

}  // namespace

void require_no_symbol(const CompiledDesign& design, std::string_view text) {
  if (design.renames_tokens() && token_ends_in(text) > 0) refuse_spelling(SymbolKind::token);
  if (has_open_time(text)) refuse_spelling(SymbolKind::time);
}

void require_no_look_alike(const CompiledDesign& design, std::string_view text, std::string_view sources) {
  if (design.renames_tokens() && token_ends_in(text) > token_ends_in(sources))
    refuse_spelling(SymbolKind::token);
  if (times_in(text) > times_in(sources) || (design.names_wall_clock && has_ambiguous_digits(text)))
    throw Unrepresentable{.obstacle = Obstacle::look_alike_digits};
}

void require_known_order(const CompiledDesign& design, std::string_view first, std::string_view second) {
  if (first == second) return;
  const auto common = static_cast<std::size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
  for (const std::string_view text : {first, second}) {
    for (SymbolPlace at = find_symbol(text, 0, design.renames_tokens()); at && at.offset <= common;
         at = find_symbol(text, at.end(), design.renames_tokens())) {
      if (common < at.end()) refuse_spelling(at.kind);
    }
  }
}

std::string tokens_before(const CompiledDesign& design, std::string_view text, std::size_t size) {
  std::string tokens;
  for (SymbolPlace at = find_symbol(text, 0, design.renames_tokens()); at && at.offset < size;
       at = find_symbol(text, at.end(), design.renames_tokens())) {
    if (size < at.end()) refuse_spelling(at.kind);
    if (at.kind == SymbolKind::token) tokens += text.substr(at.offset, at.end() - at.offset);
  }
  return tokens;
}

}  // namespace locklab
