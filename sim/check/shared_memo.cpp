#include "sim/check/shared_memo.hpp"

namespace locklab::checking {

// Cases that recur are soon learnt again. A design whose steps look at everything would fill the memory with
// ones that do not.
void SharedMemo::trim() {
  constexpr std::size_t kMostBytes = std::size_t{48} << 20U;
  if (is_shared_) return;
  trees_.drop_old_copies();
  if (keeps_ && bytes() <= kMostBytes) return;
  trees_.clear();
  for (Memory& memory : memories_) {
    memory.outcomes.release();
    memory.steps.release();
    memory.bytes = 0;
  }
}

std::size_t SharedMemo::bytes() const {
  std::size_t total = trees_.bytes();
  for (const Memory& memory : memories_) total += memory.bytes;
  return total;
}

}  // namespace locklab::checking
