#include "model/lua/token.hpp"

#include <fmt/core.h>

namespace locklab {

std::string token_text(std::int64_t number) {
  return fmt::format("{}{:02}-uuid", static_cast<char>('A' + number % kTokenLetters), number / kTokenLetters);
}

}  // namespace locklab
