// The one search loop: breadth first, by the number of commands and faults.
//
// Threads expand a batch of states while the store stands still, and then one thread adds what they found,
// in order. So there are no locks, and the outcome is the same for any number of threads.
#pragma once
#include <functional>
#include <memory>

#include "sim/check/cycles.hpp"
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

  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] Millis longest_span() const;
  [[nodiscard]] std::vector<bool> ran() const;
  [[nodiscard]] Properties exercised() const;

 private:
  // What came of a run of states. Their bytes are in `words`.
  struct SuccessorBatch {
    struct Found {
      StateId parent;
      Store::Key key;
      bool counts;
      std::size_t edge;  // that leads to it, if any does
      SleepSet sleep_set;
      std::size_t start;
      std::array<std::size_t, 3> sizes;
    };
    struct LabelledEdge {
      Edge edge;
      std::string label;
    };
    std::vector<Found> found;
    std::vector<Bound> words;
    std::vector<LabelledEdge> edges;
    std::vector<CandidateViolation> candidates;
    std::exception_ptr failure;
  };

  struct Queued {
    StateId id = kNone;
    SleepSet sleep_set;
    std::uint32_t zone = kNone;  // `sleep_set` is true of this zone, and of no wider one
  };

  void expand_batch(std::span<const Queued> batch, std::optional<Move> only, bool keep_edges);
  void note(StateId parent, const Successor& next, bool keep_edges, SuccessorBatch& successors) const;
  void merge(SuccessorBatch& successors, bool keep_edges);

  [[nodiscard]] Store::Match match(bool keep_edges) const;

  Registry registry_;
  std::vector<std::unique_ptr<Expander>> expanders_;
  Store store_;
  WaitGraph graph_;
  std::deque<Queued> level_;
  std::deque<Queued> next_level_;
  std::vector<CandidateViolation> candidates_;
  std::vector<SuccessorBatch> successors_;
};

}  // namespace locklab::checking
