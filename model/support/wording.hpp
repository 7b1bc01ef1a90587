// One text in every language. {0} stands for its first value.
#pragma once
#include <string_view>

#include "model/support/language.hpp"

namespace locklab {

struct Wording {
  std::string_view en;
  std::string_view zh;

  [[nodiscard]] constexpr std::string_view in(Language language) const {
    return language == Language::zh ? zh : en;
  }
};

}  // namespace locklab
