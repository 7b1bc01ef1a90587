// Keeps each byte string once, and gives it a number, which says where. They never move, so other threads may
// read those that they were given. Four bytes after each can be read too.
#pragma once
#include <memory>
#include <string_view>

#include "sim/check/index.hpp"

namespace locklab::checking {

// To get one does not wait for the memory in which the text is.
class Text {
 public:
  explicit Text(const std::uint32_t* start = nullptr) : start_(start) {}

  [[nodiscard]] std::string_view bytes() const {
    return {reinterpret_cast<const char*>(start_ + 1), *start_};
  }
  void prefetch(std::size_t lines = 1) const {
    constexpr std::size_t kLineBytes = 64;
    for (std::size_t line = 0; line < lines; ++line)
      fetch_soon(reinterpret_cast<const char*>(start_) + line * kLineBytes);
  }

 private:
  const std::uint32_t* start_;  // its size, which it follows
};

class Interner {
 public:
  static std::uint64_t hash(std::string_view text);
  // A lookup waits for memory twice. To call these in turn, each for many texts, lets the waits overlap.
  void prefetch_slot(std::uint64_t hash) const { index_.prefetch(hash); }
  void prefetch_text(std::uint64_t hash) const {
    if (const std::uint32_t number = index_.guess(hash); number != kNone) (*this)[number].prefetch();
  }

  // Or kNone.
  [[nodiscard]] std::uint32_t find(std::string_view text, std::uint64_t hash) const {
    return index_.find(hash, [&](std::uint32_t number) { return (*this)[number].bytes() == text; });
  }
  std::uint32_t add(std::string_view text, std::uint64_t hash) {
    const std::uint32_t known = find(text, hash);
    return known != kNone ? known : append(text, hash);
  }
  Text operator[](std::uint32_t number) const {
    return Text(&blocks_[number / kBlockWords].words[number % kBlockWords]);
  }
  [[nodiscard]] std::size_t bytes() const;

 private:
  static constexpr std::size_t kBlockWords = std::size_t{1} << 18U;

  struct Block {
    std::unique_ptr<std::uint32_t[]> words;  // NOLINT(*-avoid-c-arrays): a vector would touch every page
    std::size_t used = 0;
  };

  std::uint32_t append(std::string_view text, std::uint64_t hash);
  void make_room(std::uint32_t next_number);

  std::vector<Block> blocks_;
  Index index_;
};

}  // namespace locklab::checking
