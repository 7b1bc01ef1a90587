// A world at known times whose steps are recalled from decision trees, for a search that makes many runs.
//
// It is a shape for each part, and a time for each of their moments. A run is the same in it as in a World.
// It follows one run at a time.
#pragma once
#include "sim/memo/decision_trees.hpp"
#include "sim/memo/exact_shapes.hpp"
#include "sim/memo/option_list.hpp"
#include "sim/memo/querier.hpp"

namespace locklab {

class WorldMemo final : private Querier {
 public:
  explicit WorldMemo(ModelContext& context);

  // Between runs. Once it is false, the rest of a search of so many runs is quicker without.
  [[nodiscard]] bool pays(std::uint64_t runs) const;
  // Between runs too. It must be called when the Programs have forgotten their states.
  void forget();

  // These two throw DesignMistake. The contexts of all runs may differ in their stocks alone. They bring
  // `options` up to date, which must be the same list all through a run, and `option` is a place in it.
  void set_up(ModelContext& context, KnownTimeline& time, std::vector<Option>& options);
  Properties take(std::size_t option, KnownTimeline& time, std::vector<Option>& options);

  [[nodiscard]] const ExactShape& shape(Part part) const { return *shapes_now_[index(part)]; }
  // Of a moment of one of those.
  [[nodiscard]] Moment actual(Moment moment) const { return {0, times_[moment.anchor] + moment.offset}; }
  // See World.
  [[nodiscard]] bool widens_fault(std::size_t option) const { return list_.offer(option).widens_fault; }

 private:
  using Root = DecisionTrees::Root;
  static constexpr Root kSetupRoots = 0;
  static constexpr Root kListingRoots = 1;
  static constexpr Root kStepRoots = 2;

  using Offer = OptionList::Offer;
  using Listed = OptionList::Listed;
  struct Taken {
    struct Changed {
      const ExactShape* shape = nullptr;
      std::uint32_t number = 0;  // the shape's, which saves a wait for memory
      Part part{};
      mutable const Listed* listed = nullptr;  // once it is known to depend on nothing else
    };
    struct Written {
      std::uint32_t to = 0;
      std::uint32_t from = 0;
      Millis offset{};
    };

    std::span<const Changed> parts;
    std::span<const Written> times;  // to be written in this order
    PartSet changed = 0;
    Traits flipped = 0;
    Properties violated;
  };

  const void* recall(Root root);
  std::int64_t answer(const Query& query);
  void apply(const Taken& taken, std::vector<Option>& options);
  const Listed& list(Part part);
  const Listed& list_anew(Part part, std::int64_t key);
  void list_all(std::vector<Option>& options);

  // Where the trees do not know the case.
  void begin_run(Part lister);
  const Listed* run_listing(Part part);
  const Taken* run_step(const Offer& offer);
  const Taken* learn_changes(PartSet parts, Properties violated);
  void make_room_for(std::uint32_t anchor);
  [[nodiscard]] Moment now() const override { return {spare_anchor(1)}; }
  void load(Part part) override;
  std::int64_t put(const Query& query) override;
  Moment new_anchor() override { return {spare_anchor(spares_named_++)}; }

  DecisionTrees trees_{kStepRoots + 1};
  DecisionTrees::Walk walk_{trees_};
  ExactShapes shapes_;
  std::pmr::monotonic_buffer_resource outcomes_;
  std::size_t outcome_bytes_ = 0;
  // By the shapes of the head and the part, where it depends on nothing else. It is quicker than the trees.
  boost::unordered_flat_map<std::int64_t, const Listed*> plain_listings_;
  std::uint64_t steps_ = 0;
  std::uint64_t misses_ = 0;

  // The run in progress.
  ModelContext* context_ = nullptr;
  KnownTimeline* time_ = nullptr;
  std::array<const ExactShape*, kMostParts> shapes_now_{};
  std::vector<Millis> times_;  // by anchor
  std::size_t spares_used_ = 0;
  PartSet parts_ = 0;
  std::array<std::uint32_t, kMostParts> numbers_now_{};  // of those shapes
  OptionList list_{times_, trees_};
  PartSet read_by_listers_ = 0;  // at least
  Traits asked_by_listers_ = 0;  // likewise

  // The run of the rules in progress.
  World world_;
  PackedPart packed_;
  std::size_t spares_named_ = 0;
  Traits asked_ = 0;
};

}  // namespace locklab
