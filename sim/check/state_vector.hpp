// A state as the search works on it: for each part a shape, the names of its symbols, and its moments.
//
// Its loops are the search's innermost. Most parts have up to two symbols and moments, and a loop over so few
// is mispredicted more often than not. So these are bytes, which are copied sixteen at a time, too many or
// not.
#pragma once
#include <array>

#include "sim/check/shapes.hpp"
#include "sim/check/zone.hpp"

namespace locklab::checking {

// A state as it is stored. Each of the first two has the codes of some shapes, and then the names of their
// symbols. Each of the three recurs in many states.
struct StateBytes {
  std::string_view clients;
  std::string_view servers;
  std::string_view zone;
  bool operator==(const StateBytes&) const = default;
};

using SymbolName = std::uint8_t;
// A place in the state's table of moments. The first are the instants of the zone that was decoded.
using MomentRef = std::uint8_t;

// So much must be readable after the bytes to be copied, and writable after the copy.
inline constexpr std::size_t kOverrun = 16;

// Gives the end of the copy.
inline std::uint8_t* copy_with_overrun(const std::uint8_t* from, std::size_t count, std::uint8_t* to) {
  std::memcpy(to, from, kOverrun);
  if (count > kOverrun) [[unlikely]]
    std::memcpy(to, from, count);
  return to + count;
}

class StateVector {
 public:
  static constexpr std::size_t kMostRefs = 256;
  static constexpr std::size_t kLongestList = kMostParts * kMostRefs + kOverrun;  // of the refs of all parts

  explicit StateVector(const World& world);

  // It then has no symbols or moments, and each part must be set.
  void clear();
  // Four bytes must be readable after each half.
  void decode(const StateBytes& state, ShapeCache& shapes);
  // Undoes all changes since.
  void rewind() {
    std::copy_n(first_values_.begin(), first_.values, values_.begin());
    used_ = first_;
  }
  // Renames the symbols in the order in which they are met. The results last until the next call.
  void encode(StateBytes& state);
  [[nodiscard]] std::span<const MomentRef> encoded_moments() const {
    return {moment_list_.data(), moment_count_};
  }

  [[nodiscard]] PartSet parts() const { return fixed_ | first_processes(clients()); }
  [[nodiscard]] std::size_t clients() const { return shape(Part::head).clients; }
  [[nodiscard]] const Shape& shape(Part part) const { return *values_[index(part)].shape; }
  [[nodiscard]] std::span<const SymbolName> symbols(Part part) const {
    return {&refs_[values_[index(part)].symbols_at], shape(part).symbols};
  }
  [[nodiscard]] std::span<const MomentRef> moments(Part part) const {
    return {&refs_[values_[index(part)].moments_at], shape(part).moments};
  }
  [[nodiscard]] const StoredMoment& moment(MomentRef ref) const { return moments_[ref]; }
  [[nodiscard]] std::size_t moment_refs() const { return used_.moments; }
  [[nodiscard]] PartSet which_have(Trait trait, PartSet among) const {
    PartSet found = 0;
    if ((used_.traits & set_of(trait)) == 0) return found;
    for (; among != 0; among &= among - 1) {
      const int part = std::countr_zero(among);
      found |= (values_[part].shape->traits >> static_cast<unsigned>(trait) & 1U) << part;
    }
    return found;
  }
  // The bytes that the servers take when they are unpacked.
  [[nodiscard]] std::size_t size_of_servers() const;

  // These two throw Unrepresentable if there are too many. The first gives the first of names that nothing
  // has.
  SymbolName add_symbols(std::size_t count) {
    if (used_.symbols + count > kMostRefs) refuse_symbols();
    return static_cast<SymbolName>(std::exchange(used_.symbols, used_.symbols + count));
  }
  MomentRef add_moment(Moment moment, Timing timing) {
    if (used_.moments == kMostRefs) refuse_moments();
    moments_[used_.moments].moment = moment;
    moments_[used_.moments].timing = timing;
    return static_cast<MomentRef>(used_.moments++);
  }
  // Gives the room for its symbols and then its moments, which the caller fills.
  std::uint8_t* set(Part part, const Shape& shape) {
    values_[index(part)] = {&shape, used_.refs, used_.refs + shape.symbols};
    used_.traits |= shape.traits;
    return &refs_[std::exchange(used_.refs, used_.refs + shape.symbols + shape.moments)];
  }
  // `order` lists the clients by their old names.
  void rename_clients(std::span<const ClientId> order, ShapeCache& shapes);

 private:
  struct Value {
    const Shape* shape = nullptr;
    std::uint32_t symbols_at = 0;  // in `refs_`
    std::uint32_t moments_at = 0;
  };
  struct Used {
    std::uint32_t values = 0;
    std::uint32_t refs = 0;
    std::uint32_t symbols = 0;
    std::uint32_t moments = 0;
    Traits traits = 0;  // at least those of all parts
  };

  [[noreturn]] static void refuse_symbols();
  [[noreturn]] static void refuse_moments();
  void decode_half(std::string_view bytes, PartSet half, ShapeCache& shapes, std::uint32_t& moments_at);
  std::uint8_t* encode_half(std::uint8_t* out, PartSet half, std::size_t& named);
  void rename_in(Part part, std::span<const ClientId> order, ShapeCache& shapes);

  PartSet fixed_ = 0;        // all but the processes
  PartSet server_half_ = 0;  // those in StateBytes::servers
  std::array<Value, kMostParts> values_;
  std::vector<std::uint8_t> refs_;
  std::array<StoredMoment, kMostRefs> moments_;
  Used used_;

  // As it was decoded.
  std::array<Value, kMostParts> first_values_;
  Used first_;

  // The encoding.
  std::vector<std::uint8_t> bytes_;
  std::vector<SymbolName> symbol_list_;
  std::vector<MomentRef> moment_list_;
  std::size_t moment_count_ = 0;
  std::array<std::uint16_t, kMostRefs> new_names_{};  // each plus one
};

}  // namespace locklab::checking
