#include "model/lua/programs.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <ranges>

#include "model/bytes.hpp"
#include "model/lua/vm.hpp"

namespace locklab {
namespace {

constexpr std::size_t kMostBytes = 16 << 20;
constexpr std::uint32_t kNowhere = std::numeric_limits<std::uint32_t>::max();

void put_reply(std::string& out, const Reply& reply) {
  put_number(out, static_cast<int>(reply.kind));
  put_number(out, reply.number);
  put_text(out, reply.bytes);
  put_number(out, std::ssize(reply.items));
  for (const Reply& item : reply.items) put_reply(out, item);
}

// Gives the answers that are known, and then turns to `more`.
class KnownAnswers final : public Answerer {
 public:
  using More = std::function<std::int64_t(const Question&)>;
  explicit KnownAnswers(std::vector<std::int64_t> known, More more = {})
      : known_(std::move(known)), more_(std::move(more)) {}

  std::int64_t answer(const Question& question) override {
    if (given_ < known_.size()) return known_[given_++];
    ensure(more_ != nullptr, "a process asks the same questions each time");
    return more_(question);
  }

 private:
  std::vector<std::int64_t> known_;
  std::size_t given_ = 0;
  More more_;
};

std::size_t size_of(const Action& action) {
  std::size_t bytes = sizeof action + action.text.size();
  for (const std::string& word : action.call.words) bytes += sizeof word + word.size();
  return bytes;
}

}  // namespace

Programs::Programs(const Design& design, const Scenario& scenario)
    : design_(compile(design)), scenario_(scenario), nodes_(1) {}

Programs::~Programs() = default;

const std::vector<Action>& Programs::resume(ProgramState& state, int slot, const Reply& input,
                                            Answerer& answerer) {
  key_.clear();
  put_number(key_, state.node);
  put_number(key_, slot);
  put_reply(key_, input);
  answers_.clear();
  for (;;) {
    const auto edge = edges_.find(key_);
    if (edge == edges_.end()) {
      state.node = run(state.node, slot, input, answerer);
      break;
    }
    if (const auto* next = std::get_if<std::uint32_t>(&edge->second)) {
      state.node = *next;
      break;
    }
    put_number(key_, answers_.emplace_back(answerer.answer(std::get<Question>(edge->second))));
  }
  return nodes_[state.node].actions;
}

const Action& Programs::call(const ProgramState& state, int slot) const {
  return *nodes_[state.node].calls[slot];
}

std::uint32_t Programs::run(std::uint32_t from, int slot, const Reply& input, Answerer& answerer) {
  constexpr std::size_t kEdgeBytes = 128;
  KnownAnswers recorder(answers_, [&](const Question& question) {
    edges_.emplace(key_, question);
    bytes_ += kEdgeBytes + key_.size();
    put_number(key_, answers_.emplace_back(answerer.answer(question)));
    return answers_.back();
  });
  Machine& machine = machine_at(from);
  machine.node = kNowhere;
  std::vector<Action> actions = machine.vm->resume(slot, input, recorder);

  machine.node = static_cast<std::uint32_t>(nodes_.size());
  Node& node = nodes_.emplace_back(Node{from, slot, input, answers_, std::move(actions), nodes_[from].calls});
  for (const Action& action : node.actions) {
    bytes_ += size_of(action);
    if (action.kind != Action::Kind::call) continue;
    if (node.calls.size() <= action.slot) node.calls.resize(action.slot + 1);
    node.calls[action.slot] = &action;
  }
  edges_.emplace(key_, machine.node);
  bytes_ += sizeof node + kEdgeBytes + 2 * key_.size();
  return machine.node;
}

Programs::Machine& Programs::machine_at(std::uint32_t node) {
  // The nearest ancestor at which some machine stands is the cheapest place to replay from.
  std::vector<std::uint32_t> path;
  auto machine = machines_.end();
  for (std::uint32_t at = node; at != 0; at = nodes_[at].parent) {
    machine = std::ranges::find(machines_, at, &Machine::node);
    if (machine != machines_.end()) break;
    path.push_back(at);
  }
  if (machine == machines_.end()) {
    if (std::ssize(machines_) <= scenario_.clients)
      machines_.push_back({std::make_unique<Vm>(design_, scenario_)});
    machine = std::ranges::min_element(machines_, {}, &Machine::last_use);
    machine->vm->reset();
  }
  machine->last_use = ++uses_;
  machine->node = kNowhere;
  for (const std::uint32_t at : std::views::reverse(path)) {
    KnownAnswers answers(nodes_[at].answers);
    machine->vm->resume(nodes_[at].slot, nodes_[at].input, answers);
  }
  machine->node = node;
  return *machine;
}

void Programs::trim() {
  if (bytes_ <= kMostBytes) return;
  bytes_ = 0;
  edges_.clear();
  nodes_.resize(1);
  for (Machine& machine : machines_) machine.node = kNowhere;
}

}  // namespace locklab
