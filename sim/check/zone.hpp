// Sets of timings, as difference-bound matrices: for each two instants, how much later the first may be.
// Instant 0 is now. Time is whole milliseconds, so no bound is strict.
#pragma once
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/world/pack.hpp"

namespace locklab::checking {

using Bound = std::int64_t;
inline constexpr Bound kUnbounded = std::numeric_limits<Bound>::max() / 4;

constexpr Bound sum(Bound first, Bound second) {
  return first == kUnbounded || second == kUnbounded ? kUnbounded : first + second;
}

// A zone as it is stored: the instant of each of a state's moments, and the bounds among the instants.
class ZoneView {
 public:
  // `bytes` must be aligned for a Bound.
  explicit ZoneView(std::string_view bytes);

  [[nodiscard]] std::span<const std::uint8_t> instants() const { return instants_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Bound at(std::size_t later, std::size_t earlier) const {
    return bounds_[later * size_ + earlier];
  }

  // Both must be zones of one packed state.
  [[nodiscard]] bool includes(const ZoneView& other) const;

 private:
  std::span<const std::uint8_t> instants_;
  std::size_t size_;
  const Bound* bounds_;
};

// A zone being worked on. Its bounds are always the tightest that the others imply.
class Zone {
 public:
  void assign(const ZoneView& stored);
  void assign_unbounded(std::size_t size);
  // The caller then sets every bound.
  void resize(std::size_t size) {
    size_ = size;
    bounds_.resize(size * size);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Bound at(std::size_t later, std::size_t earlier) const {
    return bounds_[later * size_ + earlier];
  }
  Bound& at(std::size_t later, std::size_t earlier) { return bounds_[later * size_ + earlier]; }

  // The bound must leave some timing in the zone.
  void tighten(std::size_t later, std::size_t earlier, Bound bound);
  std::size_t add_instant();

  // Lets time pass as far as the deadlines allow, and forgets what can no longer matter. `timings` is by
  // instant. A symbolic time matters until it is older than `horizon`. The zone only grows, so no run is
  // lost. Gives false if it forgot something of a symbolic time.
  bool elapse(std::span<const Timing> timings, Millis horizon);

  // Becomes the smallest zone that includes both, which must be of one packed state.
  void assign_hull(const ZoneView& first, const ZoneView& second, std::vector<std::uint8_t>& instants);

  // Drops each bound that is looser than in `earlier`, so that a zone which keeps growing gets there at once.
  // `instants` are this zone's.
  void widen(const ZoneView& earlier, std::span<const std::uint8_t> instants);

  void store(std::span<const std::uint8_t> instants, std::vector<Bound>& words) const;

 private:
  bool forget_past(std::size_t instant, Bound age);
  void close();

  std::size_t size_ = 0;
  std::vector<Bound> bounds_;
};

inline std::string_view bytes_of(std::span<const Bound> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

}  // namespace locklab::checking
