// Remembers the steps of whole worlds at known times, for a search that makes many runs of a small design.
//
// A world is a shape, which is its packed bytes, and a time for each moment. The rules see times only through
// the Timeline, so what they asked about a shape and a choice makes a decision tree, whose leaves are the
// next shape and where its times come from. A run is the same with it as without. It follows one run at a
// time.
#pragma once
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <unordered_map>
#include <variant>

#include "model/world/world.hpp"

namespace locklab {

class WorldMemo {
 public:
  // What a driver may ask of a shape; see World. Its moments are for actual().
  struct Outline {
    std::vector<Option> options;
    std::vector<Choice> widening;  // see World::widens_fault
    std::vector<std::vector<std::optional<Moment>>> key_expiries;
    std::uint32_t holders = 0;  // a bit for each client
    Phase phase{};
    std::optional<Property> awaited;
    bool has_faults_left = false;
  };

  explicit WorldMemo(ModelContext& context) : context_(context), world_(context) { forget(); }

  [[nodiscard]] ModelContext& context() const { return context_; }
  // Between runs. Once it is false, runs are quicker without.
  [[nodiscard]] bool pays() const;
  // Between runs too. It must be called when the Programs have forgotten their states.
  void forget();

  // These two throw DesignMistake. `time` is asked for draws alone.
  void set_up(Timeline& time);
  Properties take(std::size_t option, Instant at, Timeline& time);

  [[nodiscard]] const Outline& outline() const { return *shape_.outline; }
  // Those of the outline, at their actual times.
  void list(std::vector<Option>& options) const;
  [[nodiscard]] Moment actual(Moment moment) const { return {0, times_[moment.anchor] + moment.offset}; }

 private:
  class Learner;

  struct Shape {
    const Outline* outline = nullptr;
    std::uint32_t number = 0;
    std::uint32_t roots = 0;  // where those of its options begin in `roots_`
  };

  struct Query {
    enum class Kind : std::uint8_t { in_order, between, draw, pick };

    Kind kind{};
    std::array<std::uint16_t, 2> anchors{};
    std::array<std::uint32_t, 2> next{};   // by an answer of 0 or 1; zero: none yet
    std::array<std::int64_t, 2> values{};  // the distance of the two offsets, or the arguments of a draw
  };

  // It has a copy of its shape, since each step into another part of the memory is a wait.
  struct Outcome {
    Shape shape;
    const std::vector<Moment>* moments = nullptr;  // the shape's, in the terms of the one before
    Properties violated;
  };

  struct Unknown {};
  using Node = std::variant<Unknown, Query, Outcome>;

  std::int64_t answer(const Query& query, Timeline& time) const;
  std::uint32_t next(std::uint32_t from, std::int64_t answer);
  std::uint32_t add_node();
  Properties follow(std::uint32_t root, const Choice* choice, Timeline& time);
  void learn(std::uint32_t& at, const Choice* choice, Timeline& time);
  Shape shape_of(const Packed& packed);
  const Outline& outline_of(const World& world);
  void unpack(std::string_view bytes, std::size_t moments);

  ModelContext& context_;
  World world_;  // in which the rules run
  Packed packed_;
  std::vector<Moment> anchors_;

  std::vector<Node> nodes_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::int64_t>, std::uint32_t> other_answers_;
  std::deque<std::string> packed_shapes_;  // by number
  boost::unordered_flat_map<std::string_view, Shape, std::hash<std::string_view>> shapes_;
  std::unordered_map<std::string, Outline> outlines_;
  std::vector<std::uint32_t> roots_;
  std::unordered_map<std::string, std::vector<Moment>> moment_lists_;
  std::string key_;
  Outline outline_;  // kept for its memory
  std::size_t bytes_ = 0;
  std::int64_t steps_ = 0;
  std::int64_t misses_ = 0;
  bool reads_times_ = false;

  // The run in progress. Anchor 0 is its start, 1 is now, and the rest are the shape's moments.
  Shape shape_;
  std::size_t moments_ = 0;
  std::vector<Millis> times_;
  std::vector<Millis> next_times_;
  std::vector<std::int64_t> answers_;  // of this step
};

}  // namespace locklab
