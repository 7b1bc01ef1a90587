#include "sim/memo/decision_trees.hpp"

#include "model/support/client_order.hpp"
#include "model/support/error.hpp"

namespace locklab {

std::size_t DecisionTrees::QueryHash::operator()(const Query& query) const {
  std::uint64_t hash = mix(static_cast<std::uint64_t>(query.kind), query.subject);
  for (std::size_t place = 0; place < query.values.size(); ++place)
    hash = mix(mix(hash, query.anchors[place]), query.values[place]);
  return hash;
}

void DecisionTrees::clear() {
  constexpr std::size_t kLeastSlots = 64;
  nodes_.clear();
  for (Root root = 0; root < fixed_roots_; ++root) nodes_.add({});
  edges_ = edge_tables_.emplace_back(std::make_unique<EdgeTable>(kLeastSlots)).get();
  edge_count_ = 0;
  queries_.clear();
  query_numbers_.clear();
  drop_old_copies();
}

void DecisionTrees::drop_old_copies() {
  nodes_.drop_old_copies();
  queries_.drop_old_copies();
  if (edge_tables_.size() > 1) edge_tables_.erase(edge_tables_.begin(), edge_tables_.end() - 1);
}

std::size_t DecisionTrees::bytes() const {
  constexpr std::size_t kBytesOfAQuery = 128;
  return nodes_.size() * sizeof(Node) + edge_tables_.back()->slots.size() * sizeof(Edge) +
         queries_.size() * kBytesOfAQuery;
}

void DecisionTrees::EdgeTable::add(const Edge& edge) {
  std::size_t at = home_of(edge.from, edge.answer);
  while (slots[at].to != 0) at = (at + 1) & last;
  slots[at].answer = edge.answer;
  slots[at].from = edge.from;
  publish(slots[at].to, edge.to);
}

DecisionTrees::Root DecisionTrees::add_root_in(Root family, std::int64_t key) {
  const std::scoped_lock lock(mutex_);
  return next_or_new(family, key);
}

std::uint32_t DecisionTrees::next_or_new(std::uint32_t from, std::int64_t answer) {
  if (const std::uint32_t known = nodes_[from].first_next == 0 ? 0 : next(from, answer); known != 0)
    return known;
  const std::uint32_t to = nodes_.add({});
  if (Node& node = nodes_[from]; node.first_next == 0) {
    node.first_answer = answer;
    publish(node.first_next, to);
    return to;
  }
  if (const std::vector<Edge>& slots = edge_tables_.back()->slots; 2 * ++edge_count_ > slots.size()) {
    auto larger = std::make_unique<EdgeTable>(2 * slots.size());
    for (const Edge& edge : slots) {
      if (edge.to != 0) larger->add(edge);
    }
    edges_ = edge_tables_.emplace_back(std::move(larger)).get();
  }
  edge_tables_.back()->add({answer, from, to});
  return to;
}

std::uint32_t DecisionTrees::label_of(const Query& query) {
  std::uint32_t detail = query.subject;
  if (query.kind != Query::Kind::read) {
    const auto known = query_numbers_.find(query);
    detail = known != query_numbers_.end() ? known->second : query_numbers_[query] = queries_.add(query);
  }
  return detail << kKindBits | static_cast<std::uint32_t>(query.kind);
}

void DecisionTrees::add(Root root, std::span<const Query> queries, const std::int64_t* answers,
                        const void* outcome) {
  // It is taken only where the known part of the way ends.
  std::unique_lock lock(mutex_, std::defer_lock);
  const auto take_lock = [&] {
    if (!lock) lock.lock();
  };
  std::uint32_t at = root;
  for (const Query& query : queries) {
    std::uint32_t label = published(nodes_[at].label);
    if (label == 0) {
      take_lock();
      if (nodes_[at].label == 0) publish(nodes_[at].label, label_of(query));
      label = nodes_[at].label;
    }
    const std::uint32_t detail = label >> kKindBits;
    ensure(static_cast<Query::Kind>(label) == query.kind &&
               (query.kind == Query::Kind::read ? detail == query.subject : queries_[detail] == query),
           "the rules ask the same after the same answers");
    const std::int64_t answer = *answers++;
    const std::uint32_t known = lock ? 0 : next(at, answer);
    if (known == 0) take_lock();
    at = known != 0 ? known : next_or_new(at, answer);
  }
  take_lock();
  Node& leaf = nodes_[at];
  constexpr auto kOutcome = static_cast<std::uint32_t>(Query::Kind::outcome);
  if (leaf.label == kOutcome) return;  // another thread was quicker
  ensure(leaf.label == 0, "the rules end alike after the same answers");
  leaf.outcome = outcome;
  publish(leaf.label, kOutcome);
}

void DecisionTrees::Walk::make_room() { answers_.resize(2 * answers_.size() + 1); }

}  // namespace locklab
