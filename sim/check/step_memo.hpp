// One thread's way through the decision trees of an exhaustive search. It puts their queries to a StateVector
// and an OpenTimeline.
//
// Queries and outcomes are in a run's own terms, so that they fit any state. Symbols are numbered as the run
// comes across them. So are anchors: 1 is now, and the rest are the moments of the parts read and those that
// queries gave.
#pragma once

#include "sim/check/open_timeline.hpp"
#include "sim/check/shared_memo.hpp"
#include "sim/check/state_vector.hpp"

namespace locklab::checking {

// The parts that a run has changed.
struct Changes {
  static constexpr Symbol kFresh = 0x100;  // plus n: the nth symbol that the run made, and did not read

  struct Changed {
    const Shape* shape;
    Part part;
  };
  struct Written {
    Millis offset;
    std::uint32_t anchor;
    Timing timing;
    bool as_read;  // a part had just this moment, with this timing
  };

  const Changed* parts = nullptr;
  const Symbol* symbols = nullptr;   // of each in turn
  const Written* moments = nullptr;  // likewise
  std::uint8_t count = 0;
  Symbol fresh = 0;
};

class StepMemo {
 public:
  using Root = DecisionTrees::Root;

  StepMemo(DecisionTrees& trees, StateVector& state, OpenTimeline& time)
      : state_(state),
        time_(time),
        trees_(trees),
        walk_(trees),
        anchors_(StateVector::kLongestList + StateVector::kMostRefs) {}

  // As in DecisionTrees::Walk.
  const void* recall(Root root);
  std::int64_t ask(const Query& query);
  void learn(const void* outcome) { walk_.learn(outcome); }

  // Of the last run.
  void apply(const Changes& changes);
  [[nodiscard]] Moment actual(Moment moment) const {
    return moment.anchor == 0 ? moment : state_.moment(anchors_[moment.anchor]).moment + moment.offset;
  }
  [[nodiscard]] std::size_t number_of(SymbolName name) const { return numbers_[name] - 1U; }
  [[nodiscard]] PartSet parts_read() const { return read_; }
  [[nodiscard]] std::size_t queries() const { return walk_.queries(); }
  // The depth of the timeline's branches where it looked ahead.
  [[nodiscard]] std::size_t depth_at_look_ahead() const { return depth_at_look_ahead_; }

 private:
  std::int64_t answer(const Query& query);
  std::int64_t answer_about_time(const Query& query);
  std::int64_t read(Part part);
  std::int64_t long_pattern(std::span<const SymbolName> symbols);
  std::size_t meet(SymbolName name);
  void add_anchor(Moment moment) { anchors_[anchors_used_++] = state_.add_moment(moment, Timing::none); }

  StateVector& state_;
  OpenTimeline& time_;
  DecisionTrees& trees_;
  DecisionTrees::Walk walk_;

  // The run in progress.
  std::array<SymbolName, StateVector::kMostRefs + 1> names_{};   // of the symbols, by their numbers
  std::array<std::uint16_t, StateVector::kMostRefs> numbers_{};  // each plus one, by name
  std::size_t symbols_met_ = 0;
  std::vector<MomentRef> anchors_;
  std::size_t anchors_used_ = 0;
  PartSet read_ = 0;
  std::size_t depth_at_look_ahead_ = 0;
};

}  // namespace locklab::checking
