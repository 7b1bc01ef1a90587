#include "sim/check/open_timeline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/support/unrepresentable.hpp"

namespace locklab::checking {

void OpenTimeline::begin(Assumptions* record) {
  if (std::exchange(changed_, false)) zone_.assign(base_);
  depth_ = 0;
  ways_ = 1;
  free_draws_.clear();
  widened_ = false;
  come_back();
  record_ = record;
  if (record != nullptr) *record = {};
}

bool OpenTimeline::next_branch() {
  while (!branches_.empty() && ++branches_.back().taken == branches_.back().count) branches_.pop_back();
  return !branches_.empty();
}

std::int64_t OpenTimeline::branch(std::int64_t count, bool by_chance) {
  if (count == 1) return 0;
  if (depth_ == branches_.size()) branches_.push_back({0, count, by_chance});
  return branches_[depth_++].taken;
}

void OpenTimeline::refuse_dates() { throw Unrepresentable{.obstacle = Obstacle::server_clock}; }

bool OpenTimeline::assume(Moment first, Moment second) {
  if (lead(second, first) < 0) return false;
  if (lead(first, second) > 0) {
    zone_.tighten(first.anchor - 1, second.anchor - 1, bound_of(second.offset - first.offset));
    changed_ = true;
  }
  if (record_ != nullptr) record_->orders.push_back({first, second});
  return true;
}

bool OpenTimeline::surely_passed(Moment moment) {
  return lead(moment, now()) < 0 && assume(moment + Millis{1}, now());
}

// Whether this compares a draw with a plain number.
bool OpenTimeline::is_up_to_chance(Moment first, Moment second) {
  if (first.anchor == now_.anchor) return std::ranges::count(free_draws_, second.anchor) > 0;
  if (second.anchor == now_.anchor) return std::ranges::count(free_draws_, first.anchor) > 0;
  std::erase(free_draws_, first.anchor);
  std::erase(free_draws_, second.anchor);
  return false;
}

bool OpenTimeline::in_order(Moment first, Moment second) {
  const bool by_chance = !free_draws_.empty() && is_up_to_chance(first, second);
  const bool ordered = lead(first, second) <= 0 || (lead(second, first) >= 0 && branch(2, by_chance) == 0);
  ordered ? assume(first, second) : assume(second + Millis{1}, first);
  return ordered;
}

// A zone does not know that readings lie on a grid, so the timings between its points are cut out here.
bool OpenTimeline::in_order_or_apart(Moment first, Moment second, Millis gap) {
  const bool may_be_apart = lead(first, second + gap) >= 0;
  if (gap == Millis{1} || (!may_be_apart && lead(second, first) < 0)) return in_order(first, second);
  const bool ordered = !may_be_apart || (lead(second, first) >= 0 && branch(2) == 0);
  ordered ? assume(first, second) : assume(second + gap, first);
  return ordered;
}

// It is rounded up, so that zones which differ a little give the same.
Millis OpenTimeline::longest(Moment from, Moment to) {
  constexpr int kBitsKept = 7;
  const Bound most = lead(to, from);
  if (most >= bound_of(kNoBound)) return kNoBound;
  const Bound unit = most == 0 ? 1 : std::max(1.0, std::ldexp(1, std::ilogb(most) + 1 - kBitsKept));
  return span_of(std::ceil(most / unit) * unit);
}

bool OpenTimeline::guess() { return branch(2) != 0; }

Moment OpenTimeline::anywhere(Moment earliest, Moment latest, Millis grid) {
  const Moment moment = add_instant();
  if (earliest.offset > -kNoBound / 2) assume(earliest, moment);
  if (latest.offset < kNoBound / 2) assume(moment, latest);
  widened_ = true;
  if (record_ != nullptr && grid > Millis{1}) record_->ticks.push_back({moment, grid});
  return moment;
}

Millis OpenTimeline::between(Moment from, Moment to) {
  constexpr Bound kMostValues = 16;
  const Bound shortest = -lead(from, to);
  const Bound longest = lead(to, from);
  if (longest - shortest >= kMostValues) {
    throw Unrepresentable{.obstacle = Obstacle::many_values};
  }
  const Millis span =
      span_of(shortest) + Millis{branch(span_of(longest - shortest).count() + 1, is_up_to_chance(from, to))};
  assume(from + span, to);
  assume(to, from + span);
  return span;
}

std::int64_t OpenTimeline::draw(std::int64_t low, std::int64_t high) {
  const std::int64_t value = low + branch(high - low + 1, true);
  if (record_ != nullptr) record_->draws.push_back({value});
  return value;
}

std::int64_t OpenTimeline::pick(std::int64_t count, std::int64_t /*usual*/) {
  constexpr std::int64_t kMostWays = 40'320;  // the orders of eight
  ways_ *= count;
  if (ways_ > kMostWays) throw Unrepresentable{.obstacle = Obstacle::many_orders};
  const std::int64_t value = branch(count, false);
  if (record_ != nullptr) record_->draws.push_back({value});
  return value;
}

Moment OpenTimeline::add_instant() {
  changed_ = true;
  return at_instant(zone_.add_instant());
}

Moment OpenTimeline::open_moment(Moment earliest, Moment latest) {
  const bool has_one_anchor =
      earliest.anchor == latest.anchor && earliest.anchor != 0 && earliest.offset <= latest.offset;
  changed_ = true;
  const Moment moment = has_one_anchor
                            ? at_instant(zone_.add_instant(earliest.anchor - 1, bound_of(earliest.offset),
                                                           bound_of(latest.offset)))
                            : add_instant();
  assume(earliest, moment);
  assume(moment, latest);
  return moment;
}

Moment OpenTimeline::somewhere(Moment earliest, Moment latest) {
  const Moment moment = open_moment(earliest, latest);
  free_draws_.push_back(moment.anchor);
  if (record_ != nullptr) record_->draws.push_back({.open = moment});
  return moment;
}

// A zone cannot say that two spans are equal. It gets their common bounds, which allow all real timings.
Moment OpenTimeline::later_by(Moment base, Moment from, Moment to) {
  if (lead(base, from) == -lead(from, base)) return to + between(from, base);
  const Moment result = add_instant();
  widened_ = true;
  bound_by(result, base, from, to);
  bound_by(result, to, from, base);
  return result;
}

void OpenTimeline::bound_by(Moment result, Moment base, Moment from, Moment to) {
  if (const Bound longest = lead(to, from); longest != kUnbounded) assume(result, base + span_of(longest));
  if (const Bound back = lead(from, to); back != kUnbounded) assume(base - span_of(back), result);
}

}  // namespace locklab::checking
