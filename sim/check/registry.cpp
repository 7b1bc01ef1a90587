#include "sim/check/registry.hpp"

namespace locklab::checking {

const ProgramNode& Registry::intern(std::string fingerprint, ProgramNode fresh, std::uint32_t from) {
  constexpr std::size_t kNodeBytes = 1024;
  const std::scoped_lock lock(mutex_);
  fingerprint.shrink_to_fit();
  const auto [known, is_new] = numbers_.try_emplace(std::move(fingerprint), size());
  steps_.push_back({from, known->second, fresh.step.slot});
  if (is_new) {
    bytes_ += kNodeBytes + known->first.size();
    nodes_.emplace_back(std::move(fresh)).number = known->second;
  }
  return nodes_[known->second - 1];
}

const ProgramNode& Registry::node(std::uint32_t number) {
  const std::scoped_lock lock(mutex_);
  return nodes_[number - 1];
}

const ProgramEdge* Registry::edge(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto known = edges_.find(key);
  return known == edges_.end() ? nullptr : &known->second;
}

const ProgramEdge& Registry::add_edge(const std::string& key, ProgramEdge edge) {
  constexpr std::size_t kOutcomeBytes = 512;
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = edges_.try_emplace(key, std::move(edge));
  if (is_new && std::holds_alternative<ProgramOutcome>(known->second)) bytes_ += kOutcomeBytes + key.size();
  return known->second;
}

}  // namespace locklab::checking
