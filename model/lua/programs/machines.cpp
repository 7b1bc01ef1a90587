#include "model/lua/programs/machines.hpp"

#include <algorithm>
#include <ranges>

namespace locklab {
namespace {

class KnownAnswers final : public Answerer {
 public:
  explicit KnownAnswers(const std::vector<std::int64_t>& known, Machines::More more = {})
      : known_(known), more_(std::move(more)) {}

  std::int64_t answer(const Question& question) override {
    if (given_++ < known_.size()) return known_[given_ - 1];
    ensure(more_ != nullptr, "a process asks the same questions each time");
    return more_(question);
  }

 private:
  const std::vector<std::int64_t>& known_;
  std::size_t given_ = 0;
  Machines::More more_;
};

}  // namespace

Vm& Machines::run(History& step, const More& more, std::vector<Action>& actions) {
  // The latest point at which some machine stands is the cheapest to go on from.
  std::vector<const History*> path;
  auto machine = machines_.end();
  for (const History* at = step.before; at != nullptr; at = at->before) {
    machine = std::ranges::find(machines_, at, &Machine::at);
    if (machine != machines_.end()) break;
    path.push_back(at);
  }
  if (machine == machines_.end()) {
    const bool all_in_use = std::ranges::find(machines_, nullptr, &Machine::at) == machines_.end();
    constexpr int kMostMachines = 4;  // a further one costs more to start than it saves
    if (all_in_use && std::ssize(machines_) < std::min(scenario_.clients + 1, kMostMachines)) {
      machines_.push_back({std::make_unique<Vm>(design_, scenario_)});
    }
    machine = std::ranges::min_element(machines_, {},
                                       [](const Machine& it) { return it.at == nullptr ? 0 : it.last_use; });
    machine->vm->reset();
  }
  last_ = &*machine;
  machine->last_use = ++uses_;
  machine->at = nullptr;
  for (const History* earlier : std::views::reverse(path)) {
    KnownAnswers answers(earlier->answers);
    machine->vm->resume(earlier->slot, earlier->input, answers);
  }
  KnownAnswers answers(step.answers,
                       [&](const Question& question) { return step.answers.emplace_back(more(question)); });
  actions = machine->vm->resume(step.slot, step.input, answers);
  return *machine->vm;
}

void Machines::forget() {
  for (Machine& machine : machines_) machine.at = nullptr;
}

void Machines::add_ran(std::vector<bool>& ran) const {
  ran.resize(design_.code.instructions.size());
  for (const Machine& machine : machines_) {
    std::transform(ran.begin(), ran.end(), machine.vm->ran().begin(), ran.begin(), std::logical_or<>());
  }
}

}  // namespace locklab
