#include "sim/check/interner.hpp"

#ifndef XXH_INLINE_ALL
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>
#include <utility>

#include "model/support/error.hpp"

namespace locklab::checking {
namespace {

// With its size, and the padding.
std::size_t words_for(std::string_view text) { return 2 + (text.size() + 3) / sizeof(std::uint32_t); }

}  // namespace

std::uint64_t Interner::hash(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

std::uint32_t Interner::append(std::string_view text, std::uint64_t hash) {
  const std::size_t words = words_for(text);
  ensure(words <= kBlockWords, "the limits on moments and symbols keep a state small");
  if (blocks_.empty() || blocks_.back().used + words > kBlockWords) {
    if ((blocks_.size() + 1) * kBlockWords >= kNone) throw std::bad_alloc();
    blocks_.push_back(
        {std::make_unique_for_overwrite<std::uint32_t[]>(kBlockWords)});  // NOLINT(*-avoid-c-arrays)
  }
  Block& block = blocks_.back();
  const auto number = static_cast<std::uint32_t>((blocks_.size() - 1) * kBlockWords + block.used);
  if (index_.is_too_small_for(number)) make_room(number);
  std::uint32_t* start = &block.words[std::exchange(block.used, block.used + words)];
  start[words - 2] = start[words - 1] = 0;
  *start = static_cast<std::uint32_t>(text.size());
  text.copy(reinterpret_cast<char*>(start + 1), text.size());
  index_.insert(hash, number);
  return number;
}

void Interner::make_room(std::uint32_t next_number) {
  Index::Refill refill(index_, next_number);
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    for (std::size_t word = 0; word < blocks_[block].used;) {
      const auto number = static_cast<std::uint32_t>(block * kBlockWords + word);
      const std::string_view text = (*this)[number].bytes();
      refill.add(hash(text), number);
      word += words_for(text);
    }
  }
}

std::size_t Interner::bytes() const {
  const std::size_t words = blocks_.empty() ? 0 : (blocks_.size() - 1) * kBlockWords + blocks_.back().used;
  return words * sizeof(std::uint32_t) + index_.bytes();
}

}  // namespace locklab::checking
