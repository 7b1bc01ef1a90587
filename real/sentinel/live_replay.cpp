#include "real/sentinel/live_replay.hpp"

#include <algorithm>
#include <deque>
#include <thread>

#include "model/support/error.hpp"
#include "real/replay/real_conformance.hpp"
#include "sim/run/run.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kSentinelRefuses{"--sentinel {0}: leave it out, and --real replays the run",
                                           "--sentinel {0}：请去掉它，只用 --real 回放"};
constexpr DiagnosticId<> kSentinelNeedsFailover{
    "--sentinel needs a trace with a failover, and this one has none: search with --faults failover",
    "--sentinel 需要含有主从切换的轨迹，而这条没有：请用 --faults failover 搜索"};
constexpr DiagnosticId<1> kSentinelSlow{"Sentinel took over {0}: try again when this machine is less busy",
                                        "哨兵用时超过 {0}：请在机器空闲时重试"};
constexpr DiagnosticId<> kOneFailover{"makes one failover, and this trace has more",
                                      "只做一次主从切换，而这条轨迹有多次"};
constexpr DiagnosticId<1> kNoLiveness{"cannot judge {0}, which takes waiting without end",
                                      "无法检查 {0}，那需要无限等待"};
constexpr DiagnosticId<> kNoRestart{"cannot restart the node that Sentinel watches",
                                    "不能重启哨兵正在监视的节点"};
constexpr DiagnosticId<1> kTooLongLive{"would take over {0} of real time on this trace",
                                       "在这条轨迹上要花超过 {0} 的真实时间"};
constexpr DiagnosticId<> kFailoverNotReached{"never reached this trace's failover",
                                             "没有运行到这条轨迹的主从切换"};

}  // namespace locklab::err

namespace locklab::real {
namespace {

// The holder's work, two thirds of this, outlasts a failover.
constexpr Millis kLiveLease{6'000};
// A client that waits for Sentinel to name the new master has a slow message.
constexpr Millis kLongestOutage{5'000};
constexpr Millis kLongestLiveRun{60'000};

[[noreturn]] void refuse_sentinel(const Diagnostic& reason) {
  throw InputError(err::kSentinelRefuses(reason));
}

Choice only_failover(const Trace& saved) {
  std::vector<Choice> promotions;
  for (const TimedChoice& step : saved.choices) {
    if (step.choice.move == Move::promote) promotions.push_back(step.choice);
  }
  if (promotions.empty()) throw InputError(err::kSentinelNeedsFailover());
  if (promotions.size() > 1) refuse_sentinel(err::kOneFailover());
  if (saved.property == Property::stuck || saved.property == Property::no_progress)
    refuse_sentinel(err::kNoLiveness(name(*saved.property)));
  for (const TimedChoice& step : saved.choices) {
    if (step.choice.move == Move::restart && step.choice.node == promotions[0].node)
      refuse_sentinel(err::kNoRestart());
  }
  return promotions[0];
}

// Each gap is rounded up by itself, so that what came just after a lease still does.
Trace scaled_down(Trace run) {
  const std::int64_t from = run.scenario.lease.count();
  const std::int64_t to = std::min(from, kLiveLease.count());
  const auto scale = [&](Millis& span) {
    const std::int64_t size = (std::abs(span.count()) * to + from - 1) / from;
    span = Millis{span < Millis{0} ? -size : size};
  };
  Scenario& scenario = run.scenario;
  for (Millis* span :
       {&scenario.lease, &scenario.work, &scenario.latency, &scenario.timeout, &scenario.downtime})
    scale(*span);
  std::ranges::for_each(scenario.jumps, scale);
  scenario.latency = std::max(scenario.latency, kLongestOutage);
  Instant saved_time{};
  Instant scaled_time{};
  for (TimedChoice& step : run.choices) {
    Millis gap = step.at - std::exchange(saved_time, step.at);
    scale(gap);
    scale(step.choice.amount);
    step.at = scaled_time += gap;
  }
  return run;
}

void require_short(Instant end) {
  if (end > Instant{kLongestLiveRun}) refuse_sentinel(err::kTooLongLive(duration_text(kLongestLiveRun)));
}

// Takes the saved choices in their order, each when it is due. A sleep or some work that ends sooner goes
// first.
class LiveDriver {
 public:
  LiveDriver(Run& run, const Schedule& schedule) : run_(run), pending_(schedule.begin(), schedule.end()) {}

  // Gives the number of choices that were no longer open.
  int drive() {
    int skipped = 0;
    while (!pending_.empty()) {
      const Option* option = run_.find(pending_.front().choice);
      const Instant due = pending_.front().at + slip_;
      const Instant at = std::max({due, real_now(), option != nullptr ? run_.earliest(*option) : run_.now()});
      if (at > run_.deadline()) {
        take_overdue();
        continue;
      }
      const TimedChoice step = std::move(pending_.front());
      pending_.pop_front();
      if (option == nullptr) {
        ++skipped;
        continue;
      }
      // Later choices keep their distance from one that ran late, unless it was the failover that held it up.
      if (due > outage_end_) slip_ += at - due;
      take(step, at);
    }
    return skipped;
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] Instant real_now() const {
    return Instant{std::chrono::floor<Millis>(Clock::now() - start_)};
  }

  void take(const TimedChoice& step, Instant at) {
    require_short(at);
    std::this_thread::sleep_until(start_ + at.time_since_epoch());
    run_.take(step.choice, at, step.draws);
    if (step.choice.move != Move::promote) return;
    outage_end_ = real_now();
    if (outage_end_ - at > kLongestOutage) {
      throw InputError(err::kSentinelSlow(duration_text(kLongestOutage)));
    }
  }

  void take_overdue() {
    const Choice urgent = run_.most_urgent()->choice;
    const auto saved = std::ranges::find(pending_, urgent, &TimedChoice::choice);
    if (saved != pending_.end()) {
      const TimedChoice step = std::move(*saved);
      pending_.erase(saved);
      return take(step, run_.deadline());
    }
    take({.choice = urgent}, run_.deadline());
    // The trace has no word on the calls that follow, so they go at once.
    const auto is_its_message = [&](const Option& option) {
      return option.choice.thread == urgent.thread && is_message(option.choice.move) && option.latest &&
             !option.earliest;
    };
    for (;;) {
      const auto message = std::ranges::find_if(run_.options(), is_its_message);
      if (message == run_.options().end()) return;
      take({.choice = message->choice}, std::clamp(real_now(), run_.now(), run_.deadline()));
      require_short(real_now());
    }
  }

  Run& run_;
  std::deque<TimedChoice> pending_;
  Clock::time_point start_ = Clock::now();
  Millis slip_{};
  Instant outage_end_ = Instant::min();
};

}  // namespace

Replay replay_live(const Trace& saved, const std::shared_ptr<ServerPool>& pool) {
  replay(saved);  // refuses a damaged trace
  const Choice failover = only_failover(saved);
  const Trace scaled = scaled_down(saved);
  require_short(scaled.choices.back().at);

  RealConformance conformance(pool, scaled.scenario);
  int skipped = 0;
  Replay live = replay_with(scaled, scaled.design, &conformance, [&](Run& run) {
    Node& node = conformance.node(failover.node);
    node.entrust_to_sentinel(failover.replica);
    skipped = LiveDriver(run, scaled.choices).drive();
    const std::optional<Millis> took = node.sentinel_took();
    if (!took) refuse_sentinel(err::kFailoverNotReached());
    pool->count({.sentinel = SentinelStats{*took, saved.scenario.lease}});
  });
  live.skipped = skipped;
  return live;
}

}  // namespace locklab::real
