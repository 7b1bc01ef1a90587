// Reads the text of a JSON file that a user gives us: a trace or a scenario.
#pragma once
#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace locklab {

inline constexpr std::size_t kMaxJsonBytes = std::size_t{16} << 20U;
inline constexpr int kMaxJsonDepth = 64;
inline constexpr std::size_t kMaxJsonFields = 100;  // in one object

// A UTF-8 byte order mark and CRLF are fine, and 2.0 is the integer 2. Text that is not JSON, repeats a field
// or passes a limit is an InputError, which leaves it to the caller to name the file.
nlohmann::ordered_json parse_json_file(std::string_view text);

}  // namespace locklab
