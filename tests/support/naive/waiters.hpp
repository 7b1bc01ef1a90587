// Which threads of one process wait for the lock, going by what they did. A thread waits while it is in
// acquire(), after its last acquire() was refused, and while it serves a request that has not had the lock.
#pragma once
#include <map>
#include <set>
#include <string>

#include "model/lua/action.hpp"

namespace locklab::testing::naive {

// What a step did that bears on a loop.
struct Deeds {
  bool refusal = false;
  bool completion = false;  // a thread left the critical section, and its last acquire() had been granted

  Deeds& operator|=(Deeds other) {
    return *this = {refusal || other.refusal, completion || other.completion};
  }
};

class Waiters {
 public:
  void begin_request(int slot);
  Deeds see(const Action& action);

  [[nodiscard]] std::set<int> slots() const;
  // Equal for equal Waiters.
  [[nodiscard]] std::string bytes() const;

 private:
  std::set<int> asking_;
  std::map<int, int> unserved_;  // from each thread of a request that has not had the lock, to the first
};

}  // namespace locklab::testing::naive
