// Why Lua source does not compile, where the cause is an input method or a habit from another language.
#pragma once
#include <optional>
#include <string_view>

#include "model/support/error.hpp"

namespace locklab {

// The slip behind a syntax error that Lua reports at `error_line`, if there is one.
std::optional<DesignMistake> syntax_slip(std::string_view source, int error_line);

}  // namespace locklab
