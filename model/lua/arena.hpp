// All the memory of one Lua state, in one block of bounded size.
//
// Saving and restoring the block saves and restores the state, whatever it was doing. That is how a state
// is reused after an exception has been thrown through it. The state needs no lua_close.
#pragma once
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace locklab {

class Arena {
 public:
  // Thrown by allocate(). A null result would be a Lua error instead, which pcall could swallow.
  struct Full {};

  // It is also full once it has handed out this many times its capacity, since a restore or a new count.
  // Filling memory takes time that no count of instructions shows.
  static constexpr std::size_t kMostTurns = 16;

  explicit Arena(std::size_t capacity);

  // A lua_Alloc, whose user data is the Arena.
  static void* allocate(void* arena, void* block, std::size_t old_size, std::size_t new_size);

  void restart_count() { handed_out_ = 0; }
  // What filling that memory took, in Lua instructions.
  [[nodiscard]] std::int64_t effort() const { return static_cast<std::int64_t>(handed_out_ / 64); }

  void save();
  void restore();

  // A later state, as the lines of memory in which it differs from the saved one.
  struct Snapshot {
    std::vector<std::uint32_t> lines;
    std::vector<std::byte> bytes;  // of those, and then all that lies past the saved state
  };
  [[nodiscard]] Snapshot snapshot();
  void restore(const Snapshot& snapshot);
  // How far it has grown since it was saved.
  [[nodiscard]] std::size_t growth();

 private:
  struct Header;
  Header& header();
  void* take(std::size_t size);
  void give_back(void* block, std::size_t size);

  std::size_t capacity_;
  std::size_t handed_out_ = 0;
  std::unique_ptr<std::byte[]> bytes_;  // NOLINT(*-avoid-c-arrays): a vector would touch every page
  std::vector<std::byte> saved_;
};

}  // namespace locklab
