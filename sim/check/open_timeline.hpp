// The Timeline of one step of an exhaustive search. Anchor 1 is now, and anchor n + 1 is the zone's instant
// n.
//
// Where the zone does not settle a question, the step is taken once for each answer: the search repeats it
// for as long as next_branch() says so.
#pragma once
#include <vector>

#include "model/support/timeline.hpp"
#include "sim/check/zone.hpp"

namespace locklab::checking {

// What one branch assumed, from which real times can be found for it.
struct Assumptions {
  struct Order {
    Moment first;
    Moment second;
  };
  struct Draw {
    std::int64_t value = 0;
    std::optional<Moment> open;  // if set, the value is the time from now to this
  };
  struct Tick {
    Moment moment;
    Millis grid{};  // a wall clock then shows a multiple of this
  };

  std::vector<Order> orders;
  std::vector<Tick> ticks;
  std::vector<Draw> draws;
};

class OpenTimeline final : public Timeline {
 public:
  struct Branch {
    std::int64_t taken = 0;
    std::int64_t count = 0;
    bool by_chance = false;  // a draw decides it, whatever the timing
  };

  static constexpr Moment at_instant(std::size_t instant) {
    return {static_cast<std::uint32_t>(instant + 1), {}};
  }

  // The zone from which each branch begins.
  Zone& base() {
    changed_ = true;
    return base_;
  }
  // Begins a branch.
  void begin(Assumptions* record);
  bool next_branch();
  [[nodiscard]] std::size_t depth() const { return depth_; }
  [[nodiscard]] std::span<const Branch> branches() const { return std::span(branches_).first(depth_); }
  // Drops the branches that part after `depth`, so that the step can be taken again in another way.
  void cut_branches(std::size_t depth) { branches_.resize(depth); }

  // Keeps only the timings in which the two are in order. Gives false if there are none.
  bool assume(Moment first, Moment second);
  bool surely_passed(Moment moment) override;

  // Until come_back(), now is some later time between the two.
  void run_ahead(Moment earliest, Moment latest) {
    now_ = earliest == latest ? earliest : open_moment(earliest, latest);
  }
  void come_back() { now_ = at_instant(0); }

  // How much later `first` may be than `second`.
  [[nodiscard]] Bound lead(Moment first, Moment second) const {
    if (first.anchor == 0 || second.anchor == 0) refuse_dates();
    return zone_.at(first.anchor - 1, second.anchor - 1) + bound_of(first.offset - second.offset);
  }
  [[nodiscard]] const Zone& zone() const { return zone_; }
  // Whether this branch allows timings that no run has.
  [[nodiscard]] bool widened() const { return widened_; }

  [[nodiscard]] Moment now() const override { return now_; }
  bool in_order(Moment first, Moment second) override;
  Millis between(Moment from, Moment to) override;
  std::int64_t draw(std::int64_t low, std::int64_t high) override;
  std::int64_t pick(std::int64_t count, std::int64_t usual) override;
  Moment somewhere(Moment earliest, Moment latest) override;
  Moment later_by(Moment base, Moment from, Moment to) override;
  bool in_order_or_apart(Moment first, Moment second, Millis gap) override;
  Millis longest(Moment from, Moment to) override;
  Moment anywhere(Moment earliest, Moment latest, Millis grid) override;
  bool guess() override;

  [[noreturn]] static void refuse_dates();

 private:
  std::int64_t branch(std::int64_t count, bool by_chance = false);
  bool is_up_to_chance(Moment first, Moment second);
  Moment add_instant();
  Moment open_moment(Moment earliest, Moment latest);
  void bound_by(Moment result, Moment base, Moment from, Moment to);

  Moment now_ = at_instant(0);
  Zone base_;
  Zone zone_;
  bool changed_ = true;  // they may differ
  Assumptions* record_ = nullptr;
  std::vector<Branch> branches_;
  std::int64_t ways_ = 1;                  // that this step's picks can go
  std::vector<std::uint32_t> free_draws_;  // the anchors of this step's wide draws that no timing constrains
  std::size_t depth_ = 0;
  bool widened_ = false;
};

}  // namespace locklab::checking
