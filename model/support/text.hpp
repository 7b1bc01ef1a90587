// Text that comes from users: files, flags, keys and values. Any of it may hold any bytes.
#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace locklab {

// Valid UTF-8: each sequence that is not becomes U+FFFD.
std::string as_utf8(std::string_view bytes);

// Without the space around it and in lower case, so that " Pause" names what "pause" does.
std::string folded(std::string_view text);

// The parts between separators, empty ones too: there is one more part than there are separators.
std::vector<std::string_view> split(std::string_view text, char separator);

// Fit for an error message: short, on one line, valid UTF-8, and visible even when empty.
std::string excerpt(std::string_view text);

}  // namespace locklab
