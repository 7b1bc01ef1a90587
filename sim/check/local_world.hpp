// The world in which the rules run when the memo of an exhaustive search does not know a case. It starts
// empty, and gets each part as a query.
#pragma once
#include "sim/check/step_memo.hpp"
#include "sim/memo/querier.hpp"

namespace locklab::checking {

class LocalWorld final : public Querier {
 public:
  LocalWorld(ModelContext& context, const StateVector& state, StepMemo& memo, ShapeCache& shapes);

  // For the run that the memo could not recall. Only the head is there.
  World& begin();
  void need(PartSet parts);
  [[nodiscard]] PartSet loaded() const {
    return ~missing & (state_.parts() | first_processes(world_.clients()));
  }
  // What has become of the parts that are loaded.
  Changes changes(std::pmr::memory_resource& memory);

  // Until unload(), the node is taken to be empty.
  void pretend_empty(NodeId node);
  void unload(NodeId node) { missing |= set_of(part_of(node)); }
  // Some process has learnt a symbol that it did not make.
  [[nodiscard]] bool has_leaked() const { return has_leaked_; }

  // While it is on, a query that could branch throws this instead.
  struct WouldBranch {};
  void forbid_branches(bool on) { forbids_branches_ = on; }

  // Until come_back(), now is some later time between the two.
  void look_ahead(Moment earliest, Moment latest);
  void come_back();
  // How many values have been left to chance.
  [[nodiscard]] std::size_t draws() const { return draws_; }

  [[nodiscard]] Moment now() const override { return now_; }
  std::int64_t pick(std::int64_t count, std::int64_t usual) override;

 private:
  struct Loaded {
    std::vector<Symbol> symbols;
    std::vector<Moment> moments;
  };

  void load(Part part) override;
  std::int64_t put(const Query& query) override;
  Moment new_anchor() override { return anchor_with(Timing::none); }
  Moment anchor_with(Timing timing) {
    timings_.push_back(timing);
    return {static_cast<std::uint32_t>(timings_.size() - 1), {}};
  }
  [[nodiscard]] bool is_unchanged(Part part, const Shape& shape) const;

  World world_;
  const StateVector& state_;
  StepMemo& memo_;
  ShapeCache& shapes_;
  const bool tokens_;
  PackedPart empty_node_;
  bool has_leaked_ = false;

  Moment now_;
  bool forbids_branches_ = false;
  std::vector<Timing> timings_;  // by anchor: how the part that has it uses it
  std::size_t draws_ = 0;
  std::vector<Symbol> symbols_read_;  // the world's name for each, in the memo's order

  std::array<Loaded, kMostParts> as_loaded_;
  PackedPart packed_;
};

}  // namespace locklab::checking
