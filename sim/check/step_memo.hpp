// Remembers what the rules of the world did, so that they run once for each distinct case.
//
// A run of the rules is a series of queries, for a part of the state or about time, and then an outcome. The
// rules see nothing but the answers, so the runs make a decision tree. To recall one is to put its queries to
// another state, which takes no unpacking, no rule and no Lua.
//
// Queries and outcomes are in a run's own terms, so that they fit any state. Symbols are numbered as the run
// comes across them. So are anchors: 1 is now, and the rest are the moments of the parts read and those that
// queries gave.
#pragma once
#include <map>
#include <memory>
#include <memory_resource>

#include "sim/check/open_timeline.hpp"
#include "sim/check/state_vector.hpp"

namespace locklab::checking {

struct Query {
  enum class Kind : std::uint8_t {
    unknown,  // no run has come this way
    outcome,
    read,  // `subject` is the part

    // `subject` is the trait, and values[0] the parts.
    any_has,
    which_have,

    // As in Timeline. A moment is an anchor and a value, and any other argument a value.
    in_order,
    between,
    surely_passed,
    draw,
    pick,
    somewhere,
    later_by,
    longest,
    anywhere,
    guess,
    look_ahead,  // now is some time between two moments, and a new anchor
    come_back,
  };

  Kind kind{};
  std::uint8_t subject = 0;
  std::array<std::uint32_t, 3> anchors{};
  std::array<std::int64_t, 3> values{};
  auto operator<=>(const Query&) const = default;
};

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

// An outcome is read far more often than it fits in a cache, so all of it lies in one place.
template <class Item>
const Item* copy_to(std::pmr::memory_resource& memory, const std::vector<Item>& items) {
  static_assert(std::is_trivially_destructible_v<Item>);
  if (items.empty()) return nullptr;
  Item* copy = std::pmr::polymorphic_allocator<Item>(&memory).allocate(items.size());
  std::ranges::uninitialized_copy(items, std::span(copy, items.size()));
  return copy;
}

class StepMemo {
 public:
  using Root = std::uint32_t;

  StepMemo(StateVector& state, OpenTimeline& time)
      : state_(state), time_(time), anchors_(StateVector::kLongestList + StateVector::kMostRefs) {}

  // Of the tree for one job.
  Root add_root() { return add_node(); }
  void clear();
  [[nodiscard]] std::size_t bytes() const;

  // Puts queries to the state and the timeline, and gives the outcome. If that is null, the
  // rules must run: they ask() all their queries, also those that have just been put, and then learn() ends
  // the run.
  const void* recall(Root root);
  std::int64_t ask(const Query& query);
  void learn(const void* outcome);

  // Of the last run.
  void apply(const Changes& changes);
  [[nodiscard]] Moment actual(Moment moment) const {
    return moment.anchor == 0 ? moment : state_.moment(anchors_[moment.anchor]).moment + moment.offset;
  }
  [[nodiscard]] std::size_t number_of(SymbolName name) const { return numbers_[name] - 1U; }
  [[nodiscard]] PartSet parts_read() const { return read_; }
  [[nodiscard]] std::size_t queries() const { return queries_put_; }
  // The depth of the timeline's branches where it looked ahead.
  [[nodiscard]] std::size_t depth_at_look_ahead() const { return depth_at_look_ahead_; }

 private:
  // Most have one answer only, so the first that was seen is kept here.
  struct Node {
    union {
      std::int64_t first_answer = 0;
      const void* outcome;
    };
    std::uint32_t first_next = 0;  // zero: none
    Query::Kind kind : 8 = {};
    std::uint32_t detail : 24 = 0;  // the part to be read, or the number of any other query
  };
  // Any other. To find one should cost a single wait for memory, where a library's table takes two.
  struct Edge {
    std::int64_t answer = 0;
    std::uint32_t from = 0;
    std::uint32_t to = 0;  // zero: the slot is free
  };

  std::uint32_t add_node();
  Edge& slot_of(std::uint32_t from, std::int64_t answer);
  std::int64_t answer(const Node& node);
  std::int64_t answer_about_time(const Query& query);
  std::int64_t read(Part part);
  std::int64_t long_pattern(std::span<const SymbolName> symbols);
  std::size_t meet(SymbolName name);
  void add_anchor(Moment moment) { anchors_[anchors_used_++] = state_.add_moment(moment, Timing::none); }
  std::uint32_t next(std::uint32_t from, std::int64_t answer);
  std::uint32_t add_edge(std::uint32_t from, std::int64_t answer);

  StateVector& state_;
  OpenTimeline& time_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;  // a hash table, whose size is a power of two
  std::size_t edge_count_ = 0;
  std::vector<Query> queries_;
  std::map<Query, std::uint32_t> query_numbers_;
  std::map<std::vector<std::size_t>, std::uint32_t> long_patterns_;

  // The run in progress.
  std::uint32_t at_ = 0;               // the node of the rules' next query
  std::vector<std::int64_t> answers_;  // there is room for those of any known run
  std::size_t queries_put_ = 0;
  std::size_t asked_ = 0;
  std::array<SymbolName, StateVector::kMostRefs + 1> names_{};   // of the symbols, by their numbers
  std::array<std::uint16_t, StateVector::kMostRefs> numbers_{};  // each plus one, by name
  std::size_t symbols_met_ = 0;
  std::vector<MomentRef> anchors_;
  std::size_t anchors_used_ = 0;
  PartSet read_ = 0;
  std::size_t depth_at_look_ahead_ = 0;
};

}  // namespace locklab::checking
