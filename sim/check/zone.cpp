#include "sim/check/zone.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace locklab::checking {
namespace {

// The loops go through a row two bounds at a time.
using Pair = Bound __attribute__((vector_size(2 * sizeof(Bound))));
using PairMask = decltype(Pair{} < Pair{});
using NarrowPair = float __attribute__((vector_size(2 * sizeof(float))));
using NarrowFour = float __attribute__((vector_size(4 * sizeof(float))));

constexpr Pair kUnboundedPair{kUnbounded, kUnbounded};
constexpr std::size_t kLongestRow = 256;

template <class Lanes = Pair>
Lanes lanes_at(const void* place) {
  Lanes lanes;
  std::memcpy(&lanes, place, sizeof lanes);
  return lanes;
}

void put_lanes(void* place, auto lanes) { std::memcpy(place, &lanes, sizeof lanes); }
// The compiler takes a memcpy to change anything, and this only bounds.
void put_lanes(Bound* place, Pair lanes) {
  using Unaligned = Bound __attribute__((vector_size(sizeof(Pair)), aligned(alignof(Bound))));
  *reinterpret_cast<Unaligned*>(place) = lanes;
}

// Calls use(size), with a constant if it is small, so that the loops over it are unrolled.
template <std::size_t kSize = 2>
[[gnu::always_inline]] inline auto with_size(std::size_t size, const auto& use) {
  constexpr std::size_t kMostUnrolled = 10;
  if constexpr (kSize > kMostUnrolled) {
    return use(size);
  } else {
    return size == kSize ? use(std::integral_constant<std::size_t, kSize>())
                         : with_size<kSize + 1>(size, use);
  }
}

// into = min(into, from + shift)
[[gnu::always_inline]] inline void relax(Bound* into, const Bound* from, Bound shift, std::size_t size) {
  for (std::size_t place = 0; place < size; place += 2) {
    const Pair old = lanes_at(into + place);
    const Pair other = lanes_at(from + place) + shift;
    put_lanes(into + place, other < old ? other : old);
  }
}

// into = from + shift
[[gnu::always_inline]] inline void copy_shifted(Bound* into, const Bound* from, Bound shift,
                                                std::size_t size) {
  for (std::size_t place = 0; place < size; place += 2)
    put_lanes(into + place, lanes_at(from + place) + shift);
}

[[gnu::always_inline]] inline void unbound(Bound* row, std::size_t size) {
  for (std::size_t place = 0; place < size; place += 2) put_lanes(row + place, kUnboundedPair);
}

// Writes a matrix as floats, and gives whether that has lost nothing.
bool narrow(const Bound* rows, std::size_t stride, auto size, char* out) {
  PairMask inexact{};
  for (std::size_t later = 0; later < size; ++later) {
    for (std::size_t place = 0; place < size; place += 2) {
      const Pair wide = lanes_at(rows + later * stride + place);
      const auto floats = __builtin_convertvector(wide, NarrowPair);
      inexact |= __builtin_convertvector(floats, Pair) != wide;
      put_lanes(out + (later * size + place) * sizeof(float), floats);
    }
  }
  return (inexact[0] | inexact[1]) == 0;
}

// The instants that the moments have in two zones, each pair once.
struct InstantPairs {
  std::array<std::array<std::uint8_t, 2>, kLongestRow> pairs;
  std::size_t size = 1;

  InstantPairs() { pairs[0] = {}; }  // NOLINT(*-member-init): the rest are set as they are added
  std::uint8_t add(std::uint8_t first, std::uint8_t second) {
    std::size_t place = 0;
    pairs[size] = {first, second};
    while (pairs[place][0] != first || pairs[place][1] != second) ++place;
    size += place == size ? 1 : 0;
    return static_cast<std::uint8_t>(place);
  }
};

// All times that lie so far or more in the past are alike. This is what keeps the number of zones finite.
Bound age_of_oblivion(Timing timing, Millis horizon) {
  if (timing == Timing::not_before) return 0;
  if (timing == Timing::compared) return 1;
  return timing == Timing::measured ? bound_of(horizon) + 1 : kUnbounded;
}

// What the passing of time does to each instant's column.
struct Columns {
  std::array<Bound, kLongestRow> ages;  // negative infinity where the instant is surely that old
  std::array<std::int64_t, kLongestRow> is_deadline;
  std::array<std::int64_t, kLongestRow> loosened;

  [[nodiscard]] bool is_past(std::size_t instant) const { return ages[instant] == -kUnbounded; }

  [[gnu::always_inline]] void loosen(Bound* row, std::size_t size) {
    const Pair ahead{row[0], row[0]};
    for (std::size_t place = 0; place < size; place += 2) {
      const Pair old = lanes_at(row + place);
      const PairMask too_old = old >= ahead + lanes_at(&ages[place]);
      put_lanes(&loosened[place], lanes_at<PairMask>(&loosened[place]) | (too_old & (old < kUnboundedPair)));
      const Pair forgotten = too_old ? kUnboundedPair : old;
      put_lanes(row + place, lanes_at<PairMask>(&is_deadline[place]) != 0 ? ahead : forgotten);
    }
  }
};

}  // namespace

bool ZoneView::is_laid_out_like(const ZoneView& other) const {
  return std::memcmp(header_, other.header_, kCounts + header_[0]) == 0;
}

bool ZoneView::includes(const ZoneView& other) const {
  const std::size_t count = size() * size();
  if (count >= 4 && is_narrow() && is_laid_out_like(other)) {
    const auto is_tighter = [&](std::size_t place) {
      return lanes_at<NarrowFour>(bounds_ + place * sizeof(float)) <
             lanes_at<NarrowFour>(other.bounds_ + place * sizeof(float));
    };
    auto tighter = is_tighter(count - 4);
    for (std::size_t place = 0; place + 4 < count; place += 4) tighter |= is_tighter(place);
    return (tighter[0] | tighter[1] | tighter[2] | tighter[3]) == 0;
  }
  InstantPairs both;
  for (std::size_t moment = 0; moment < instants().size(); ++moment)
    both.add(instants()[moment], other.instants()[moment]);
  for (const auto& [mine, theirs] : std::span(both.pairs).first(both.size)) {
    for (const auto& [my_second, their_second] : std::span(both.pairs).first(both.size)) {
      if (at(mine, my_second) < other.at(theirs, their_second)) return false;
    }
  }
  return true;
}

bool ZoneView::ages_like(const ZoneView& other) const {
  const auto age = [](Bound oldest) {
    constexpr Bound kFresh = 256;  // a few calls ago
    return oldest <= kFresh ? 0 : oldest < kUnbounded ? 1 : 2;
  };
  return std::ranges::equal(instants(), other.instants(), [&](std::size_t mine, std::size_t theirs) {
    return timing(mine) != Timing::measured || age(at(0, mine)) == age(other.at(0, theirs));
  });
}

void Zone::resize(std::size_t size) {
  size_ = size;
  stride_ = (size + 2) / 2 * 2;
  if (bounds_.size() < stride_ * stride_) bounds_.resize(stride_ * stride_);
}

void Zone::assign(const ZoneView& stored) {
  resize(stored.size());
  with_size(size_, [&](auto size) {
    const ZoneView from = stored;
    const bool is_narrow = from.is_narrow();
    for (std::size_t later = 0; later < size; ++later) {
      Bound* bounds = row(later);
      put_lanes(bounds + stride_ - 2, kUnboundedPair);
      for (std::size_t earlier = 0; earlier < size; ++earlier)
        bounds[earlier] =
            is_narrow ? from.read<float>(later * size + earlier) : from.read<double>(later * size + earlier);
    }
  });
}

void Zone::assign(const Zone& other) {
  size_ = other.size_;
  stride_ = other.stride_;
  if (bounds_.size() < other.bounds_.size()) bounds_.resize(other.bounds_.size());
  std::copy_n(other.bounds_.begin(), size_ * stride_, bounds_.begin());
}

void Zone::assign_unbounded(std::size_t size) {
  resize(size);
  for (std::size_t instant = 0; instant < size; ++instant) {
    unbound(row(instant), stride_);
    row(instant)[instant] = 0;
  }
}

void Zone::assign_projection(const Zone& other, std::span<const Moment> moments) {
  resize(moments.size());
  with_size(size_, [&](auto size) { project(other, moments.data(), size); });
}

void Zone::project(const Zone& other, const Moment* moments, auto size) {
  std::array<Bound, kLongestRow> offsets;        // NOLINT(*-member-init): the first `size` are set
  std::array<std::size_t, kLongestRow> sources;  // NOLINT(*-member-init): likewise
  for (std::size_t place = 0; place < size; ++place) {
    offsets[place] = bound_of(moments[place].offset);
    sources[place] = moments[place].anchor - 1;
  }
  offsets[size] = -kUnbounded;
  sources[size] = 0;
  for (std::size_t later = 0; later < size; ++later) {
    const Bound* from = other.row(sources[later]);
    Bound* into = row(later);
    put_lanes(into + stride_ - 2, kUnboundedPair);
    for (std::size_t place = 0; place < size; place += 2)
      put_lanes(into + place, Pair{from[sources[place]], from[sources[place + 1]]} +
                                  (offsets[later] - lanes_at(&offsets[place])));
  }
}

void Zone::assign_hull(const ZoneView& first, const ZoneView& second, std::vector<std::uint8_t>& instants,
                       std::vector<Timing>& timings) {
  // Two moments share an instant only if they do in both.
  InstantPairs both;
  instants.resize(first.instants().size());
  for (std::size_t moment = 0; moment < instants.size(); ++moment)
    instants[moment] = both.add(first.instants()[moment], second.instants()[moment]);
  resize(both.size);
  timings.resize(both.size);
  for (std::size_t later = 0; later < size_; ++later) {
    const auto [in_first, in_second] = both.pairs[later];
    timings[later] = first.timing(in_first);
    Bound* bounds = row(later);
    put_lanes(bounds + stride_ - 2, kUnboundedPair);
    for (std::size_t earlier = 0; earlier < size_; ++earlier)
      bounds[earlier] =
          std::max(first.at(in_first, both.pairs[earlier][0]), second.at(in_second, both.pairs[earlier][1]));
  }
}

void Zone::widen(const ZoneView& earlier, std::span<const std::uint8_t> instants, bool gently) {
  const auto beyond = [gently](Bound bound) {
    constexpr Bound kFarthest = 0x1p30;
    // A few latencies. One such bound that is widened makes the next grow, all round a loop.
    constexpr Bound kShort = 16;
    if (gently && bound <= kShort) return bound;
    return gently && bound < kFarthest ? std::ldexp(1, std::ilogb(bound) / 2 * 2 + 2) : kUnbounded;
  };
  std::vector<std::size_t> was(size_);
  for (std::size_t moment = 0; moment < instants.size(); ++moment)
    was[instants[moment]] = earlier.instants()[moment];
  for (std::size_t later = 0; later < size_; ++later) {
    for (std::size_t column = 0; column < size_; ++column) {
      Bound& bound = row(later)[column];
      // An order of two instants is kept, since that is how a deadline stays in force.
      if (bound > earlier.at(was[later], was[column])) bound = bound <= 0 ? 0 : beyond(bound);
    }
  }
  close();
}

void Zone::tighten(std::size_t later, std::size_t earlier, Bound bound) {
  const std::size_t size = size_;
  const Bound* from = row(earlier);
  for (std::size_t instant = 0; instant < size; ++instant) {
    Bound* into = row(instant);
    if (const Bound to_earlier = into[later] + bound; to_earlier < into[earlier])
      relax(into, from, to_earlier, size);
  }
}

std::size_t Zone::add_instant(std::size_t base, Bound least, Bound most) {
  const std::size_t added = size_;
  if (added == stride_) {
    const Zone narrower = *this;
    assign_unbounded(added + 1);
    for (std::size_t later = 0; later < added; ++later) std::copy_n(narrower.row(later), added, row(later));
  }
  size_ = added + 1;
  copy_shifted(row(added), row(base), most, stride_);
  for (std::size_t later = 0; later < added; ++later) row(later)[added] = row(later)[base] - least;
  row(added)[added] = 0;
  return added;
}

bool Zone::elapse(std::span<const Timing> timings, Millis horizon) {
  return with_size(size_, [&](auto size) { return elapse(timings.data(), horizon, size); });
}

bool Zone::elapse(const Timing* timings, Millis horizon, auto size) {
  Columns columns;  // NOLINT(*-member-init): the first `size` and one more are set
  unbound(row(0), size);
  for (std::size_t instant = 0; instant <= size; ++instant) {
    const Timing timing = instant < size ? timings[instant] : Timing::none;
    if (timing == Timing::deadline || timing == Timing::exact) relax(row(0), row(instant), 0, size);
    // An earlier deadline, or a later first chance, allows nothing new. Adding them makes zones alike.
    if (timing == Timing::not_before) unbound(row(instant), size);
    columns.is_deadline[instant] = -static_cast<std::int64_t>(timing == Timing::deadline);
    const Bound age = age_of_oblivion(timing, horizon);
    columns.ages[instant] = age != kUnbounded && at(instant, 0) <= -age ? -kUnbounded : age;
    columns.loosened[instant] = 0;
  }
  row(0)[0] = 0;
  for (std::size_t instant = 0; instant < size; ++instant) {
    if (columns.is_past(instant)) {
      copy_shifted(row(instant), row(0), -age_of_oblivion(timings[instant], horizon), size);
    } else {
      columns.loosen(row(instant), size);
    }
    row(instant)[instant] = 0;
  }
  bool must_close = false;
  bool forgot_time = false;
  for (std::size_t instant = 1; instant < size; ++instant) {
    must_close |= columns.loosened[instant] != 0 && !columns.is_past(instant);
    forgot_time |=
        (columns.loosened[instant] != 0 || columns.is_past(instant)) && timings[instant] == Timing::measured;
  }
  if (must_close) close();
  return !forgot_time;
}

void Zone::close() {
  with_size(size_, [this](auto size) {
    for (std::size_t via = 0; via < size; ++via) {
      const Bound* from = row(via);
      for (std::size_t instant = 0; instant < size; ++instant)
        relax(row(instant), from, at(instant, via), size);
    }
  });
}

std::string_view Zone::store(std::span<const std::uint8_t> instants, std::span<const Timing> timings,
                             std::vector<char>& buffer) const {
  const std::size_t size = size_;
  const std::size_t header = ZoneView::kCounts + instants.size() + size;
  if (const std::size_t most = header + (size * size + 1) * sizeof(Bound); buffer.size() < most)
    buffer.resize(most);
  char* const start = buffer.data();
  std::ranges::copy(instants, start + ZoneView::kCounts);
  std::memcpy(start + header - size, timings.data(), size);
  const bool fits =
      with_size(size, [&](auto known) { return narrow(row(0), stride_, known, start + header); });
  const std::size_t width = fits ? sizeof(float) : sizeof(Bound);
  for (std::size_t later = 0; width == sizeof(Bound) && later < size; ++later)
    std::memcpy(start + header + later * size * width, row(later), size * width);
  start[0] = static_cast<char>(instants.size());
  start[1] = static_cast<char>(size);
  start[2] = static_cast<char>(width);
  return {start, header + size * size * width};
}

}  // namespace locklab::checking
