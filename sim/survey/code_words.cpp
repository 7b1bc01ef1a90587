#include "sim/survey/code_words.hpp"

#include <cctype>

namespace locklab {

std::vector<std::string> code_words(const std::vector<LexedLine>& lines) {
  const auto in_name = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
  };
  std::vector<std::string> words(2);
  for (const LexedLine& line : lines) {
    for (char before = ' '; const char letter : line.code) {
      if ((in_name(before) && in_name(letter)) || (before == '=' && letter == '=')) {
        words.back() += letter;
      } else if (std::isspace(static_cast<unsigned char>(letter)) == 0) {
        words.emplace_back(1, letter);
      }
      before = letter;
    }
  }
  words.emplace_back();
  return words;
}

}  // namespace locklab
