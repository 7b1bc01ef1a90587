// Seeded choices. They use no std:: distribution, so a seed gives the same ones with every library.
#pragma once
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace locklab::testing {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  std::size_t below(std::size_t count) { return bits_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }

  template <class List>
  auto among(const List& list) {
    return std::begin(list)[below(std::size(list))];
  }
  template <class T>
  T any(std::initializer_list<T> list) {
    return among(list);
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace locklab::testing
