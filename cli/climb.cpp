#include "cli/climb.hpp"

#include <algorithm>
#include <array>

namespace locklab::cli {
namespace {

constexpr auto kMildestFirst = std::to_array<std::optional<Fault>>(
    {std::nullopt, Fault::crash, Fault::slow_work, Fault::pause, Fault::failover});

constexpr Properties kEveryProperty{std::span<const Property>(kProperties)};

Faults only(std::optional<Fault> fault) { return fault ? Faults{*fault} : Faults{}; }

Faults every_fault_tried() {
  Faults faults;
  for (const std::optional<Fault> fault : kMildestFirst) {
    if (fault) faults.add(*fault);
  }
  return faults;
}

}  // namespace

std::vector<Result> Climb::step() {
  const std::size_t place = next_++;
  std::vector<Result> results;
  if (!shown_.empty() && survives(place, shown_.back())) {
    results.push_back(search(place, only(shown_.back().fault), {shown_.back().property}));
  }
  if (const std::optional<Failure> failure = choose(place)) {
    shown_.push_back(*failure);
    results.push_back(search(place, only(failure->fault), {failure->property}));
  } else {
    results.push_back(search(place, every_fault_tried(), kEveryProperty));
  }
  return results;
}

std::optional<Climb::Failure> Climb::choose(std::size_t place) {
  using Test = std::function<bool(const Failure&)>;
  const Test mended = [&](const Failure& failure) {
    return place + 1 < designs_.size() && survives(place + 1, failure);
  };
  const Test fresh = [&](const Failure& failure) { return std::ranges::count(shown_, failure) == 0; };
  // A run's later violations mostly follow from its first, so a new fault teaches more than they do.
  const Test fresh_cause = [&](const Failure& failure) {
    return fresh(failure) && failure.property == violated(place, failure.fault).front();
  };
  const Test any = [](const Failure&) { return true; };

  for (const Test& wanted : {mended, fresh_cause, fresh, any}) {
    if (const std::optional<Failure> failure = mildest(place, wanted)) return failure;
  }
  return std::nullopt;
}

std::optional<Climb::Failure> Climb::mildest(std::size_t place,
                                             const std::function<bool(const Failure&)>& wanted) {
  for (const std::optional<Fault> fault : kMildestFirst) {
    for (const Property property : violated(place, fault)) {
      if (wanted({fault, property})) return Failure{fault, property};
    }
  }
  return std::nullopt;
}

const std::vector<Property>& Climb::violated(std::size_t place, std::optional<Fault> fault) {
  const auto [entry, unsearched] = violated_.try_emplace({place, fault});
  if (unsearched) {
    for (const Finding& finding : search(place, only(fault), kEveryProperty).findings) {
      if (finding.verdict == Verdict::violated) entry->second.push_back(finding.property);
    }
  }
  return entry->second;
}

bool Climb::survives(std::size_t place, const Failure& failure) {
  return std::ranges::count(violated(place, failure.fault), failure.property) == 0;
}

Result Climb::search(std::size_t place, Faults faults, Properties properties) const {
  Scenario scenario = make_scenario(designs_[place].defaults);
  scenario.faults = faults;
  scenario.properties = properties;
  return search_(designs_[place], scenario);
}

}  // namespace locklab::cli
