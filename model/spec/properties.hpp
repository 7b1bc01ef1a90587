// The one table of properties. Each has its monitor in model/properties/.
#pragma once
#include <algorithm>
#include <array>
#include <string_view>

#include "model/spec/drivers.hpp"

namespace locklab {

// In the order of the table, which is that of reports.
enum class Property : std::uint8_t {
  double_hold,
  oversell,
  lost_update,
  duplicate_order,
  foreign_release,
  stuck,
  no_progress,
  invariant,
};

struct PropertyInfo {
  Property id{};
  std::string_view name;
  Drivers judges;  // those that can feed its monitor
};

inline constexpr auto kPropertyTable = std::to_array<PropertyInfo>({
    {Property::double_hold, "double-hold", {Driver::model, Driver::probe, Driver::stress}},
    {Property::oversell, "oversell", {Driver::model, Driver::stress}},
    {Property::lost_update, "lost-update", {Driver::model, Driver::stress}},
    {Property::duplicate_order, "duplicate-order", {Driver::model, Driver::stress}},
    {Property::foreign_release, "foreign-release", {Driver::model, Driver::probe}},
    {Property::stuck, "stuck", {Driver::model, Driver::probe}},
    {Property::no_progress, "no-progress", {Driver::model}},
    {Property::invariant, "invariant", {Driver::model, Driver::probe}},
});

inline constexpr auto kProperties = [] {
  std::array<Property, kPropertyTable.size()> all{};
  std::ranges::transform(kPropertyTable, all.begin(), &PropertyInfo::id);
  return all;
}();
static_assert(std::ranges::is_sorted(kProperties) &&
              static_cast<std::size_t>(kProperties.back()) + 1 == kProperties.size());

using Properties = EnumSet<Property>;

constexpr std::string_view name(Property property) {
  return kPropertyTable[static_cast<std::size_t>(property)].name;
}

constexpr Properties properties_of(Driver driver) {
  Properties judged;
  for (const PropertyInfo& property : kPropertyTable) {
    if (property.judges.has(driver)) judged.add(property.id);
  }
  return judged;
}

}  // namespace locklab
