// Results go to standard output. Everything else goes to standard error, so that a pipe gets only results.
#pragma once
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "model/support/language.hpp"

namespace locklab::cli {

// Throws an InputError if the text could not be written, as on a full disk.
void print(std::string_view text);

// One line on standard error.
void note(std::string_view line);

constexpr std::string_view pick(Language language, std::string_view en, std::string_view zh) {
  return language == Language::zh ? zh : en;
}

// Says how far long work has come, and nothing about short work. On a terminal it is one line, which is
// erased at the end. In a log it is a line every few seconds.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  // Whether it is time to show something again.
  [[nodiscard]] bool due() const { return Clock::now() >= due_; }
  void show(std::string_view text);
  // A line that stays.
  void keep(std::string_view line) const;

 private:
  using Clock = std::chrono::steady_clock;

  bool terminal_;
  bool shown_ = false;
  Clock::time_point due_;
};

// The status of work whose size is known.
class Progress {
 public:
  // `unit` follows the numbers: "1200 / 20000 runs".
  Progress(std::uint64_t total, std::string unit) : total_(total), unit_(std::move(unit)) {}

  void update(std::uint64_t done);

 private:
  std::uint64_t total_;
  std::string unit_;
  StatusLine line_;
};

}  // namespace locklab::cli
