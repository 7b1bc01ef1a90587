// A table of numbers that takes as few bits as they need. Rows are kept in blocks, and in a full block each
// column is just wide enough for the distance from its least value to its greatest.
#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

namespace locklab::checking {

template <std::size_t kColumns>
class PackedRows {
 public:
  using Row = std::array<std::uint32_t, kColumns>;

  // Each column has room from the start for the values from zero to that in `reserved`, if that is not zero.
  explicit PackedRows(const Row& reserved) : reserved_(reserved) { open_.reserve(kBlockRows); }

  [[nodiscard]] std::size_t size() const { return blocks_.size() * kBlockRows + open_.size(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_ + open_.capacity() * sizeof(Row); }

  [[nodiscard]] std::uint32_t get(std::size_t row, std::size_t column) const {
    return row / kBlockRows < blocks_.size() ? blocks_[row / kBlockRows].get(row % kBlockRows, column)
                                             : open_[row % kBlockRows][column];
  }

  void set(std::size_t row, std::size_t column, std::uint32_t value) {
    if (row / kBlockRows == blocks_.size()) {
      open_[row % kBlockRows][column] = value;
    } else if (Block& block = blocks_[row / kBlockRows]; block.fits(column, value)) {
      block.set(row % kBlockRows, column, value);
    } else {
      widen(block, row % kBlockRows, column, value);
    }
  }

  void push_back(const Row& row) {
    open_.push_back(row);
    if (open_.size() < kBlockRows) return;
    blocks_.push_back(pack(open_));
    open_.clear();
  }

 private:
  static constexpr std::size_t kBlockRows = 1024;
  static_assert(std::endian::native == std::endian::little);

  struct Block {
    struct Column {
      std::uint32_t least = 0;
      std::uint32_t mask = 0;
      std::uint32_t offset = 0;  // in bits, from the start of a row
    };

    std::vector<std::uint8_t> data;
    std::size_t row_bits = 0;
    std::array<Column, kColumns> columns;

    [[nodiscard]] std::uint64_t word_at(std::size_t bit) const {
      std::uint64_t word = 0;
      std::memcpy(&word, &data[bit / 8], sizeof word);
      return word;
    }
    [[nodiscard]] bool fits(std::size_t column, std::uint32_t value) const {
      return value - columns[column].least <= columns[column].mask;
    }
    [[nodiscard]] std::uint32_t get(std::size_t row, std::size_t column) const {
      const auto [least, mask, offset] = columns[column];
      const std::size_t bit = row * row_bits + offset;
      return least + (static_cast<std::uint32_t>(word_at(bit) >> bit % 8) & mask);
    }
    void set(std::size_t row, std::size_t column, std::uint32_t value) {
      const auto [least, mask, offset] = columns[column];
      const std::size_t bit = row * row_bits + offset;
      const std::uint64_t word =
          (word_at(bit) & ~(std::uint64_t{mask} << bit % 8)) | std::uint64_t{value - least} << bit % 8;
      std::memcpy(&data[bit / 8], &word, sizeof word);
    }
  };

  Block pack(const std::vector<Row>& rows) {
    Row least = rows.front();
    Row most = reserved_;
    for (const Row& row : rows) {
      for (std::size_t column = 0; column < kColumns; ++column) {
        least[column] = std::min(least[column], row[column]);
        most[column] = std::max(most[column], row[column]);
      }
    }
    Block block;
    for (std::size_t column = 0; column < kColumns; ++column) {
      if (reserved_[column] != 0) least[column] = 0;
      const unsigned width = std::bit_width(most[column] - least[column]);
      block.columns[column] = {least[column], static_cast<std::uint32_t>((std::uint64_t{1} << width) - 1),
                               static_cast<std::uint32_t>(block.row_bits)};
      block.row_bits += width;
    }
    block.data.resize(kBlockRows * block.row_bits / 8 + sizeof(std::uint64_t));
    // Bits gather in a word, since to read back what was just written stalls the processor.
    std::uint8_t* out = block.data.data();
    std::uint64_t gathered = 0;
    unsigned count = 0;
    for (const Row& row : rows) {
      for (std::size_t column = 0; column < kColumns; ++column) {
        gathered |= std::uint64_t{row[column] - least[column]} << count;
        count += std::bit_width(block.columns[column].mask);
        std::memcpy(out, &gathered, sizeof gathered);
        out += count / 8;
        gathered >>= count / 8 * 8;
        count %= 8;
      }
    }
    bytes_ += sizeof block + block.data.size();
    return block;
  }

  [[gnu::noinline]] void widen(Block& block, std::size_t row, std::size_t column, std::uint32_t value) {
    std::vector<Row> rows(kBlockRows);
    for (std::size_t each = 0; each < kBlockRows; ++each) {
      for (std::size_t place = 0; place < kColumns; ++place) rows[each][place] = block.get(each, place);
    }
    rows[row][column] = value;
    bytes_ -= sizeof block + block.data.size();
    block = pack(rows);
  }

  Row reserved_;
  std::vector<Block> blocks_;
  std::vector<Row> open_;  // the last rows, until they fill a block
  std::size_t bytes_ = 0;
};

}  // namespace locklab::checking
