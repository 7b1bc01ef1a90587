// Sets of timings, as difference-bound matrices: for each two instants, how much later the first may be.
// Instant 0 is now. Time is whole milliseconds, so no bound is strict.
#pragma once
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "model/support/timeline.hpp"

namespace locklab::checking {

// A whole number, which a double holds exactly. It also has an infinity, and every processor can add and
// compare two at once.
using Bound = double;
inline constexpr Bound kUnbounded = std::numeric_limits<Bound>::infinity();
constexpr Bound bound_of(Millis span) { return static_cast<Bound>(span.count()); }
constexpr Millis span_of(Bound bound) { return Millis{static_cast<std::int64_t>(bound)}; }

inline constexpr std::size_t kMostMoments = 250;  // of one state

// A zone as it is stored: the instant of each of a state's moments, how each instant is used, and the bounds
// among the instants. These are floats if that loses nothing, which is so for spans of up to four hours.
class ZoneView {
 public:
  explicit ZoneView(std::string_view bytes)
      : header_(reinterpret_cast<const std::uint8_t*>(bytes.data())),
        bounds_(header_ + kCounts + header_[0] + size()) {}

  [[nodiscard]] std::span<const std::uint8_t> instants() const { return {header_ + kCounts, header_[0]}; }
  [[nodiscard]] std::size_t size() const { return header_[1]; }
  [[nodiscard]] Timing timing(std::size_t instant) const {
    return static_cast<Timing>(header_[kCounts + header_[0] + instant]);
  }
  [[nodiscard]] Bound at(std::size_t later, std::size_t earlier) const {
    return is_narrow() ? read<float>(later * size() + earlier) : read<double>(later * size() + earlier);
  }

  // Both must be zones of one packed state.
  [[nodiscard]] bool includes(const ZoneView& other) const;

  // Whether the same symbolic times are fresh in both, and the same may be of any age.
  [[nodiscard]] bool ages_like(const ZoneView& other) const;

 private:
  friend class Zone;
  static constexpr std::size_t kCounts = 3;  // of moments, of instants, and of the bytes in a bound

  [[nodiscard]] bool is_narrow() const { return header_[2] == sizeof(float); }
  [[nodiscard]] bool is_laid_out_like(const ZoneView& other) const;
  template <class Number>
  [[nodiscard]] Number read(std::size_t place) const {
    Number bound{};
    std::memcpy(&bound, bounds_ + place * sizeof bound, sizeof bound);
    return bound;
  }

  const std::uint8_t* header_;
  const std::uint8_t* bounds_;
};

// A zone being worked on. Its bounds are always the tightest that the others imply.
class Zone {
 public:
  void assign(const ZoneView& stored);
  void assign(const Zone& other);
  void assign_unbounded(std::size_t size);
  // Becomes the zone of some moments of another, whose anchors are its instants plus one.
  void assign_projection(const Zone& other, std::span<const Moment> moments);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Bound at(std::size_t later, std::size_t earlier) const { return row(later)[earlier]; }

  // The bound must leave some timing in the zone.
  void tighten(std::size_t later, std::size_t earlier, Bound bound);
  // It is from `least` to `most` after `base`.
  std::size_t add_instant(std::size_t base = 0, Bound least = -kUnbounded, Bound most = kUnbounded);

  // Lets time pass as far as the deadlines allow, and forgets what can no longer matter. `timings` is by
  // instant. A symbolic time matters until it is older than `horizon`. The zone only grows, so no run is
  // lost. Gives false if it forgot something of a symbolic time.
  bool elapse(std::span<const Timing> timings, Millis horizon);

  // Becomes the smallest zone that includes both, which must be of one packed state.
  void assign_hull(const ZoneView& first, const ZoneView& second, std::vector<std::uint8_t>& instants,
                   std::vector<Timing>& timings);

  // Drops each bound that is looser than in `earlier`, so that a zone which keeps growing gets there at once.
  // `instants` are this zone's. `gently`, it gets there by powers of four.
  void widen(const ZoneView& earlier, std::span<const std::uint8_t> instants, bool gently = false);

  // Gives the bytes, which are in `buffer`.
  std::string_view store(std::span<const std::uint8_t> instants, std::span<const Timing> timings,
                         std::vector<char>& buffer) const;

 private:
  // The caller then sets every bound.
  void resize(std::size_t size);
  [[nodiscard]] const Bound* row(std::size_t instant) const { return bounds_.data() + instant * stride_; }
  Bound* row(std::size_t instant) { return bounds_.data() + instant * stride_; }
  void project(const Zone& other, const Moment* moments, auto size);
  bool elapse(const Timing* timings, Millis horizon, auto size);
  void close();

  // A row has an even number of places, with room for one more instant. Those past `size_` are unbounded.
  std::size_t size_ = 0;
  std::size_t stride_ = 0;
  std::vector<Bound> bounds_;
};

}  // namespace locklab::checking
