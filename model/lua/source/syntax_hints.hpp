// Why Lua source does not compile, where the cause is an input method or syntax from another language.
#pragma once
#include <optional>
#include <string_view>

#include "model/support/error.hpp"

namespace locklab {

// The likely cause of a syntax error that Lua reports at `error_line`, if there is one.
std::optional<DesignMistake> syntax_hint(std::string_view source, int error_line);

}  // namespace locklab
