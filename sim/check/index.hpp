// A hash table of numbers, whose keys are kept by its owner. A slot takes four bytes: the number, and as much
// of the hash as fits above it. Unlike a library's table it can be made anew without its old slots, so that
// it never takes twice the room.
#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace locklab::checking {

inline constexpr std::uint32_t kNone = UINT32_MAX;

inline void fetch_soon(const void* memory) {
  __builtin_prefetch(memory);
  asm volatile("");  // or g++ drops the call of a function that only prefetches
}

class Index {
 public:
  // Empties an index, makes room for more, and takes all its numbers again.
  class Refill {
   public:
    Refill(Index& index, std::uint32_t highest_number) : index_(index) { index.reset(highest_number); }
    Refill(const Refill&) = delete;
    Refill& operator=(const Refill&) = delete;
    ~Refill() { flush(); }

    void add(std::uint64_t hash, std::uint32_t number) {
      index_.prefetch(hash);
      pending_[count_++] = {hash, number};
      if (count_ == pending_.size()) flush();
    }

   private:
    void flush() {
      for (const auto& [hash, number] : std::span(pending_).first(std::exchange(count_, 0)))
        index_.insert(hash, number);
    }

    Index& index_;
    std::array<std::pair<std::uint64_t, std::uint32_t>, 32> pending_;  // whose slots are being fetched
    std::size_t count_ = 0;
  };

  Index() { reset(0); }

  // The number for which has_key(number) is true, or kNone.
  [[nodiscard]] std::uint32_t find(std::uint64_t hash, const auto& has_key) const {
    for (std::size_t at = home(hash); slots_[at] != 0; at = after(at)) {
      if (((slots_[at] ^ static_cast<std::uint32_t>(hash)) & ~numbers_) == 0 &&
          has_key((slots_[at] & numbers_) - 1))
        return (slots_[at] & numbers_) - 1;
    }
    return kNone;
  }
  // What find() will most likely give.
  [[nodiscard]] std::uint32_t guess(std::uint64_t hash) const {
    return find(hash, [](std::uint32_t) { return true; });
  }
  void prefetch(std::uint64_t hash) const { fetch_soon(&slots_[home(hash)]); }

  // The owner must refill it before it adds a number for which this is true.
  [[nodiscard]] bool is_too_small_for(std::uint32_t number) const {
    return 8 * (count_ + 1) > 7 * slots_.size() || number >= numbers_;
  }

  // It takes the place of `old`, which has the same key, unless that is kNone.
  void insert(std::uint64_t hash, std::uint32_t number, std::uint32_t old = kNone) {
    std::size_t at = home(hash);
    while ((slots_[at] & numbers_) != old + 1) at = after(at);
    slots_[at] = (static_cast<std::uint32_t>(hash) & ~numbers_) | (number + 1);
    count_ += old == kNone ? 1 : 0;
  }

  [[nodiscard]] std::size_t bytes() const { return slots_.size() * sizeof(std::uint32_t); }

 private:
  // It grows by half, since its slots are much of what a state takes.
  void reset(std::uint32_t highest_number) {
    constexpr std::size_t kLeastSlots = 1024;
    const std::size_t size = kLeastSlots + 7 * count_ / 4;
    slots_ = std::vector<std::uint32_t>();
    slots_.resize(size);
    count_ = 0;
    numbers_ = static_cast<std::uint32_t>(
        std::min<std::uint64_t>(std::bit_ceil(2 * std::uint64_t{highest_number} + size) - 1, kNone));
  }

  [[nodiscard]] std::size_t home(std::uint64_t hash) const { return (hash >> 32U) * slots_.size() >> 32U; }
  [[nodiscard]] std::size_t after(std::size_t at) const { return at + 1 == slots_.size() ? 0 : at + 1; }

  std::vector<std::uint32_t> slots_;
  std::size_t count_ = 0;
  std::uint32_t numbers_ = 0;  // the bits of a slot that hold its number, plus one
};

}  // namespace locklab::checking
