// Lays phrases out for a terminal.
#pragma once
#include <string>
#include <string_view>

#include "reports/words/phrase.hpp"

namespace locklab {

// The text of a phrase, with its code in backticks.
std::string with_backticks(std::string_view text);

class Console {
 public:
  static constexpr int kWidth = 100;

  explicit Console(Language language) : language_(language) {}

  // Wraps `phrase` to the right of `margin`. Code stands in backticks, and is not broken.
  void write(std::string_view margin, const Phrase& phrase);
  void write(const Phrase& phrase) { write("", phrase); }
  // A line as it is, such as a command to copy.
  void line(std::string_view text = "");

  // `phrase`, with spaces after it up to `width` columns.
  [[nodiscard]] std::string padded(const Phrase& phrase, int width) const;
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  Language language_;
  std::string text_;
};

}  // namespace locklab
