// How the world learns the time. It stores Moments and asks a Timeline to compare them, and never looks
// inside one. The same rules therefore serve a run at known times, and a search that keeps times open.
#pragma once
#include <cstdint>

#include "model/support/time.hpp"

namespace locklab {

// `offset` after the instant that the timeline calls `anchor`. Anchor 0 is the start of the run.
struct Moment {
  std::uint32_t anchor = 0;
  Millis offset{};

  friend Moment operator+(Moment moment, Millis span) { return {moment.anchor, moment.offset + span}; }
  friend Moment operator-(Moment moment, Millis span) { return {moment.anchor, moment.offset - span}; }
  bool operator==(const Moment&) const = default;
};

// How a stored moment bears on what happens next.
enum class Timing : std::uint8_t {
  none,
  deadline,    // something must happen by then
  exact,       // something happens just then
  not_before,  // something may happen from then on
  compared,    // it matters only whether it has passed
  measured,    // a design may measure from it
};

// A span that stands for no limit.
inline constexpr Millis kNoBound{std::int64_t{1} << 50U};

class Timeline {
 public:
  virtual ~Timeline() = default;

  [[nodiscard]] virtual Moment now() const = 0;
  // Whether `first` is at or before `second`. Where times are open, each answer is a branch of the search.
  virtual bool in_order(Moment first, Moment second) = 0;
  // The exact distance. Where times are open each value is a branch, so prefer in_order.
  virtual Millis between(Moment from, Moment to) = 0;
  // The value of a design's random(low, high).
  virtual std::int64_t draw(std::int64_t low, std::int64_t high) = 0;
  // Which of `count` ways, from 0, a server goes. Unlike a design's draw it may fall badly every time. A real
  // server would most likely go the `usual` way.
  virtual std::int64_t pick(std::int64_t count, std::int64_t /*usual*/) { return draw(0, count - 1); }
  // Some moment from `earliest` to `latest`, which is left open.
  virtual Moment somewhere(Moment earliest, Moment latest) = 0;
  // `base`, later by the time from `from` to `to`.
  virtual Moment later_by(Moment base, Moment from, Moment to) = 0;

  // The same as in_order, for two that cannot be less than `gap` out of order.
  virtual bool in_order_or_apart(Moment first, Moment second, Millis /*gap*/) {
    return in_order(first, second);
  }
  // No less than the distance can be, or kNoBound.
  virtual Millis longest(Moment from, Moment to) { return between(from, to); }
  // The moment between the two at which a wall clock shows a multiple of `grid`. Only where times are open
  // may there be several, and no draw decides among them.
  virtual Moment anywhere(Moment earliest, Moment latest, Millis grid);
  // Either answer, though no draw decides it. It too needs open times.
  virtual bool guess();

  bool passed(Moment moment) { return !in_order(now(), moment); }
  // Where times are open, this says no rather than branch.
  virtual bool surely_passed(Moment moment) { return passed(moment); }
};

// The timeline of one run, on which every moment is known.
class KnownTimeline : public Timeline {
 public:
  static Instant instant(Moment moment) { return Instant{moment.offset}; }

  void move_to(Instant at) { at_ = at; }
  [[nodiscard]] Instant at() const { return at_; }

  [[nodiscard]] Moment now() const final { return {0, at_.time_since_epoch()}; }
  bool in_order(Moment first, Moment second) override { return first.offset <= second.offset; }
  Millis between(Moment from, Moment to) final { return to.offset - from.offset; }
  std::int64_t draw(std::int64_t low, std::int64_t /*high*/) override { return low; }
  Moment somewhere(Moment earliest, Moment latest) final {
    return now() + Millis{draw(between(now(), earliest).count(), between(now(), latest).count())};
  }
  Moment later_by(Moment base, Moment from, Moment to) final { return base + between(from, to); }

 private:
  Instant at_{};
};

}  // namespace locklab
