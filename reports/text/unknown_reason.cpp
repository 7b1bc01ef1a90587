#include "reports/text/unknown_reason.hpp"

#include "model/support/error.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/probe.hpp"

namespace locklab {
namespace {

Phrase obstacle_clause(const UnknownReason& reason) { return fill_slots(info_of(reason.obstacle).what); }

Phrase obstacle_advice(const UnknownReason& reason, const Stats& stats) {
  const Phrase instead = msg::kSearchedAtRandom(stats.runs, code("locklab test --runs N"));
  const Cure& known = info_of(reason.obstacle).cure;
  const Phrase cure = fill_slots(known.advice, std::array{code(known.code)});
  // With no states, nothing but random runs was tried.
  return stats.states > 0 ? msg::kNextSentence(instead, cure) : cure;
}

Phrase raise_or_narrow(std::string_view flag) {
  return msg::kRaiseOrNarrow(code(flag), code("--clients"), code("--attempts"), code("--faults"),
                             code("--property"), code("locklab test"));
}

}  // namespace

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
      return reason.line > 0
                 ? msg::kDesignLineDoes(plain(std::to_string(reason.line)), obstacle_clause(reason))
                 : msg::kDesignDoes(obstacle_clause(reason));
    case Limit::mismatch:
      return plain(one_line(reason.disagreement));
    case Limit::clients:
      return msg::kCoveredClients(reason.covered);
    case Limit::unnamed_tasks:
      return msg::kUnnamedTasks(code("enter"));
    case Limit::outside_wait:
      return msg::kWaitedOutside();
    case Limit::no_lock_key:
      return msg::kNoLockKey();
    case Limit::long_runs:
      return msg::kLongRuns();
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
      return obstacle_advice(reason, stats);
    case Limit::mismatch:
      return {};
    case Limit::clients:
      return msg::kCoverMoreClients(code("--max-states"), code("--time-limit"));
    case Limit::unnamed_tasks:
      return msg::kNameTasks(code("enter NAME"), code("leave NAME"));
    case Limit::outside_wait:
      return msg::kEndOutsideWait(code("--real-time"));
    case Limit::no_lock_key:
      return msg::kNameKey(code("--key PATTERN"));
    case Limit::long_runs:
      return msg::kShortenRuns();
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
