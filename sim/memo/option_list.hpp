// Keeps the open choices of a run in the order of World::enabled, while each part's own are replaced.
#pragma once
#include <bit>

#include "model/world/world.hpp"
#include "sim/memo/decision_trees.hpp"

namespace locklab {

class OptionList {
 public:
  static constexpr std::size_t kStages = 2;

  struct Offer {
    Option option;                           // with no anchors
    std::array<std::uint32_t, 2> anchors{};  // of its earliest and its latest
    DecisionTrees::Root step = 0;            // it takes the head and the lister as read
    Part lister{};
    std::uint8_t stage = 0;
    std::uint16_t place = 0;  // among its lister's of that stage
    bool widens_fault = false;
  };
  // What one part lists.
  struct Listed {
    std::span<const Offer> offers;
    std::array<std::uint32_t, kStages> counts{};
    PartSet read = 0;  // beside the head and the part itself
    Traits asked = 0;

    [[nodiscard]] bool is_plain() const { return read == 0 && asked == 0; }
  };

  // `times` has the time of each anchor.
  OptionList(const std::vector<Millis>& times, const DecisionTrees& trees) : times_(times), trees_(trees) {}

  // To make the list anew: clear(), add() each lister in its order, and write_all().
  void clear() { listers_.clear(); }
  void add(Part part, const Listed& listed) {
    listers_.push_back(part);
    listed_[index(part)] = &listed;
  }
  void write_all(std::vector<Option>& options);

  [[gnu::always_inline]] void replace(Part part, const Listed& listed, std::vector<Option>& options) {
    if (std::bit_cast<std::uint64_t>(listed.counts) != std::bit_cast<std::uint64_t>(listed_by(part).counts)) {
      for (std::size_t stage = 0; stage < kStages; ++stage)
        resize(part, stage, listed.counts[stage], options);
    }
    listed_[index(part)] = &listed;
    write(listed, options);
  }

  [[nodiscard]] const std::vector<Part>& listers() const { return listers_; }
  [[nodiscard]] const Listed& listed_by(Part part) const { return *listed_[index(part)]; }
  [[nodiscard]] const Offer& offer(std::size_t option) const { return *offers_[option]; }

 private:
  void resize(Part part, std::size_t stage, std::size_t count, std::vector<Option>& options);

  [[gnu::always_inline]] void write(const Listed& listed, std::vector<Option>& options) {
    Millis none{};
    for (const Offer& offer : listed.offers) {
      const std::size_t place = starts_[offer.stage][index(offer.lister)] + offer.place;
      Option& option = options[place] = offer.option;
      *(offer.option.earliest ? &option.earliest->offset : &none) += times_[offer.anchors[0]];
      *(offer.option.latest ? &option.latest->offset : &none) += times_[offer.anchors[1]];
      offers_[place] = &offer;
      trees_.prefetch(offer.step);  // the driver now takes a while to choose
    }
  }

  const std::vector<Millis>& times_;
  const DecisionTrees& trees_;
  std::vector<Part> listers_;
  std::array<const Listed*, kMostParts> listed_{};
  std::array<std::array<std::uint32_t, kMostParts>, kStages> starts_{};  // of each lister's options
  std::vector<const Offer*> offers_;                                     // one for each option
};

}  // namespace locklab
