#include "sim/random/runner.hpp"

#include "model/lua/programs/exact_programs.hpp"
#include "sim/random/random_run.hpp"
#include "sim/run/record.hpp"

namespace locklab {

Runner::Outcome Runner::run(std::uint64_t number, ConformanceCheck* conformance, Properties wanted) {
  // The first stock shows most failures soonest, so it has every other run.
  Outcome outcome{.stock = stocks_[number % 2 == 0 ? 0 : stocks_.size() - 1 - number / 2 % stocks_.size()]};
  const Tape tape = tape_of(seed_, number);
  std::optional<Run> run;
  Played played;
  try {
    if (conformance != nullptr) conformance->begin(outcome.stock);
    begin(run, outcome.stock, conformance, setup_dice(tape));
    // It must not depend on what is wanted, since any property may be violated while a wait is waited out.
    played = play(*run, tape, scenario_.properties, hastens(number));
  } catch (const DesignMistake&) {
    if (run) confirmer(outcome.stock).report_mistake(run->schedule());
    if (!run)
      record_run(design_, scenario_.with_stock(outcome.stock), nullptr, [](Run&) {}, {setup_dice(tape)});
    return {.stock = outcome.stock, .cut = true};
  }
  if (conformance != nullptr) conformance->end(run->now(), run->violated());
  outcome.cut = played.cut;
  outcome.overslept = run->oversleeps() > 0;
  outcome.violated = run->violated();
  for (const Property property : kProperties) {
    if (!wanted.has(property)) continue;
    if (run->violated().has(property)) outcome.suspects[property] = {run->schedule()};
    if (played.unserved && run->awaited() == property) outcome.suspects[property] = *played.unserved;
  }
  return outcome;
}

Confirmer& Runner::confirmer(int stock) {
  return confirmers_.try_emplace(stock, design_, scenario_.with_stock(stock)).first->second;
}

Properties Runner::exercised() const {
  Properties all;
  for (const auto& [stock, context] : contexts_) all |= context.exercised;
  return all;
}

void Runner::begin(std::optional<Run>& run, int stock, Observer* observer, Run::Dice dice) {
  ModelContext& context = context_for(stock);
  const bool has_forgotten = context.programs.trim();
  if (planned_runs_ > 0 && !memo_) memo_.emplace(context);
  if (memo_ && has_forgotten) memo_->forget();
  if (memo_ && memo_->pays(planned_runs_)) {
    run.emplace(context, *memo_, std::move(dice));
  } else {
    run.emplace(context, observer, std::move(dice));
  }
}

// No process can see the stock but through a reply, so all contexts share what they know of them.
ModelContext& Runner::context_for(int stock) {
  if (const auto known = contexts_.find(stock); known != contexts_.end()) return known->second;
  if (!programs_) programs_ = exact_programs(design_, scenario_);
  return contexts_
      .try_emplace(stock, design_, *programs_, scenario_.with_stock(stock),
                   Approximation{.oversleeps = Approximation::Oversleep::always})
      .first->second;
}

}  // namespace locklab
