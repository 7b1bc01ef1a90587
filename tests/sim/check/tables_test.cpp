// The store's tables, against the standard library's.
#include <gtest/gtest.h>

#include <map>
#include <random>

#include "sim/check/interner.hpp"
#include "sim/check/packed_rows.hpp"

namespace locklab::checking {
namespace {

TEST(PackedRows, GiveBackWhatWasPutThoughItNeedsMoreBitsThanItsBlockHad) {
  std::mt19937 bits(1);
  const auto number = [&](unsigned width) { return static_cast<std::uint32_t>(bits() >> (32 - width)); };
  PackedRows<3> packed({0, 3, 0});
  std::vector<PackedRows<3>::Row> plain;
  for (std::uint32_t row = 0; row < 5'000; ++row) {
    packed.push_back(plain.emplace_back(PackedRows<3>::Row{row + number(4), number(1), 0}));
    if (row % 100 != 0) continue;
    const std::size_t earlier = bits() % plain.size();
    const std::size_t column = bits() % 3;
    packed.set(earlier, column, plain[earlier].at(column) = number(1 + bits() % 32));
  }
  ASSERT_EQ(packed.size(), plain.size());
  for (std::size_t row = 0; row < plain.size(); ++row)
    ASSERT_EQ((PackedRows<3>::Row{packed.get(row, 0), packed.get(row, 1), packed.get(row, 2)}), plain[row])
        << row;
}

TEST(Interner, NumbersEachTextOnceAsItGrows) {
  std::mt19937 bits(1);
  Interner interner;
  std::map<std::string, std::uint32_t> numbers;
  for (int count = 0; count < 30'000; ++count) {
    const std::string text = std::to_string(bits() % 2'000) + std::string(bits() % 8 * 50, 'x');
    const std::uint32_t number = interner.add(text, Interner::hash(text));
    ASSERT_EQ(numbers.try_emplace(text, number).first->second, number);
  }
  for (const auto& [text, number] : numbers) ASSERT_EQ(interner[number].bytes(), text);
  EXPECT_EQ(interner.find("x", Interner::hash("x")), kNone);
}

TEST(Interner, TellsApartTextsOfOneHash) {
  Interner interner;
  const std::uint32_t first = interner.add("first", 7);
  EXPECT_NE(interner.add("other", 7), first);
  EXPECT_EQ(interner.find("first", 7), first);
}

}  // namespace
}  // namespace locklab::checking
