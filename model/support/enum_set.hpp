// A set of the members of an enum that has at most 32.
#pragma once
#include <cstdint>
#include <initializer_list>
#include <span>

namespace locklab {

template <class Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) : EnumSet(std::span(members)) {}
  constexpr explicit EnumSet(std::span<const Enum> members) {
    for (const Enum member : members) add(member);
  }

  constexpr void add(Enum member) { bits_ |= bit(member); }
  constexpr EnumSet& operator|=(EnumSet other) {
    bits_ |= other.bits_;
    return *this;
  }
  constexpr EnumSet& operator&=(EnumSet other) {
    bits_ &= other.bits_;
    return *this;
  }
  constexpr EnumSet& operator-=(EnumSet other) {
    bits_ &= ~other.bits_;
    return *this;
  }
  friend constexpr EnumSet operator&(EnumSet one, EnumSet other) { return one &= other; }
  friend constexpr EnumSet operator-(EnumSet one, EnumSet other) { return one -= other; }
  constexpr void remove(Enum member) { bits_ &= ~bit(member); }
  [[nodiscard]] constexpr bool has(Enum member) const { return (bits_ & bit(member)) != 0; }
  [[nodiscard]] constexpr bool meets(EnumSet other) const { return (bits_ & other.bits_) != 0; }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
  bool operator==(const EnumSet&) const = default;

 private:
  static constexpr std::uint32_t bit(Enum member) { return 1U << static_cast<unsigned>(member); }
  std::uint32_t bits_ = 0;
};

}  // namespace locklab
