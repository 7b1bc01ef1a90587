// Keeps the resident memory of the whole process under --max-memory, for as long as it lives.
//
// A search looks at the limit between its steps, and is told to stop a little below it. One step can take
// any amount, so `operator new` looks as well, and throws MemoryLimitReached rather than go over.
#pragma once
#include <cstdint>
#include <new>

#include "sim/check/check.hpp"

namespace locklab {

struct MemoryLimitReached : std::bad_alloc {
  [[nodiscard]] const char* what() const noexcept override {
    return "the program reached --max-memory outside an exhaustive search: raise it, or lower --jobs";
  }
};

// There may be one at a time.
class MemoryLimit {
 public:
  // Sets `options.memory_in_use`.
  explicit MemoryLimit(CheckOptions& options);
  MemoryLimit(const MemoryLimit&) = delete;
  MemoryLimit& operator=(const MemoryLimit&) = delete;
  ~MemoryLimit();
};

// In bytes; 0 where the system does not tell.
std::uint64_t resident_memory();

// For `operator new`.
void admit_allocation(std::size_t size);

}  // namespace locklab
