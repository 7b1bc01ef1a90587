#include "tests/support/naive/processes.hpp"

namespace locklab::testing::naive {

Processes::Processes(const Design& design, const Scenario& scenario, EveryDraw& time, bool blanks_tokens)
    : design_(design, Values::exact_comparable),
      machines_(design_, scenario),
      time_(time),
      blanks_tokens_(blanks_tokens),
      nodes_(1) {}

const std::vector<Action>& Processes::resume(ProgramState& state, int slot, const Reply& input,
                                             Answerer& answerer) {
  std::string key;
  put_number(key, state.node);
  put_number(key, slot);
  put_reply(key, input, put_text);
  std::vector<std::int64_t> answers;
  auto known = known_.find(key);
  while (known != known_.end() && std::holds_alternative<Question>(known->second)) {
    put_number(key, answers.emplace_back(answer(std::get<Question>(known->second), answerer)));
    known = known_.find(key);
  }
  const Step& step = known != known_.end()
                         ? *std::get<const Step*>(known->second)
                         : run(state.node, {nodes_[state.node].history, slot, input, answers}, key, answerer);
  state.node = step.to;
  deeds_ |= step.deeds;
  return step.actions;
}

std::int64_t Processes::answer(const Question& question, Answerer& world) {
  if (question.kind == Question::Kind::random) return time_.fair_draw(question.first, question.second);
  if (question.kind == Question::Kind::monotonic_clock)
    return kMonotonicStart + time_.at().time_since_epoch().count();
  return world.answer(question);
}

const Processes::Step& Processes::run(std::uint32_t from, History history, std::string key, Answerer& world) {
  Step& step = steps_.emplace_back(std::move(history));
  const auto ask = [&](const Question& question) {
    known_.emplace(key, question);
    const std::int64_t given = answer(question, world);
    put_number(key, given);
    return given;
  };
  Vm& vm = machines_.run(step.history, ask, step.actions);
  known_.emplace(key, &step);
  const bool judges_invariant = from == 0 && step.history.input.kind == Reply::Kind::array;
  if (judges_invariant) return step;

  machines_.keep(step.history);
  Node node{&step.history, nodes_[from].calls, nodes_[from].waiters};
  if (step.history.input == start_request()) node.waiters.begin_request(step.history.slot);
  for (const Action& action : step.actions) {
    step.deeds |= node.waiters.see(action);
    if (action.kind == Action::Kind::call) node.calls[action.slot] = &action;
  }
  step.to = number_of(std::move(node), vm.fingerprint().bytes);
  return step;
}

std::uint32_t Processes::number_of(Node node, std::string fingerprint) {
  fingerprint += node.waiters.bytes();
  const auto [known, is_new] = node_numbers_.try_emplace(fingerprint, nodes_.size());
  if (!is_new) return known->second;
  blank_readings(fingerprint, node.outline.blanks);
  if (blanks_tokens_) blank_tokens(fingerprint, node.outline.blanks);
  node.outline.number = outline_numbers_.try_emplace(fingerprint, outline_numbers_.size() + 1).first->second;
  node.outline.waiting = node.waiters.slots();
  nodes_.push_back(std::move(node));
  return known->second;
}

}  // namespace locklab::testing::naive
