// The search for loops that keep somebody waiting for ever.
//
// A run that lets time pass without end settles in a strongly connected set of steps. It takes no step again
// and again that is bounded by a moment which all those steps keep, nor one that brings a counter nearer to
// its limit if none starts that again. And with fair draws it sees every outcome of each draw. Steps that
// fail these tests are removed, and the rest is split again. That is sound for any graph whose zones cover
// the real runs, so an abstraction can only leave candidates that are not real.
#pragma once
#include <unordered_map>
#include <vector>

#include "sim/check/edge_label.hpp"
#include "sim/check/store.hpp"

namespace locklab::checking {

struct Edge {
  StateId from = 0;
  StateId to = 0;
  std::uint32_t ordinal = 0;  // see Successor
  std::uint32_t label = 0;
};

using Edges = std::vector<Edge>;

// The steps that make no progress.
class WaitGraph {
 public:
  void clear() { *this = {}; }
  void add(Edge edge, const std::string& packed_label);
  [[nodiscard]] std::size_t size() const { return edges_.size(); }
  // It counts what a search will need too.
  [[nodiscard]] std::size_t bytes() const;

  // The strongly connected sets of edges that pass the tests, the one with the earliest state first.
  [[nodiscard]] std::vector<Edges> candidates(const Store& store) const;
  // Some cycles of a candidate on which time may pass, the shortest first.
  [[nodiscard]] std::vector<Edges> cycles_in(const Edges& candidate) const;

 private:
  [[nodiscard]] bool keeps_waiting(const Edges& edges) const;
  void remove_bounded(Edges& edges) const;
  void remove_unfair(Edges& edges) const;
  void remove_counted(Edges& edges) const;

  Edges edges_;
  std::vector<EdgeLabel> labels_;
  std::unordered_map<std::string, std::uint32_t> label_numbers_;
};

}  // namespace locklab::checking
