// A text as Lua's words and signs, without comments. It assumes that the text compiles.
#pragma once
#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace locklab {

class LuaTokens {
 public:
  using Place = std::ptrdiff_t;

  // `source` must outlive this.
  explicit LuaTokens(std::string_view source);

  [[nodiscard]] Place size() const { return std::ssize(all_); }
  // Empty outside the source.
  [[nodiscard]] std::string_view operator[](Place at) const { return at >= 0 && at < size() ? all_[at] : ""; }
  [[nodiscard]] bool is(Place at, std::initializer_list<std::string_view> any) const {
    return std::ranges::count(any, (*this)[at]) > 0;
  }
  [[nodiscard]] bool is_number(Place at) const;
  [[nodiscard]] bool is_keyword(Place at) const;
  [[nodiscard]] bool is_name(Place at) const;
  [[nodiscard]] bool is_text(Place at) const;
  // The bracket of any kind that matches the one at `at`.
  [[nodiscard]] Place partner(Place at) const;

 private:
  std::vector<std::string_view> all_;
};

}  // namespace locklab
