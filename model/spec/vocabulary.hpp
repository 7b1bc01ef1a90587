// Faults, properties and verdicts, and the names that users know them by.
#pragma once
#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace locklab {

enum class Fault : std::uint8_t {
  slow_work,
  crash,
  pause,
  failover,
  restart,
  client_clock,
  server_clock,
  lost_reply,
  delay,
  partition,
  exception,
  eviction,
};
inline constexpr std::array kFaults{Fault::slow_work,    Fault::crash,      Fault::pause,
                                    Fault::failover,     Fault::restart,    Fault::client_clock,
                                    Fault::server_clock, Fault::lost_reply, Fault::delay,
                                    Fault::partition,    Fault::exception,  Fault::eviction};

// In the order of reports.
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
inline constexpr std::array kProperties{
    Property::double_hold,     Property::oversell, Property::lost_update, Property::duplicate_order,
    Property::foreign_release, Property::stuck,    Property::no_progress, Property::invariant};

// What a Redis node keeps when it restarts.
enum class Persistence : std::uint8_t { none, everysec, always };
inline constexpr std::array kPersistences{Persistence::none, Persistence::everysec, Persistence::always};

enum class Verdict : std::uint8_t { violated, not_found, holds, unknown };

std::string_view name(Fault fault);
std::string_view name(Property property);
std::string_view name(Persistence persistence);
std::string_view name(Verdict verdict);

// Each throws an InputError that suggests the nearest name.
Fault parse_fault(std::string_view text);
Property parse_property(std::string_view text);
Persistence parse_persistence(std::string_view text);

// The one of `names` that `typed` may be a typo of, or an empty text.
std::string_view nearest(std::string_view typed, std::span<const std::string_view> names);
// "did you mean pause?" if one of `names` is near `typed`, and otherwise "choose from a, b, c".
std::string suggest(std::string_view typed, std::span<const std::string_view> names);

template <class Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) : EnumSet(std::span(members)) {}
  constexpr explicit EnumSet(std::span<const Enum> members) {
    for (const Enum member : members) add(member);
  }

  constexpr void add(Enum member) { bits_ |= bit(member); }
  constexpr EnumSet& operator|=(EnumSet other) {
    bits_ |= other.bits_;
    return *this;
  }
  constexpr void remove(Enum member) { bits_ &= ~bit(member); }
  [[nodiscard]] constexpr bool has(Enum member) const { return (bits_ & bit(member)) != 0; }
  [[nodiscard]] constexpr bool meets(EnumSet other) const { return (bits_ & other.bits_) != 0; }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
  bool operator==(const EnumSet&) const = default;

 private:
  static constexpr std::uint32_t bit(Enum member) { return 1U << static_cast<unsigned>(member); }
  std::uint32_t bits_ = 0;
};

using Faults = EnumSet<Fault>;
using Properties = EnumSet<Property>;

}  // namespace locklab
