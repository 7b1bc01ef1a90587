#include "model/support/version.hpp"

namespace locklab {

std::string_view version() { return LOCKLAB_VERSION; }

}  // namespace locklab
