#include "model/lua/programs/exact_programs.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <variant>

#include "model/lua/programs/machines.hpp"

namespace locklab {
namespace {

std::size_t size_of(const Action& action) {
  std::size_t bytes = sizeof action + action.text.size();
  for (const std::string& word : action.call.words) bytes += sizeof word + word.size();
  return bytes;
}

class ExactPrograms final : public Programs {
 public:
  ExactPrograms(const Design& design, const Scenario& scenario)
      : design_(design, Values::exact), machines_(design_, scenario) {
    nodes_.push_back(std::make_unique<HistoryNode>());
  }

  const std::vector<Action>& resume(ProgramState& state, int slot, const Reply& input,
                                    Answerer& answerer) override {
    for (const HistoryNode* next : nodes_[state.node]->plain_steps) {
      if (next == nullptr) break;
      if (next->step.slot != slot || next->step.input != input) continue;
      state.node = next->number;
      return next->actions;
    }
    key_.clear();
    put_number(key_, state.node);
    put_number(key_, slot);
    put_reply(key_, input, put_text);
    answers_.clear();
    auto edge = edges_.find(key_);
    while (edge != edges_.end() && std::holds_alternative<Question>(edge->second)) {
      put_number(key_, answers_.emplace_back(answerer.answer(std::get<Question>(edge->second))));
      edge = edges_.find(key_);
    }
    state.node =
        edge == edges_.end() ? run(state.node, slot, input, answerer) : std::get<std::uint32_t>(edge->second);
    return nodes_[state.node]->actions;
  }

  const Action& call(const ProgramState& state, int slot) override {
    return *nodes_[state.node]->calls[slot];
  }

  [[nodiscard]] const CompiledDesign& design() const override { return design_; }

  bool trim() override {
    constexpr std::size_t kMostBytes = 16 << 20;
    if (bytes_ <= kMostBytes) return false;
    bytes_ = 0;
    edges_.clear();
    nodes_.resize(1);
    nodes_.front()->plain_steps = {};
    machines_.forget();
    return true;
  }

 private:
  struct HistoryNode {
    History step;
    std::vector<Action> actions;
    std::vector<const Action*> calls;  // by slot
    std::uint32_t number = 0;
    std::array<const HistoryNode*, 4>
        plain_steps{};  // the first that asked nothing, which need no key to be found
  };

  std::uint32_t run(std::uint32_t from, int slot, const Reply& input, Answerer& answerer) {
    constexpr std::size_t kEdgeBytes = 128;
    HistoryNode next{
        {from == 0 ? nullptr : &nodes_[from]->step, slot, input, answers_}, {}, nodes_[from]->calls};
    const auto ask = [&](const Question& question) {
      edges_.emplace(key_, question);
      bytes_ += kEdgeBytes + key_.size();
      const std::int64_t answer = answerer.answer(question);
      put_number(key_, answer);
      return answer;
    };
    machines_.run(next.step, ask, next.actions);

    HistoryNode& node = *nodes_.emplace_back(std::make_unique<HistoryNode>(std::move(next)));
    node.number = static_cast<std::uint32_t>(nodes_.size() - 1);
    auto& plain_steps = nodes_[from]->plain_steps;
    if (node.step.answers.empty() && plain_steps.back() == nullptr)
      *std::ranges::find(plain_steps, nullptr) = &node;
    machines_.keep(node.step);
    for (const Action& action : node.actions) {
      bytes_ += size_of(action);
      if (action.kind != Action::Kind::call) continue;
      if (node.calls.size() <= action.slot) node.calls.resize(action.slot + 1);
      node.calls[action.slot] = &action;
    }
    bytes_ += sizeof node + kEdgeBytes + 2 * key_.size();
    edges_.emplace(key_, node.number);
    return node.number;
  }

  CompiledDesign design_;
  Machines machines_;
  std::vector<std::unique_ptr<HistoryNode>> nodes_;
  // From a node, a slot, an input and the answers so far, to the next question or the next node.
  std::unordered_map<std::string, std::variant<Question, std::uint32_t>> edges_;
  std::size_t bytes_ = 0;

  // The step in progress.
  std::string key_;
  std::vector<std::int64_t> answers_;
};

}  // namespace

std::unique_ptr<Programs> exact_programs(const Design& design, const Scenario& scenario) {
  return std::make_unique<ExactPrograms>(design, scenario);
}

}  // namespace locklab
