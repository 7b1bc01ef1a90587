#include "real/system/memory_limit.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <exception>

namespace locklab {
namespace {

constexpr std::uint64_t kMebibyte = 1 << 20;

// Zero: no limit.
std::atomic<std::uint64_t>& allocation_ceiling() {
  static constinit std::atomic<std::uint64_t> ceiling = 0;
  return ceiling;
}

// What an earlier search has freed stays resident until it is given back.
std::uint64_t resident_after_trim(std::uint64_t wanted_at_most) {
  if (const std::uint64_t resident = resident_memory(); resident <= wanted_at_most) return resident;
  malloc_trim(0);
  return resident_memory();
}

// A look costs a system call, so a thread takes one only after some bytes or some time. Time counts since
// memory also grows with no allocation, as the pages of a Lua state or of the store are first touched.
bool look_is_due(std::size_t size) {
  constexpr std::size_t kBytesBetweenLooks = 512 << 10;
  constexpr unsigned kCallsBetweenClocks = 32;
  thread_local constinit std::size_t bytes = 0;
  thread_local constinit unsigned calls = 0;
  thread_local constinit std::chrono::steady_clock::time_point due{};
  bytes += size;
  if (bytes < kBytesBetweenLooks && ++calls % kCallsBetweenClocks != 0) return false;
  const auto now = std::chrono::steady_clock::now();
  if (bytes < kBytesBetweenLooks && now < due) return false;
  bytes = 0;
  due = now + std::chrono::milliseconds{1};
  return true;
}

}  // namespace

MemoryLimit::MemoryLimit(CheckOptions& options) {
  const std::uint64_t limit = options.max_bytes;
  const std::uint64_t reserve = 4 * kMebibyte + limit / 32;  // for the report, and growth between two looks
  if (resident_memory() == 0) return;
  options.memory_in_use = [=] {
    return resident_after_trim(limit - std::min(limit, 2 * reserve)) + 2 * reserve;
  };
  // Otherwise no search begins.
  if (options.memory_in_use() <= limit) allocation_ceiling() = limit - reserve;
}

MemoryLimit::~MemoryLimit() { allocation_ceiling() = 0; }

std::uint64_t resident_memory() {
  static const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  std::array<char, 128> text{};
  const char* end = text.data() + std::max<ssize_t>(0, pread(file, text.data(), text.size(), 0));
  const char* space = std::find<const char*>(text.data(), end, ' ');
  std::uint64_t pages = 0;
  if (space != end) std::from_chars(space + 1, end, pages);
  return pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

void admit_allocation(std::size_t size) {
  const std::uint64_t ceiling = allocation_ceiling().load(std::memory_order_relaxed);
  if (ceiling == 0 || !look_is_due(size) || std::uncaught_exceptions() > 0) return;
  if (size > ceiling || resident_after_trim(ceiling - size) > ceiling - size) throw MemoryLimitReached();
}

}  // namespace locklab
