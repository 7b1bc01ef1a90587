#include "sim/check/cycles.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <random>
#include <ranges>
#include <set>

#include "sim/check/graphs.hpp"

namespace locklab::checking {
namespace {

// Numbers the states of some edges from 0.
class Vertices {
 public:
  explicit Vertices(const Edges& edges) {
    boost::unordered_flat_map<StateId, std::uint32_t> numbers;
    const auto number = [&](StateId state) {
      return numbers.try_emplace(state, numbers.size()).first->second;
    };
    arcs_.reserve(edges.size());
    for (const Edge& edge : edges) {
      const std::uint32_t from = number(edge.from);
      arcs_.emplace_back(from, number(edge.to));
    }
    size_ = numbers.size();
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Arcs& arcs() const { return arcs_; }  // by edge

 private:
  std::size_t size_ = 0;
  Arcs arcs_;
};

// The edges inside each component that has any.
std::vector<Edges> split(const Edges& edges) {
  const Vertices vertices(edges);
  const std::vector<std::uint32_t> component = strong_components(vertices.arcs(), vertices.size());
  std::map<std::uint32_t, Edges> inside;
  for (std::size_t place = 0; place < edges.size(); ++place) {
    const auto [from, to] = vertices.arcs()[place];
    if (component[from] == component[to]) inside[component[from]].push_back(edges[place]);
  }
  std::vector<Edges> parts;
  parts.reserve(inside.size());
  for (auto& [number, part] : inside) parts.push_back(std::move(part));
  return parts;
}

StateId earliest_state(const Edges& edges) { return std::ranges::min(edges, {}, &Edge::from).from; }

}  // namespace

void WaitGraph::add(Edge edge, const std::string& packed_label) {
  const auto [known, is_new] = label_numbers_.try_emplace(packed_label, labels_.size());
  if (is_new) labels_.push_back(EdgeLabel::unpack(packed_label));
  edge.label = known->second;
  edges_.push_back(edge);
}

std::size_t WaitGraph::bytes() const {
  constexpr std::size_t kLabelBytes = 256;
  return (edges_.capacity() + 4 * edges_.size()) * sizeof(Edge) + labels_.size() * kLabelBytes;
}

bool WaitGraph::keeps_waiting(const Edges& edges) const {
  return std::ranges::any_of(edges, [this](const Edge& edge) { return labels_[edge.label].waits; });
}

void WaitGraph::remove_bounded(Edges& edges) const {
  const Vertices vertices(edges);
  // The greatest sets of moments that every edge keeps.
  std::vector<std::uint64_t> lasting(vertices.size(), ~std::uint64_t{0});
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t place = edges.size(); place-- > 0;) {
      const auto [from, to] = vertices.arcs()[place];
      const std::vector<std::uint64_t>& kept_as = labels_[edges[place].label].kept_as;
      std::uint64_t kept = 0;
      for (std::size_t moment = 0; moment < kept_as.size(); ++moment)
        kept |= (kept_as[moment] & lasting[to]) != 0 ? 1ULL << moment : 0;
      changed = changed || (lasting[from] & ~kept) != 0;
      lasting[from] &= kept;
    }
  }
  Edges free;
  for (std::size_t place = 0; place < edges.size(); ++place) {
    if ((labels_[edges[place].label].bounding & lasting[vertices.arcs()[place].first]) == 0)
      free.push_back(edges[place]);
  }
  edges = std::move(free);
}

void WaitGraph::remove_unfair(Edges& edges) const {
  std::map<std::pair<StateId, std::string_view>, std::set<std::int64_t>> outcomes;
  for (const Edge& edge : edges) {
    for (const EdgeLabel::Draw& draw : labels_[edge.label].draws)
      outcomes[{edge.from, draw.point}].insert(draw.outcome);
  }
  std::erase_if(edges, [&](const Edge& edge) {
    return std::ranges::any_of(labels_[edge.label].draws, [&](const EdgeLabel::Draw& draw) {
      return std::ssize(outcomes.at({edge.from, draw.point})) < draw.outcomes;
    });
  });
}

void WaitGraph::remove_counted(Edges& edges) const {
  std::uint32_t started = 0;
  for (const Edge& edge : edges) started |= labels_[edge.label].counts_started;
  std::erase_if(edges,
                [&](const Edge& edge) { return (labels_[edge.label].counts_advanced & ~started) != 0; });
}

std::vector<Edges> WaitGraph::candidates(const Store& store) const {
  Edges current;
  for (Edge edge : edges_) {
    if (store.status(edge.from) == Store::Status::superseded) continue;
    edge.to = store.heir(edge.to);
    current.push_back(edge);
  }
  std::vector<Edges> found;
  for (std::vector<Edges> open = split(current); !open.empty();) {
    Edges part = std::move(open.back());
    open.pop_back();
    if (!keeps_waiting(part)) continue;
    const std::size_t size = part.size();
    remove_bounded(part);
    remove_unfair(part);
    remove_counted(part);
    if (part.size() == size) {
      found.push_back(std::move(part));
    } else {
      std::ranges::move(split(part), std::back_inserter(open));
    }
  }
  std::ranges::sort(found, {}, earliest_state);
  return found;
}

// A walk at random comes back to where it has been. The stretch between is a cycle, and so is any longer one.
std::vector<Edges> WaitGraph::cycles_in(const Edges& candidate) const {
  constexpr int kWalks = 64;
  constexpr std::size_t kLongestWalk = 4'000;
  constexpr int kReturnsTried = 24;
  std::map<StateId, Edges> out;
  for (const Edge& edge : candidate) out[edge.from].push_back(edge);
  std::minstd_rand bits;  // NOLINT(cert-msc32-c,cert-msc51-cpp): a search must repeat itself
  std::map<std::vector<std::pair<StateId, std::uint32_t>>, Edges> distinct;
  for (int walk = 0; walk < kWalks; ++walk) {
    Edges path;
    std::map<StateId, std::size_t> first_visits;
    int returns = 0;
    for (StateId at = out.begin()->first; path.size() < kLongestWalk && returns < kReturnsTried;) {
      first_visits.try_emplace(at, path.size());
      const Edges& choices = out.at(at);
      at = path.emplace_back(choices[bits() % choices.size()]).to;
      if (!first_visits.contains(at)) continue;
      ++returns;
      Edges cycle(path.begin() + static_cast<std::ptrdiff_t>(first_visits[at]), path.end());
      Edges free = cycle;
      remove_bounded(free);
      remove_counted(free);
      if (free.size() < cycle.size() || !keeps_waiting(cycle)) continue;
      std::ranges::rotate(cycle, std::ranges::min_element(cycle, {}, &Edge::from));
      std::vector<std::pair<StateId, std::uint32_t>> name;
      for (const Edge& edge : cycle) name.emplace_back(edge.from, edge.ordinal);
      distinct.emplace(std::move(name), std::move(cycle));
      if (walk % 2 == 0) break;
    }
  }
  std::vector<Edges> cycles;
  cycles.reserve(distinct.size());
  for (auto& [name, cycle] : distinct) cycles.push_back(std::move(cycle));
  std::ranges::stable_sort(cycles, {}, &Edges::size);
  return cycles;
}

}  // namespace locklab::checking
