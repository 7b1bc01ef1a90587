#include "real/system/virtual_clock.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "model/embedded.hpp"

namespace locklab {
std::span<const EmbeddedFile> clock_library();
}  // namespace locklab

namespace locklab::real {
namespace {

constexpr std::size_t kClockSize = sizeof(std::int64_t);

Descriptor memory_file(std::string_view bytes) {
  Descriptor file(memfd_create("locklab-clock", MFD_CLOEXEC), "make a file in memory");
  checked(static_cast<int>(write(file.number(), bytes.data(), bytes.size())), "write a file in memory");
  return file;
}

std::atomic<std::int64_t>* map_clock(const Descriptor& file) {
  void* mapped = mmap(nullptr, kClockSize, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
  checked(mapped == MAP_FAILED ? -1 : 0, "map a server's clock");
  return static_cast<std::atomic<std::int64_t>*>(mapped);
}

}  // namespace

VirtualClock::VirtualClock() : file_(memory_file(std::string(kClockSize, '\0'))), millis_(map_clock(file_)) {
  set(kWallStart);
}

VirtualClock::~VirtualClock() { munmap(millis_, kClockSize); }

std::vector<std::string> VirtualClock::environment() const {
  static const Descriptor library = memory_file(clock_library().front().text);
  return {"LD_PRELOAD=" + library.path(), "LOCKLAB_CLOCK=" + file_.path()};
}

}  // namespace locklab::real
