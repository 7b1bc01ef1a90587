// The process states and steps of one search, shared by its threads.
#pragma once
#include <deque>
#include <mutex>
#include <unordered_map>

#include "model/lua/programs/merged_programs.hpp"

namespace locklab::checking {

class Registry final : public ProgramRegistry {
 public:
  struct Step {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    int slot = 0;
  };

  const ProgramNode& intern(std::string fingerprint, ProgramNode fresh, std::uint32_t from) override;
  const ProgramNode& node(std::uint32_t number) override;
  const ProgramEdge* edge(const std::string& key) override;
  const ProgramEdge& add_edge(const std::string& key, ProgramEdge edge) override;

  // For when no thread is searching.
  [[nodiscard]] std::size_t size() const { return nodes_.size() + 1; }
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  std::mutex mutex_;
  std::deque<ProgramNode> nodes_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::unordered_map<std::string, ProgramEdge> edges_;
  std::vector<Step> steps_;
  std::size_t bytes_ = 0;
};

}  // namespace locklab::checking
