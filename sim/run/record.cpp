#include "sim/run/record.hpp"

#include <algorithm>
#include "model/support/error.hpp"
#include "sim/run/real_orders.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kChoiceNotOpen{
    "the trace is damaged: its choice {0} cannot be taken at {1}. Save it again; to try it on a changed "
    "lock, leave the file as it is and give --design",
    "轨迹已损坏：它的第 {0} 个选择在 {1} 时无法执行。请重新保存；若想在改过的锁上试它，请保持文件不变并给出 "
    "--design"};

}  // namespace locklab::err

namespace locklab {
namespace {

class TraceRecorder final : public Observer {
 public:
  TraceRecorder(Trace& trace, ConformanceCheck* conformance) : trace_(trace), conformance_(conformance) {}

  Reply answer(Instant at, const event::Answered& modelled) override {
    if (conformance_ == nullptr) return modelled.reply;
    Reply reply = conformance_->answer(at, modelled);
    if (auto real = conformance_->last_heard())
      trace_.compared[trace_.events.size()] = {modelled.reply, std::move(*real)};
    return reply;
  }
  void see(const Event& event) override {
    const std::size_t choices = run_ != nullptr ? run_->schedule().size() : 0;
    first_events_.resize(choices, trace_.events.size());
    trace_.events.push_back(event);
    if (conformance_ != nullptr) conformance_->see(event);
  }

  void follow(const Run& run) { run_ = &run; }
  // Past the last choice, it is the last event.
  [[nodiscard]] std::size_t first_event_of(std::size_t choice) const {
    return choice < first_events_.size() ? first_events_[choice] : trace_.events.size() - 1;
  }

 private:
  Trace& trace_;
  ConformanceCheck* conformance_;
  const Run* run_ = nullptr;
  std::vector<std::size_t> first_events_;  // by choice
};

}  // namespace

Opening opening_of(const Trace& saved) { return {setup_dice(saved.choices), saved.format}; }

Approximation waits_of(const Opening& opening) {
  if (opening.format > 1) return {};
  return {.oversleeps = Approximation::Oversleep::if_idle, .slow_work_by_lease = true};
}

Recording record_run(const Design& design, const Scenario& scenario, ConformanceCheck* conformance,
                     const std::function<void(Run&)>& drive, const Opening& opening) {
  Recording recording{.trace = {.design = design, .scenario = scenario, .format = opening.format}};
  TraceRecorder recorder(recording.trace, conformance);
  std::optional<ModelContext> context;
  std::optional<Run> run;
  try {
    context.emplace(design, scenario, waits_of(opening));
    if (conformance != nullptr) conformance->begin(scenario.stock);
    recorder.follow(run.emplace(*context, &recorder, opening.setup));
    drive(*run);
  } catch (const DesignMistake& mistake) {
    if (run) recording.trace.choices = run->schedule();
    throw MistakenRun(describe(mistake, design), std::move(recording.trace));
  }
  if (conformance != nullptr) conformance->end(run->now(), run->violated());
  recording.trace.choices = run->schedule();
  if (const std::optional<Loop>& loop = run->loop()) {
    recording.trace.loop = {loop->first_choice, loop->period, recorder.first_event_of(loop->first_choice)};
  }
  recording.violated = run->violated();
  recording.trace.needs_other_order = first_event_to_need_other_order(recording.trace);
  return recording;
}

void repeat(Run& run, const Execution& execution) {
  const Schedule& choices = execution.choices;
  const bool has_setup = !run.schedule().empty() && run.schedule().front().choice.move == Move::setup;
  const bool lacks_setup = has_setup && (choices.empty() || choices.front().choice.move != Move::setup);
  for (std::size_t place = run.schedule().size() - (lacks_setup ? 1 : 0); place < choices.size(); ++place) {
    if (run.take_all({&choices[place], 1})) continue;
    throw InputError(err::kChoiceNotOpen(place + 1, duration_text(choices[place].at.time_since_epoch())));
  }
  if (const auto& loop = execution.loop) run.loop_for_ever(choices.size() - loop->first_choice, loop->period);
}

void end_at_violation(Trace& trace, Property property) {
  trace.property = property;
  std::vector<Event>& events = trace.events;
  const auto violation = std::ranges::find_if(events, [&](const Event& event) {
    const auto* violated = std::get_if<event::Violated>(&event.what);
    return violated != nullptr && violated->property == property;
  });
  ensure(violation != events.end(), "a violation is told");
  if (!std::get<event::Violated>(violation->what).period) trace.loop.reset();
  events.erase(violation + 1, events.end());
  if (trace.needs_other_order >= events.size()) trace.needs_other_order.reset();
}

Trace counterexample(const Design& design, const Scenario& scenario, const Execution& execution,
                     Property property, ConformanceCheck* conformance) {
  Recording recording = record_run(design, scenario, conformance, [&](Run& run) { repeat(run, execution); },
                                   {setup_dice(execution.choices)});
  ensure(recording.violated.has(property),
         "a counterexample violates its property when it is run from scratch");
  end_at_violation(recording.trace, property);
  return std::move(recording.trace);
}

}  // namespace locklab
