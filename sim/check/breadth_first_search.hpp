// The one search loop: breadth first, by the number of commands and faults.
//
// Threads expand a batch of states, and meanwhile one of them adds what they find to the store, in order. So
// the outcome is the same for any number of threads.
#pragma once
#include <functional>
#include <memory>

#include "sim/check/cycles.hpp"
#include "sim/check/expander.hpp"
#include "sim/check/registry.hpp"

namespace locklab::checking {

// A step out of state `from` that violates something, or in which the design's code failed.
struct CandidateViolation {
  StateId from = kNone;
  bool counts = false;
  Properties violated;
  bool mistaken = false;
  bool deadlocked = false;
};

class BreadthFirstSearch {
 public:
  struct Task {
    std::vector<StateId> roots;
    std::optional<Move> first_move;     // the test of liveness that is begun from the roots
    bool keep_edges = false;            // for a search for loops
    std::function<bool()> after_batch;  // gives whether to go on
    std::function<bool(const std::vector<CandidateViolation>&)> after_level;  // likewise
  };

  BreadthFirstSearch(const Design& design, const CompiledDesign& compiled, const Scenario& scenario,
                     const Precision& precision, int jobs);

  // Stores the states that setup() can leave.
  std::vector<StateId> start();

  // Gives whether every state that the roots lead to was expanded. Throws Unrepresentable.
  bool explore(const Task& task);

  [[nodiscard]] const Store& store() const { return store_; }
  [[nodiscard]] const Registry& registry() const { return registry_; }
  [[nodiscard]] const WaitGraph& graph() const { return graph_; }  // of the last task
  Expander& expander() { return *expanders_.front(); }

  Shapes& shapes() { return shapes_; }

  [[nodiscard]] bool has_leaked_symbols() const;
  [[nodiscard]] bool keeps_foreign_tokens() const;
  [[nodiscard]] std::set<StrangersWrite> writes_seen() const;
  [[nodiscard]] OutsidersKeys keys_seen() const;
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] Millis longest_span() const;
  [[nodiscard]] std::vector<bool> ran() const;
  [[nodiscard]] Properties exercised() const;

 private:
  // What came of a run of states. Their bytes are in `bytes`.
  struct alignas(64) SuccessorBatch {
    struct Found {
      Store::Hashes hashes;
      Store::Key key;
      StateId parent;
      std::uint32_t ordinal;
      SleepSet sleep_set;
      bool counts;
      std::uint32_t start;
      std::array<std::uint32_t, 4> sizes;  // of the zone, the clients, the servers and the label
    };
    std::vector<Found> found;
    std::vector<char> bytes;
    std::size_t bytes_used = 0;
    std::vector<CandidateViolation> candidates;
    std::exception_ptr failure;

    void add(StateId parent, const Successor& next);
    [[nodiscard]] StateBytes state_of(const Found& one) const;
  };

  struct Queued {
    StateId id = kNone;
    SleepSet sleep_set;
    std::uint32_t zone = kNone;  // `sleep_set` is true of this zone, and of no wider one
  };

  // All that a thread needs to expand a state, since it may not look into the store.
  struct Input {
    Store::Texts state;
    StateId id = kNone;
    SleepSet sleep_set;
  };

  void take_batch();
  void expand_batch(std::optional<Move> only, bool keep_edges);
  void merge(SuccessorBatch& successors, bool keep_edges);
  void keep_candidate(const CandidateViolation& candidate);

  [[nodiscard]] Store::Match match(bool keep_edges) const;

  Registry registry_;
  Shapes shapes_;
  std::deque<SharedMemo> memos_;  // one, unless nothing is to be remembered
  std::vector<std::unique_ptr<Expander>> expanders_;
  Store store_;
  WaitGraph graph_;
  std::deque<Queued> level_;
  std::deque<Queued> next_level_;
  std::vector<CandidateViolation> candidates_;
  std::vector<Input> batch_;
  std::vector<SuccessorBatch> successors_;
  double seconds_a_state_ = 0;  // in the last batch
};

}  // namespace locklab::checking
