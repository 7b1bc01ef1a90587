// What the threads of one search have learnt of the rules: the decision trees, and their outcomes.
#pragma once
#include <deque>

#include "model/world/parts.hpp"
#include "sim/memo/decision_trees.hpp"

namespace locklab::checking {

class SharedMemo {
 public:
  // Each has a root for each part, or a family of roots.
  enum class Job : std::uint8_t { listing, tidying, leaving, idle_call, step, pattern };

  // One thread's part of the outcomes.
  struct alignas(64) Memory {
    std::pmr::monotonic_buffer_resource outcomes;
    std::pmr::monotonic_buffer_resource steps;  // apart, since only a counterexample needs them
    std::size_t bytes = 0;
  };

  // For as long as several threads use it.
  class Sharing {
   public:
    Sharing(SharedMemo& memo, bool is_shared) : memo_(memo) {
      memo.trim();
      memo.is_shared_ = is_shared;
    }
    ~Sharing() { memo_.is_shared_ = false; }
    Sharing(const Sharing&) = delete;
    Sharing& operator=(const Sharing&) = delete;

   private:
    SharedMemo& memo_;
  };

  static constexpr DecisionTrees::Root root_of(Job job, Part part = {}) {
    return static_cast<DecisionTrees::Root>(static_cast<std::size_t>(job) * kMostParts + index(part));
  }

  // Unless it `keeps` them, each trim() forgets all.
  explicit SharedMemo(bool keeps) : keeps_(keeps) {}

  DecisionTrees& trees() { return trees_; }
  Memory& add_memory() { return memories_.emplace_back(); }

  // It forgets all if it has grown too large, but not while it is shared.
  void trim();

  // While it is not shared.
  [[nodiscard]] std::size_t bytes() const;

 private:
  DecisionTrees trees_{root_of(Job::pattern) + 1};
  std::deque<Memory> memories_;
  const bool keeps_;
  bool is_shared_ = false;
};

}  // namespace locklab::checking
