// The languages in which locklab speaks to students.
#pragma once
#include <cstdint>
#include <string_view>

namespace locklab {

enum class Language : std::uint8_t { en, zh };

// Reads the value of --lang. Throws an InputError that lists the choices.
Language parse_language(std::string_view text);

}  // namespace locklab
