#include "real/system/memory_file.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace locklab::real {

Descriptor memory_file(const char* name, std::string_view bytes) {
  Descriptor file(memfd_create(name, MFD_CLOEXEC), "make a file in memory");
  checked(static_cast<int>(write(file.number(), bytes.data(), bytes.size())), "write a file in memory");
  return file;
}

std::shared_ptr<void> map_file(const Descriptor& file, std::size_t size) {
  void* mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
  checked(mapped == MAP_FAILED ? -1 : 0, "map a file in memory");
  return {mapped, [size](void* bytes) { munmap(bytes, size); }};
}

}  // namespace locklab::real
