#include "real/system/virtual_clock.hpp"

#include "model/support/embedded.hpp"

namespace locklab {
std::span<const EmbeddedFile> clock_library();
}  // namespace locklab

namespace locklab::real {

std::vector<std::string> VirtualClock::environment() const {
  static const Descriptor library = memory_file("locklab-clock", clock_library().front().text);
  return {"LD_PRELOAD=" + library.path(), "LOCKLAB_CLOCK=" + millis_.path()};
}

}  // namespace locklab::real
