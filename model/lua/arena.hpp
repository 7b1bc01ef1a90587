// All the memory of one Lua state, in one block of bounded size.
//
// Saving and restoring the block saves and restores the state, whatever it was doing. That is how a state
// is reused after an exception has been thrown through it. The state needs no lua_close.
#pragma once
#include <cstddef>
#include <memory>
#include <vector>

namespace locklab {

class Arena {
 public:
  // Thrown by allocate(). A null result would be a Lua error instead, which pcall could swallow.
  struct Full {};

  explicit Arena(std::size_t capacity);

  // A lua_Alloc, whose user data is the Arena.
  static void* allocate(void* arena, void* block, std::size_t old_size, std::size_t new_size);

  void save();
  void restore();

 private:
  struct Header;
  Header& header();
  void* take(std::size_t size);
  void give_back(void* block, std::size_t size);

  std::size_t capacity_;
  std::unique_ptr<std::byte[]> bytes_;  // NOLINT(*-avoid-c-arrays): a vector would touch every page
  std::vector<std::byte> saved_;
};

}  // namespace locklab
