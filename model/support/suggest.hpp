// What a user may have meant by a name that does not exist.
#pragma once
#include <span>
#include <string>
#include <string_view>
#include "model/support/diagnostic.hpp"

namespace locklab {

// The one of `names` that `typed` may be a typo of, or an empty text.
std::string_view nearest(std::string_view typed, std::span<const std::string_view> names);
// "did you mean pause?" if one of `names` is near `typed`, and otherwise "choose from a, b, c".
Diagnostic suggest(std::string_view typed, std::span<const std::string_view> names);

}  // namespace locklab
