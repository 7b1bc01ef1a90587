#include "sim/memo/option_list.hpp"

namespace locklab {

void OptionList::write_all(std::vector<Option>& options) {
  std::uint32_t count = 0;
  for (std::size_t stage = 0; stage < kStages; ++stage) {
    for (const Part part : listers_)
      starts_[stage][index(part)] = std::exchange(count, count + listed_by(part).counts[stage]);
  }
  options.resize(count);
  offers_.resize(count);
  for (const Part part : listers_) write(listed_by(part), options);
}

// Makes room for so many options of the part, in place of those that it has.
void OptionList::resize(Part part, std::size_t stage, std::size_t count, std::vector<Option>& options) {
  const std::size_t had = listed_by(part).counts[stage];
  if (count == had) return;
  const std::uint32_t start = starts_[stage][index(part)];
  const auto splice = [&](auto& list) {
    const auto first = list.begin() + start;
    count > had ? list.insert(first, count - had, {}) : list.erase(first, first + (had - count));
  };
  splice(options);
  splice(offers_);
  bool is_later = false;
  for (const Part other : listers_) {
    starts_[stage][index(other)] += is_later ? count - had : 0;
    if (stage == 0) starts_[1][index(other)] += count - had;
    is_later = is_later || other == part;
  }
}

}  // namespace locklab
