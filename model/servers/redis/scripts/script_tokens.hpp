// A script's text as Lua's words and signs, without comments. It assumes that the script compiles.
#pragma once
#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace locklab {

class ScriptTokens {
 public:
  using Place = std::ptrdiff_t;

  // `script` must outlive this.
  explicit ScriptTokens(std::string_view script);

  [[nodiscard]] Place size() const { return std::ssize(all_); }
  // Empty outside the script.
  [[nodiscard]] std::string_view operator[](Place at) const { return at >= 0 && at < size() ? all_[at] : ""; }
  [[nodiscard]] bool is(Place at, std::initializer_list<std::string_view> any) const {
    return std::ranges::count(any, (*this)[at]) > 0;
  }
  [[nodiscard]] bool is_number(Place at) const;
  [[nodiscard]] bool is_keyword(Place at) const;
  [[nodiscard]] bool is_name(Place at) const;
  [[nodiscard]] bool is_text(Place at) const;
  // What is between the quotes of a text that has no escape; otherwise empty.
  [[nodiscard]] std::string_view literal(Place at) const;
  // The bracket of any kind that matches the one at `at`.
  [[nodiscard]] Place partner(Place at) const;

 private:
  std::vector<std::string_view> all_;
};

}  // namespace locklab
