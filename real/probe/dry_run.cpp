#include "real/probe/dry_run.hpp"

#include <algorithm>

#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kNoProgram{
    "{0} is no program that can be run: give each word of the command by itself after --, as in -- python3 "
    "my_lock.py",
    "{0} 不是可以运行的程序：请在 -- 之后把命令的每个词分开写，例如 -- python3 my_lock.py"};
constexpr DiagnosticId<3> kDryRunFailed{"run alone with no fault, the program {0}.\n{1}.\n{2}",
                                        "单独运行且没有故障时，程序{0}。\n{1}。\n{2}"};
constexpr DiagnosticId<2> kRealLeaseTooLong{
    "in real time each run waits out the lease, and {0} is too long: use at most {1}",
    "使用真实时间时，每次运行都要等租约结束，{0} 太长了：请不要超过 {1}"};
constexpr DiagnosticId<1> kHangsBy{"hangs: it {0}", "卡住了：它{0}"};
constexpr DiagnosticId<> kMendProgram{"Mend it, or run it by hand with LOCKLAB_REDIS set",
                                      "请修复它，或设置 LOCKLAB_REDIS 后手动运行"};
constexpr DiagnosticId<> kBrokeContract{"broke the contract", "违反了约定"};
constexpr DiagnosticId<> kLateEnter{"printed enter only after it had released the lock",
                                    "在解锁之后才输出 enter"};
constexpr DiagnosticId<> kFlush{"Flush its output after each line, and send it through no pipe",
                                "请在每行之后刷新输出，并且不要经过管道"};
constexpr DiagnosticId<> kWaitsElsewhere{
    "escapes the virtual clock: it waits for something other than its Redis and its timers",
    "脱离了虚拟时钟：它在等待 Redis 和定时器以外的东西"};
constexpr DiagnosticId<> kUseRealTime{"Give it a lease of a second or two, and add --real-time",
                                      "请把租约设为一两秒，并加上 --real-time"};
constexpr DiagnosticId<> kHangsLong{"hangs: it had not ended after 20s", "卡住了：20s 之后仍未结束"};
constexpr DiagnosticId<> kHangsForEver{"hangs: it waits for ever", "卡住了：它会永远等下去"};
constexpr DiagnosticId<> kNeverConnected{"It never connected to Redis: take the address from LOCKLAB_REDIS",
                                         "它从未连接 Redis：请从 LOCKLAB_REDIS 读取地址"};
constexpr DiagnosticId<> kNeverEntered{
    "It never printed enter: print that line on standard output once it has the lock",
    "它从未输出 enter：请在拿到锁之后向标准输出打印这一行"};
constexpr DiagnosticId<> kNeverLeft{
    "It never printed leave: print that line on standard output before it releases the lock",
    "它从未输出 leave：请在解锁之前向标准输出打印这一行"};
constexpr DiagnosticId<> kNeverExited{
    "It printed enter and leave: let it then close its connections and exit",
    "它输出了 enter 和 leave：之后请让它关闭连接并退出"};

}  // namespace locklab::err

namespace locklab::probe {
namespace {

using namespace std::chrono_literals;

constexpr Millis kLongestRealLease = 10s;

void require_program(const std::string& name) {
  if (name.find('/') != std::string::npos ? real::is_program(name) : real::on_path(name).has_value()) return;
  throw InputError(err::kNoProgram(excerpt(name)));
}

class DryRun {
 public:
  DryRun(const Design& design, const Scenario& scenario, real::ServerPool& pool)
      : real_time_(design.program->real_time), session_(design, scenario, pool) {}

  // Gives the longest TTL that it held, if it had one.
  std::optional<Millis> run(Profile& profile) {
    const Instant limit{real_time_ ? Millis{20s} : Millis{std::chrono::days{7}}};
    try {
      session_.take({Move::arrive});
      while (alone().client && session_.step(limit)) note(profile);
    } catch (const Overrun& overrun) {
      refuse(err::kHangsBy(overrun.deed), progress());
    }
    if (alone().client) refuse_hang();
    if (!alone().failure.empty()) refuse(Diagnostic::verbatim(alone().failure), err::kMendProgram());
    if (session_.connections() == 0 || profile.entry == 0 || !left_)
      refuse(err::kBrokeContract(), progress());
    if (entered_late_) {
      refuse(err::kLateEnter(), err::kFlush());
    }
    profile.moves = alone().moves;
    profile.whole = session_.now().time_since_epoch();
    session_.finish();
    return lease_;
  }

 private:
  [[nodiscard]] const Actor& alone() const { return session_.actor(ClientId{}); }

  void note(Profile& profile) {
    const std::vector<Entry> keys = session_.live_keys();
    for (; seen_ < session_.events().size(); ++seen_) {
      const Event::What& what = session_.events()[seen_].what;
      if (std::holds_alternative<event::Sent>(what)) profile.before_commands.push_back(alone().moves - 1);
      if (std::holds_alternative<event::Sent>(what)) entered_late_ = false;
      if (const auto* changed = std::get_if<event::KeyChanged>(&what)) note_key(*changed);
      if (std::holds_alternative<event::Left>(what) && alone().client) {
        left_ = true;
        profile.inside = session_.now() - entered_at_;
      }
      if (!std::holds_alternative<event::Entered>(what)) continue;
      if (profile.entry == 0) profile.entry = alone().moves;
      entered_at_ = session_.now();
      entered_late_ = deleted_ && keys.empty();
    }
  }

  void note_key(const event::KeyChanged& changed) {
    deleted_ = !changed.value;
    if (changed.expires && !left_)
      lease_ = std::max(lease_.value_or(Millis{}), *changed.expires - session_.now());
  }

  [[nodiscard]] Diagnostic progress() const {
    if (session_.connections() == 0) return err::kNeverConnected();
    if (session_.entries() == 0) return err::kNeverEntered();
    if (!left_) return err::kNeverLeft();
    return err::kNeverExited();
  }

  [[noreturn]] void refuse_hang() {
    if (!real_time_ && session_.stirs(2s)) {
      refuse(err::kWaitsElsewhere(), err::kUseRealTime());
    }
    refuse(real_time_ ? err::kHangsLong() : err::kHangsForEver(), progress());
  }

  [[noreturn]] void refuse(const Diagnostic& deed, const Diagnostic& cure) const {
    throw InputError(
        err::kDryRunFailed(deed, cure, alone().client ? alone().client->output_text() : alone().last_output));
  }

  bool real_time_;
  Session session_;
  std::size_t seen_ = 0;
  std::optional<Millis> lease_;
  Instant entered_at_{};
  bool deleted_ = false;
  bool entered_late_ = false;
  bool left_ = false;
};

}  // namespace

Subject dry_run(const Design& design, Scenario scenario, bool lease_is_given, real::ServerPool& pool) {
  require_program(design.program->command.front());
  const bool real_time = design.program->real_time;
  if (real_time && !lease_is_given) scenario.lease = 1s;
  Profile profile;
  if (const std::optional<Millis> held = DryRun(design, scenario, pool).run(profile))
    scenario.lease = std::clamp<Millis>(lease_is_given ? std::max(*held, scenario.lease) : *held, 3ms, 24h);
  if (real_time && scenario.lease > kLongestRealLease) {
    throw InputError(err::kRealLeaseTooLong(duration_text(scenario.lease), duration_text(kLongestRealLease)));
  }
  scenario.work = std::min<Millis>(profile.inside, 24h);
  return {design, std::move(scenario), std::move(profile)};
}

}  // namespace locklab::probe
