#include "reports/text/unknown_reason.hpp"

#include <algorithm>

#include "model/support/error.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/obstacles.hpp"

namespace locklab {
namespace {

const msg::Habit* habit_of(const UnknownReason& reason) {
  const auto found = std::ranges::find_if(
      msg::kHabits, [&](const msg::Habit& habit) { return habit.what().en == reason.what; });
  return found == msg::kHabits.end() ? nullptr : &*found;
}

// The engine speaks English. What has no translation stays as it said it.
Phrase timing_habit(const UnknownReason& reason) {
  const msg::Habit* habit = habit_of(reason);
  return habit != nullptr ? habit->what() : plain(reason.what);
}

Phrase habit_advice(const UnknownReason& reason, const Stats& stats) {
  Phrase instead = msg::kSearchedAtRandom(stats.runs, code("locklab test --runs N"));
  const msg::Habit* habit = habit_of(reason);
  if (habit == nullptr) return instead;
  const Phrase cure = habit->cure.advice(code(habit->cure.code));
  // With no states, nothing but random runs was tried.
  return stats.states > 0 ? msg::kNextSentence(instead, cure) : cure;
}

Phrase raise_or_narrow(std::string_view flag) {
  return msg::kRaiseOrNarrow(code(flag), code("--clients"), code("--attempts"), code("--faults"),
                             code("--property"), code("locklab test"));
}

}  // namespace

std::string_view limit_name(Limit limit) {
  switch (limit) {
    case Limit::states:
      return "states";
    case Limit::time:
      return "time";
    case Limit::memory:
      return "memory";
    case Limit::interrupted:
      return "interrupted";
    case Limit::timing:
      return "timing";
    case Limit::no_entry:
      return "no-entry";
    case Limit::no_rivals:
      return "no-rivals";
    case Limit::too_few_rivals:
      return "too-few-rivals";
  }
  broken("every limit has a name");
}

Phrase reason_clause(const UnknownReason& reason, const Stats& stats) {
  switch (reason.limit) {
    case Limit::states:
      return msg::kStateLimit(stats.states);
    case Limit::time:
      return msg::kTimeLimit(stats.states);
    case Limit::memory:
      return msg::kMemoryLimit(stats.states);
    case Limit::interrupted:
      return msg::kInterrupted(stats.states);
    case Limit::timing:
      return reason.line > 0 ? msg::kDesignLineDoes(plain(std::to_string(reason.line)), timing_habit(reason))
                             : msg::kDesignDoes(timing_habit(reason));
    case Limit::no_entry:
      return msg::kNoEntry(code("acquire"));
    case Limit::no_rivals:
      return msg::kNoRivals();
    case Limit::too_few_rivals:
      return msg::kTooFewRivals();
  }
  broken("every limit has a reason");
}

Phrase advice_for(const UnknownReason& reason, const Stats& stats) {
  switch (reason.limit) {
    case Limit::states:
      return raise_or_narrow("--max-states");
    case Limit::time:
      return raise_or_narrow("--time-limit");
    case Limit::memory:
      return raise_or_narrow("--max-memory");
    case Limit::interrupted:
      return msg::kLetItFinish(code("--clients"), code("--faults"));
    case Limit::timing:
      return habit_advice(reason, stats);
    case Limit::no_entry:
      return msg::kEnterThroughAcquire(code("acquire"), code("release"), code("request"));
    case Limit::no_rivals:
      return msg::kShareALock(code("lock.key"), code("--users 1"), code("--products"), code("--clients"));
    case Limit::too_few_rivals:
      return msg::kOutnumberHolders(code("--clients"), code("--holders"));
  }
  broken("every limit has advice");
}

const UnknownReason* first_reason(const Result& result) {
  for (const Finding& finding : result.findings) {
    if (finding.reason && !is_empty_proof(finding)) return &*finding.reason;
  }
  return nullptr;
}

}  // namespace locklab
