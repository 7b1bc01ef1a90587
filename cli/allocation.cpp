// The program's `operator new`, which keeps to --max-memory. Arrays are exempt: they are the blocks of Lua
// states and of the store, which are reserved whole and become resident page by page.
#include <cstdlib>
#include <new>

#include "real/system/memory_limit.hpp"

// NOLINTBEGIN(*-no-malloc, *-owning-memory)
void* operator new[](std::size_t size) {
  if (void* block = std::malloc(size == 0 ? 1 : size)) return block;
  throw std::bad_alloc();
}

void* operator new(std::size_t size) {
  locklab::admit_allocation(size);
  return operator new[](size);
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(size); }

void operator delete(void* block) noexcept { std::free(block); }
void operator delete[](void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
void operator delete[](void* block, std::size_t /*size*/) noexcept { std::free(block); }
// NOLINTEND(*-no-malloc, *-owning-memory)
