#include "sim/survey/endless.hpp"

#include <algorithm>

#include "model/support/error.hpp"
#include "sim/run/record.hpp"
#include "sim/run/replay.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kNotEnded{"had not ended after {0} steps", "执行了 {0} 步仍未结束"};
constexpr DiagnosticId<1> kRanOver{"ran over {0} instructions", "执行了超过 {0} 条指令"};
constexpr DiagnosticId<1> kEndlessRequest{
    "an endless loop: with no rival and no fault, a request {0}",
    "这是一个死循环：没有竞争者也没有故障时，一个请求{0}。循环里需要有 sleep() 或一条命令，并且要能退出"};
constexpr DiagnosticId<1> kKeptShort{"{0}. The search is therefore kept short", "{0}。因此只做简短的搜索"};

}  // namespace locklab::err

namespace locklab {
namespace {

constexpr std::size_t kMostStepsAlone = 20'000;
constexpr std::size_t kStepsAloneShown = 24;
constexpr std::int64_t kMostInstructionsAlone = 20'000'000;

// Each message takes as long as it may, so that a wait for the clock ends. Gives whether the request goes on.
bool serve_alone(Run& run, std::size_t most_steps) {
  run.take({Move::arrive}, {});
  const auto time_of = [&](const Option& option) {
    if (!is_thread_move(option.choice.move) || option.choice.move == Move::arrive) return Instant::max();
    const bool late = option.latest && is_message(option.choice.move);
    return late ? KnownTimeline::instant(*option.latest) : run.earliest(option);
  };
  while (run.schedule().size() < most_steps) {
    const auto next = std::ranges::min_element(run.options(), {}, time_of);
    if (run.world().client({}).wait_of(0) == Wait::nothing || next == run.options().end()) return false;
    if (time_of(*next) == Instant::max()) return false;
    run.take(next->choice, time_of(*next));
  }
  return true;
}

int last_line_of(const Trace& run) {
  int line = 0;
  const auto note = [&](const auto& what) {
    if constexpr (requires { what.line; }) line = what.line > 0 ? what.line : line;
  };
  for (const Event& event : run.events) std::visit(note, event.what);
  return line;
}

}  // namespace

std::optional<Diagnostic> endless_request(const Design& design, const Scenario& scenario) {
  Scenario calm = scenario;
  calm.faults = {};
  Design metered = design;
  metered.instructions_left = std::make_shared<std::int64_t>(kMostInstructionsAlone);
  Diagnostic symptom = err::kNotEnded(kMostStepsAlone);
  bool rests = false;
  try {
    ModelContext context(metered, calm);
    Run run(context);
    if (!serve_alone(run, kMostStepsAlone)) return std::nullopt;
    rests = run.now() > Instant{calm.latency * kMostStepsAlone};
  } catch (const DesignMistake&) {
    return std::nullopt;  // the search will tell it
  } catch (const OutOfInstructions&) {
    symptom = err::kRanOver(kMostInstructionsAlone);
  }
  Trace start = record_run(design, calm, nullptr, [](Run& run) { serve_alone(run, kStepsAloneShown); }).trace;
  const Diagnostic message =
      describe(DesignMistake(err::kEndlessRequest(symptom), last_line_of(start)), design);
  if (rests) return err::kKeptShort(message);
  throw MistakenRun(message, std::move(start));
}

}  // namespace locklab
