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

Machines::Machine& Machines::spare_machine() {
  const bool all_in_use = std::ranges::find(machines_, nullptr, &Machine::at) == machines_.end();
  if (all_in_use && std::ssize(machines_) < (use_ == Use::runs ? scenario_.clients + 1 : 1))
    machines_.push_back({std::make_unique<Vm>(design_, scenario_)});
  return *std::ranges::min_element(machines_, {},
                                   [](const Machine& it) { return it.at == nullptr ? 0 : it.last_use; });
}

Vm& Machines::run(History& step, const More& more, std::vector<Action>& actions) {
  // The latest point that some machine or snapshot has is the cheapest to go on from.
  std::vector<const History*> path;
  Machine* machine = nullptr;
  for (const History* at = step.before; at != nullptr && machine == nullptr; at = at->before) {
    if (const auto there = std::ranges::find(machines_, at, &Machine::at); there != machines_.end()) {
      machine = &*there;
    } else if (const auto saved = snapshots_.find(at); saved != snapshots_.end()) {
      machine = &machines_.front();
      machine->vm->restore(saved->second);
    } else {
      path.push_back(at);
    }
  }
  if (machine == nullptr) {
    machine = &spare_machine();
    machine->vm->reset();
  }
  last_ = machine;
  machine->last_use = ++uses_;
  machine->at = nullptr;
  for (const History* earlier : std::views::reverse(path)) {
    KnownAnswers answers(earlier->answers);
    machine->vm->resume(earlier->slot, earlier->input, answers);
  }
  if (!path.empty()) take_snapshot(*step.before);
  KnownAnswers answers(step.answers,
                       [&](const Question& question) { return step.answers.emplace_back(more(question)); });
  actions = machine->vm->resume(step.slot, step.input, answers);
  return *machine->vm;
}

void Machines::keep(const History& step) {
  last_->at = &step;
  take_snapshot(step);
}

void Machines::take_snapshot(const History& at) {
  constexpr std::size_t kMostBytes = std::size_t{4} << 20U;
  constexpr std::size_t kMostGrowth = kMostBytes / 8;
  if (use_ != Use::search || last_->vm->growth() > kMostGrowth || snapshots_.contains(&at)) return;
  snapshot_bytes_ += snapshots_.emplace(&at, last_->vm->snapshot()).first->second.bytes.size();
  snapshot_order_.push_back(&at);
  for (; snapshot_bytes_ > kMostBytes; snapshot_order_.pop_front())
    snapshot_bytes_ -= snapshots_.extract(snapshot_order_.front()).mapped().bytes.size();
}

void Machines::forget() {
  snapshots_.clear();
  snapshot_order_.clear();
  snapshot_bytes_ = 0;
  for (Machine& machine : machines_) machine.at = nullptr;
}

void Machines::add_ran(std::vector<bool>& ran) const {
  ran.resize(design_.code.instructions.size());
  for (const Machine& machine : machines_) {
    std::transform(ran.begin(), ran.end(), machine.vm->ran().begin(), ran.begin(), std::logical_or<>());
  }
}

}  // namespace locklab
