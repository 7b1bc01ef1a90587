// A compact byte string of numbers and texts, for keys and packed states. Small numbers take one byte.
#pragma once
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

namespace locklab {

inline constexpr std::size_t kMostNumberBytes = 10;

template <class Output>
[[gnu::always_inline]] inline Output write_number(Output out, std::int64_t number) {
  auto bits = (static_cast<std::uint64_t>(number) << 1U) ^ (number < 0 ? ~std::uint64_t{0} : 0);
  for (; bits >= 0x80; bits >>= 7U) *out++ = static_cast<char>(bits | 0x80U);
  *out++ = static_cast<char>(bits);
  return out;
}

inline void put_number(std::string& out, std::int64_t number) {
  write_number(std::back_inserter(out), number);
}

inline void put_text(std::string& out, std::string_view text) {
  put_number(out, static_cast<std::int64_t>(text.size()));
  out += text;
}

[[gnu::always_inline]] inline std::int64_t take_number(std::string_view& in) {
  std::uint64_t bits = 0;
  for (unsigned shift = 0;; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(in.front());
    in.remove_prefix(1);
    bits |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return static_cast<std::int64_t>((bits >> 1U) ^ (0 - (bits & 1U)));
  }
}

inline std::string_view take_text(std::string_view& in) {
  const auto size = static_cast<std::size_t>(take_number(in));
  const std::string_view text = in.substr(0, size);
  in.remove_prefix(size);
  return text;
}

}  // namespace locklab
