// Which locklab this is.
#pragma once
#include <string_view>

namespace locklab {

std::string_view version();

}  // namespace locklab
