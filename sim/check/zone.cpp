#include "sim/check/zone.hpp"

#include <algorithm>
#include <cstring>

namespace locklab::checking {
namespace {

// A stored zone begins with two counts and then the instants, a byte each, padded to whole words.
constexpr std::size_t kCounts = 2;
constexpr std::size_t header_words(std::size_t moments) {
  return (kCounts + moments + sizeof(Bound) - 1) / sizeof(Bound);
}

}  // namespace

ZoneView::ZoneView(std::string_view bytes) {
  const auto* header = reinterpret_cast<const std::uint8_t*>(bytes.data());
  instants_ = {header + kCounts, header[0]};
  size_ = header[1];
  bounds_ = reinterpret_cast<const Bound*>(bytes.data()) + header_words(instants_.size());
}

bool ZoneView::includes(const ZoneView& other) const {
  if (std::ranges::equal(instants_, other.instants_)) {
    return std::equal(bounds_, bounds_ + size_ * size_, other.bounds_, std::greater_equal<>());
  }
  for (std::size_t first = 0; first < instants_.size(); ++first) {
    const std::size_t mine = instants_[first];
    const std::size_t theirs = other.instants_[first];
    if (at(mine, 0) < other.at(theirs, 0) || at(0, mine) < other.at(0, theirs)) return false;
    for (std::size_t second = 0; second < instants_.size(); ++second) {
      if (at(mine, instants_[second]) < other.at(theirs, other.instants_[second])) return false;
    }
  }
  return true;
}

void Zone::assign(const ZoneView& stored) {
  resize(stored.size());
  for (std::size_t later = 0; later < size_; ++later) {
    for (std::size_t earlier = 0; earlier < size_; ++earlier) at(later, earlier) = stored.at(later, earlier);
  }
}

void Zone::assign_unbounded(std::size_t size) {
  size_ = size;
  bounds_.assign(size * size, kUnbounded);
  for (std::size_t instant = 0; instant < size; ++instant) at(instant, instant) = 0;
}

void Zone::assign_hull(const ZoneView& first, const ZoneView& second, std::vector<std::uint8_t>& instants) {
  // Two moments share an instant only if they do in both.
  std::vector<std::pair<std::size_t, std::size_t>> sources{{0, 0}};
  instants.clear();
  for (std::size_t moment = 0; moment < first.instants().size(); ++moment) {
    const std::pair<std::size_t, std::size_t> source(first.instants()[moment], second.instants()[moment]);
    instants.push_back(static_cast<std::uint8_t>(std::ranges::find(sources, source) - sources.begin()));
    if (instants.back() == sources.size()) sources.push_back(source);
  }
  resize(sources.size());
  for (std::size_t later = 0; later < size_; ++later) {
    for (std::size_t earlier = 0; earlier < size_; ++earlier) {
      at(later, earlier) = std::max(first.at(sources[later].first, sources[earlier].first),
                                    second.at(sources[later].second, sources[earlier].second));
    }
  }
}

void Zone::widen(const ZoneView& earlier, std::span<const std::uint8_t> instants) {
  std::vector<std::size_t> was(size_);
  for (std::size_t moment = 0; moment < instants.size(); ++moment)
    was[instants[moment]] = earlier.instants()[moment];
  for (std::size_t row = 0; row < size_; ++row) {
    for (std::size_t column = 0; column < size_; ++column) {
      // An order of two instants is kept, since that is how a deadline stays in force.
      if (at(row, column) > earlier.at(was[row], was[column]))
        at(row, column) = at(row, column) <= 0 ? 0 : kUnbounded;
    }
  }
  close();
}

void Zone::tighten(std::size_t later, std::size_t earlier, Bound bound) {
  if (bound >= at(later, earlier)) return;
  for (std::size_t row = 0; row < size_; ++row) {
    const Bound to_earlier = sum(at(row, later), bound);
    if (to_earlier >= at(row, earlier)) continue;
    for (std::size_t column = 0; column < size_; ++column) {
      at(row, column) = std::min(at(row, column), sum(to_earlier, at(earlier, column)));
    }
  }
}

std::size_t Zone::add_instant() {
  const std::size_t added = size_++;
  bounds_.resize(size_ * size_);
  for (std::size_t later = size_; later-- > 0;) {
    for (std::size_t earlier = size_; earlier-- > 0;) {
      at(later, earlier) = later == added || earlier == added ? kUnbounded : bounds_[later * added + earlier];
    }
  }
  at(added, added) = 0;
  return added;
}

bool Zone::elapse(std::span<const Timing> timings, Millis horizon) {
  for (std::size_t other = 1; other < size_; ++other) {
    at(0, other) = kUnbounded;
    for (std::size_t due = 1; due < size_; ++due) {
      if (timings[due] == Timing::deadline || timings[due] == Timing::exact) {
        at(0, other) = std::min(at(0, other), at(due, other));
      }
    }
  }
  bool loosened = false;
  bool forgot_time = false;
  for (std::size_t instant = 1; instant < size_; ++instant) {
    const Timing timing = timings[instant];
    for (std::size_t other = 0; other < size_; ++other) {
      // An earlier deadline, or a later first chance, allows nothing new. Adding them makes zones alike.
      if (other != instant && timing == Timing::deadline) at(other, instant) = at(other, 0);
      if (other != instant && timing == Timing::not_before) at(instant, other) = kUnbounded;
    }
    if (timing == Timing::not_before) loosened |= forget_past(instant, 0);
    if (timing == Timing::compared) loosened |= forget_past(instant, 1);
    if (timing == Timing::measured) forgot_time |= forget_past(instant, horizon.count() + 1);
  }
  if (loosened || forgot_time) close();
  return !forgot_time;
}

// All times that lie `age` or more in the past are alike. This is what keeps the number of zones finite.
bool Zone::forget_past(std::size_t instant, Bound age) {
  const bool surely_past = at(instant, 0) <= -age;
  bool loosened = surely_past;
  for (std::size_t other = 0; other < size_; ++other) {
    if (other == instant) continue;
    Bound& how_early = at(other, instant);
    if (how_early != kUnbounded && (surely_past || how_early >= sum(at(other, 0), age))) {
      how_early = kUnbounded;
      loosened = true;
    }
    if (surely_past) at(instant, other) = other == 0 ? -age : kUnbounded;
  }
  return loosened;
}

void Zone::close() {
  for (std::size_t via = 0; via < size_; ++via) {
    for (std::size_t row = 0; row < size_; ++row) {
      const Bound to_via = at(row, via);
      for (std::size_t column = 0; column < size_ && to_via != kUnbounded; ++column) {
        at(row, column) = std::min(at(row, column), sum(to_via, at(via, column)));
      }
    }
  }
}

void Zone::store(std::span<const std::uint8_t> instants, std::vector<Bound>& words) const {
  words.assign(header_words(instants.size()), 0);
  auto* header = reinterpret_cast<std::uint8_t*>(words.data());
  header[0] = static_cast<std::uint8_t>(instants.size());
  header[1] = static_cast<std::uint8_t>(size_);
  std::ranges::copy(instants, header + kCounts);
  words.insert(words.end(), bounds_.begin(), bounds_.end());
}

}  // namespace locklab::checking
