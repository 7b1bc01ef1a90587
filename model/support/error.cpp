#include "model/support/error.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

namespace locklab {

void broken(std::string_view invariant, std::source_location where) {
  fmt::print(stderr, "locklab: internal error in {}: expected that {}. Please report it.\n",
             where.function_name(), invariant);
  std::abort();
}

}  // namespace locklab
