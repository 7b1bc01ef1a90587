// Time and chance in a game.
#pragma once
#include <limits>
#include <vector>

#include "model/support/symbol_table.hpp"
#include "model/support/unrepresentable.hpp"
#include "model/trace/event.hpp"

namespace locklab {

// Known times that count from the present position, so that no date can be told.
class GameTimeline final : public Timeline {
 public:
  static constexpr Moment in(Millis span) { return {1, span}; }

  [[nodiscard]] Moment now() const override { return in(passed_since_position); }
  bool in_order(Moment first, Moment second) override { return between(first, second) >= Millis{0}; }
  Millis between(Moment from, Moment to) override {
    if (from.anchor != to.anchor) throw Unrepresentable{.obstacle = Obstacle::server_clock};
    return to.offset - from.offset;
  }
  std::int64_t draw(std::int64_t low, std::int64_t high) override {
    constexpr std::int64_t kMostOutcomes = 3;
    if (!forks || high == low || high - low >= kMostOutcomes) return drawn.emplace_back(low);
    if (forks_met_ == forks_.size()) forks_.push_back({low, high});
    return drawn.emplace_back(forks_[forks_met_++].first);
  }
  Moment somewhere(Moment earliest, Moment /*latest*/) override {
    drawn.push_back(std::numeric_limits<std::int64_t>::min());
    return earliest;
  }
  Moment later_by(Moment base, Moment from, Moment to) override { return base + between(from, to); }

  // Makes the same draws fall another way when they are made again. Gives false once all have been tried.
  bool next_outcome() {
    forks_met_ = 0;
    while (!forks_.empty() && forks_.back().first == forks_.back().second) forks_.pop_back();
    if (!forks_.empty()) ++forks_.back().first;
    return !forks_.empty();
  }

  bool forks = false;
  Millis passed_since_position{};
  std::vector<std::int64_t> drawn;

 private:
  std::vector<std::pair<std::int64_t, std::int64_t>> forks_;  // the value that each has now, and its last
  std::size_t forks_met_ = 0;
};

// A clock reading is a symbol in a game. A reader sees it as "now+30s".
void spell_times(std::vector<Event>& events, const SymbolTable& symbols);

}  // namespace locklab
