#include "model/lua/arena.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <new>
#include <span>

namespace locklab {
namespace {

// Small blocks come in steps of 16 bytes, and larger ones in powers of two.
constexpr std::size_t kGrain = 16;
constexpr std::size_t kLargestSmall = 256;
constexpr std::size_t kClasses = 63;
constexpr std::size_t kLine = 64;

std::size_t rounded(std::size_t size) {
  return size <= kLargestSmall ? (size + kGrain - 1) / kGrain * kGrain : std::bit_ceil(size);
}

std::size_t size_class(std::size_t size) {
  return size <= kLargestSmall ? rounded(size) / kGrain : kLargestSmall / kGrain + std::bit_width(size - 1);
}

// A call of memcmp for each line would take longer than the comparison.
bool lines_differ(const std::byte* one, const std::byte* other) {
  std::uint64_t difference = 0;
  for (std::size_t at = 0; at < kLine; at += sizeof difference) {
    std::array<std::uint64_t, 2> words{};
    std::memcpy(words.data(), one + at, sizeof difference);
    std::memcpy(&words[1], other + at, sizeof difference);
    difference |= words[0] ^ words[1];
  }
  return difference != 0;
}

}  // namespace

// It lives inside the block, so that it is saved with it.
struct alignas(kGrain) Arena::Header {
  std::size_t used = sizeof(Header);
  std::array<void*, kClasses> free_lists{};
};

Arena::Arena(std::size_t capacity) : capacity_(capacity), bytes_(new std::byte[capacity]) {
  new (bytes_.get()) Header;
}

Arena::Header& Arena::header() { return *std::launder(reinterpret_cast<Header*>(bytes_.get())); }

void* Arena::take(std::size_t size) {
  if (size > capacity_ || (handed_out_ += size) > kMostTurns * capacity_) throw Full{};
  Header& head = header();
  void*& free_list = head.free_lists.at(size_class(size));
  if (void* block = free_list) {
    free_list = *static_cast<void**>(block);
    return block;
  }
  if (rounded(size) > capacity_ - head.used) throw Full{};
  void* block = &bytes_[head.used];
  head.used += rounded(size);
  return block;
}

void Arena::give_back(void* block, std::size_t size) {
  void*& free_list = header().free_lists.at(size_class(size));
  *static_cast<void**>(block) = free_list;
  free_list = block;
}

void* Arena::allocate(void* arena, void* block, std::size_t old_size, std::size_t new_size) {
  Arena& self = *static_cast<Arena*>(arena);
  if (block != nullptr && new_size > 0 && new_size <= self.capacity_ &&
      rounded(new_size) == rounded(old_size)) {
    return block;
  }
  void* fresh = new_size == 0 ? nullptr : self.take(new_size);
  if (block != nullptr) {
    if (fresh != nullptr) std::memcpy(fresh, block, std::min(old_size, new_size));
    self.give_back(block, old_size);
  }
  return fresh;
}

void Arena::save() { saved_.assign(bytes_.get(), bytes_.get() + header().used); }

void Arena::restore() {
  std::memcpy(bytes_.get(), saved_.data(), saved_.size());
  restart_count();
}

Arena::Snapshot Arena::snapshot() {
  Snapshot taken;
  const std::size_t whole_lines = saved_.size() / kLine;
  for (std::uint32_t line = 0; line < whole_lines; ++line) {
    if (lines_differ(&bytes_[line * kLine], &saved_[line * kLine])) taken.lines.push_back(line);
  }
  const std::span<const std::byte> tail(&bytes_[whole_lines * kLine], header().used - whole_lines * kLine);
  taken.bytes.resize(taken.lines.size() * kLine + tail.size());
  std::byte* out = taken.bytes.data();
  for (const std::uint32_t line : taken.lines) out = std::copy_n(&bytes_[line * kLine], kLine, out);
  std::ranges::copy(tail, out);
  return taken;
}

void Arena::restore(const Snapshot& snapshot) {
  restore();
  std::span<const std::byte> rest = snapshot.bytes;
  for (const std::uint32_t line : snapshot.lines) {
    std::memcpy(&bytes_[line * kLine], rest.data(), kLine);
    rest = rest.subspan(kLine);
  }
  std::ranges::copy(rest, &bytes_[saved_.size() / kLine * kLine]);
}

std::size_t Arena::growth() { return header().used - saved_.size(); }

}  // namespace locklab
