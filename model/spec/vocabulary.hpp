// The names that users type and read: those of the tables of faults and properties, and a few more.
#pragma once
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/spec/faults.hpp"
#include "model/spec/properties.hpp"

namespace locklab {

// What a Redis node keeps when it restarts.
enum class Persistence : std::uint8_t { snapshot, none, everysec, always };
inline constexpr std::array kPersistences{Persistence::snapshot, Persistence::none, Persistence::everysec,
                                          Persistence::always};

// Whose writes WAIT waits for. Redis 7.0 counts all that came before the connection's last command.
enum class WaitScope : std::uint8_t { either, own, all };
inline constexpr std::array kWaitScopes{WaitScope::either, WaitScope::own, WaitScope::all};

// Of the shop's transactions.
enum class Isolation : std::uint8_t { read_committed, repeatable_read };
inline constexpr std::array kIsolations{Isolation::read_committed, Isolation::repeatable_read};
using Isolations = EnumSet<Isolation>;

enum class Verdict : std::uint8_t { violated, not_found, holds, unknown };

std::string_view name(Persistence persistence);
std::string_view name(WaitScope scope);
std::string_view name(Isolation isolation);
std::string_view name(Verdict verdict);

// Each throws an InputError that suggests the nearest name.
Fault parse_fault(std::string_view text);
Isolation parse_isolation(std::string_view text);
Property parse_property(std::string_view text);
Persistence parse_persistence(std::string_view text);
WaitScope parse_wait_scope(std::string_view text);

// In the order of their table.
std::vector<std::string_view> names_of(Faults faults);
std::vector<std::string_view> names_of(Properties properties);

// "a, b and c"
std::string in_words(std::span<const std::string_view> names);

// Each throws an InputError that names one which the driver lacks, and those that it has.
void require_faults(Driver driver, Faults faults);
void require_properties(Driver driver, Properties properties);

}  // namespace locklab
