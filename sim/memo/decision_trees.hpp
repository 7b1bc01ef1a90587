// Remembers what the rules of the world did, so that they run once for each distinct case.
//
// A run of the rules is a series of queries, and then an outcome. The rules see nothing but the answers, so
// the runs of one job make a decision tree. To recall one is to put its queries to another state, which takes
// no unpacking, no rule and no Lua.
//
// Threads may share the trees. They take a lock only to add to them.
#pragma once
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <memory_resource>
#include <mutex>
#include <span>

#include "model/support/unrepresentable.hpp"
#include "sim/memo/growing_array.hpp"
#include "sim/memo/query.hpp"

namespace locklab {

// An outcome is read far more often than it fits in a cache, so all of it lies in one place.
template <class Item>
std::span<const Item> copy_to(std::pmr::memory_resource& memory, const std::vector<Item>& items) {
  static_assert(std::is_trivially_destructible_v<Item>);
  if (items.empty()) return {};
  Item* copy = std::pmr::polymorphic_allocator<Item>(&memory).allocate(items.size());
  std::ranges::uninitialized_copy(items, std::span(copy, items.size()));
  return {copy, items.size()};
}

class DecisionTrees {
 public:
  using Root = std::uint32_t;
  class Walk;

  // The roots below that number are always there.
  explicit DecisionTrees(Root fixed_roots) : fixed_roots_(fixed_roots) { clear(); }

  // A further one, the same each time. `family` is a root that serves for nothing else.
  Root root_in(Root family, std::int64_t key) {
    const std::uint32_t known = next(family, key);
    return known != 0 ? known : add_root_in(family, key);
  }
  void prefetch(Root root) const { __builtin_prefetch(&nodes_[root]); }

  // These are for when no other thread uses them.
  void clear();
  void drop_old_copies();
  [[nodiscard]] std::size_t bytes() const;

 private:
  static constexpr unsigned kKindBits = 8;

  // Most have one answer only, so the first that was seen is kept here.
  struct Node {
    union {
      std::int64_t first_answer = 0;
      const void* outcome;
    };
    std::uint32_t first_next = 0;  // zero: none
    std::uint32_t label = 0;       // its query's kind, and above that the part to be read or else its number
  };
  // Any other. To find one should cost a single wait for memory, where a library's table takes two.
  struct Edge {
    std::int64_t answer = 0;
    std::uint32_t from = 0;
    std::uint32_t to = 0;  // zero: the slot is free
  };
  struct EdgeTable {
    explicit EdgeTable(std::size_t size)
        : slots(size), last(size - 1), shift(std::countl_zero(std::uint64_t{last})) {}

    [[nodiscard]] std::size_t home_of(std::uint32_t from, std::int64_t answer) const {
      return (from * 0xD6E8FEB86659FD93U + static_cast<std::uint64_t>(answer)) * 0x9E3779B97F4A7C15U >> shift;
    }
    void add(const Edge& edge);

    std::vector<Edge> slots;  // a power of two
    std::size_t last;
    unsigned shift;
  };
  struct QueryHash {
    std::size_t operator()(const Query& query) const;
  };

  // Or zero.
  [[nodiscard, gnu::always_inline]] std::uint32_t next(std::uint32_t from, std::int64_t answer) const {
    const Node& node = nodes_[from];
    if (const std::uint32_t first = published(node.first_next); first != 0 && node.first_answer == answer)
      return first;
    const EdgeTable& table = *edges_.load(std::memory_order_acquire);
    for (std::size_t at = table.home_of(from, answer);; at = (at + 1) & table.last) {
      const Edge& edge = table.slots[at];
      const std::uint32_t to = published(edge.to);
      if (to == 0 || (edge.from == from && edge.answer == answer)) return to;
    }
  }
  Root add_root_in(Root family, std::int64_t key);
  void add(Root root, std::span<const Query> queries, const std::int64_t* answers, const void* outcome);
  // With the lock.
  std::uint32_t next_or_new(std::uint32_t from, std::int64_t answer);
  std::uint32_t label_of(const Query& query);

  GrowingArray<Node> nodes_;
  GrowingArray<Query> queries_;
  std::atomic<const EdgeTable*> edges_ = nullptr;
  const Root fixed_roots_;

  alignas(64) std::mutex mutex_;                         // apart from what every step reads
  std::vector<std::unique_ptr<EdgeTable>> edge_tables_;  // the last is in use
  std::size_t edge_count_ = 0;
  boost::unordered_flat_map<Query, std::uint32_t, QueryHash> query_numbers_;
};

// One thread's way down a tree. read(subject) answers a query for a part, and answer(Query) any other.
class DecisionTrees::Walk {
 public:
  explicit Walk(DecisionTrees& trees) : trees_(trees) {}

  // Gives the outcome. If that is null, the rules must run: they ask() all their queries, also those that
  // have just been put, and then learn() ends the run.
  [[gnu::always_inline]] const void* recall(Root root, const auto& read, const auto& answer) {
    const DecisionTrees& trees = trees_;
    root_ = root;
    put_ = 0;
    try {
      for (std::uint32_t at = root;;) {
        const Node& node = trees.nodes_[at];
        const std::uint32_t label = published(node.label);
        const auto kind = static_cast<Query::Kind>(label);
        if (kind == Query::Kind::outcome) return node.outcome;
        if (kind == Query::Kind::unknown) break;
        const std::int64_t given =
            kind == Query::Kind::read ? read(label >> kKindBits) : answer(trees.queries_[label >> kKindBits]);
        keep(given);
        at = trees.next(at, given);
        if (at == 0) break;
      }
    } catch (const Unrepresentable&) {  // NOLINT(bugprone-empty-catch): the rules meet it too, and say where
    }
    asked_.clear();
    return nullptr;
  }
  std::int64_t ask(const Query& query, const auto& read, const auto& answer) {
    if (asked_.size() == put_) keep(query.kind == Query::Kind::read ? read(query.subject) : answer(query));
    asked_.push_back(query);
    return answers_[asked_.size() - 1];
  }
  void learn(const void* outcome) { trees_.add(root_, asked_, answers_.data(), outcome); }

  // How many the last run has put.
  [[nodiscard]] std::size_t queries() const { return put_; }

 private:
  [[gnu::always_inline]] void keep(std::int64_t answer) {
    if (put_ == answers_.size()) [[unlikely]]
      make_room();
    answers_[put_++] = answer;
  }
  void make_room();

  DecisionTrees& trees_;
  Root root_ = 0;
  std::vector<std::int64_t> answers_;  // the first `put_` are this run's
  std::size_t put_ = 0;
  std::vector<Query> asked_;
};

}  // namespace locklab
