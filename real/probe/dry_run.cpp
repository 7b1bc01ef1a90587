#include "real/probe/dry_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/support/error.hpp"
#include "model/support/text.hpp"
#include "real/probe/key_experiment.hpp"
#include "real/probe/lock_keys.hpp"
#include "real/probe/session.hpp"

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
constexpr DiagnosticId<1> kTaskNeverLeft{"It never printed leave {0}: give enter and leave the same name",
                                         "它从未输出 leave {0}：请让 enter 和 leave 使用相同的名字"};
constexpr DiagnosticId<2> kNoSuchKey{"--key {0} matches no key of the program: it wrote {1}",
                                     "--key {0} 与程序的任何键都不匹配：它写入的是 {1}"};
constexpr DiagnosticId<> kLeaveCallOut{"Take that call out, or add --real-time",
                                       "请去掉那个调用，或加上 --real-time"};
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
  DryRun(const Subject& subject, real::ServerPool& pool)
      : real_time_(subject.program().real_time), session_(subject, pool) {
    const Instant limit{real_time_ ? Millis{20s} : Millis{std::chrono::days{7}}};
    try {
      session_.take({Move::arrive});
      while (alone().client && session_.step(limit)) note_events();
    } catch (const Overrun& overrun) {
      refuse(err::kHangsBy(overrun.deed), overrun.waits_outside ? err::kLeaveCallOut() : progress());
    }
  }

  // A program that marks its holds by bare lines may also talk of what it enters.
  [[nodiscard]] bool names_are_talk() const {
    const std::deque<Lane>& lanes = alone().lanes.all();
    const auto is_bare = [](const Lane& it) { return it.has_held && it.task.empty(); };
    return std::ranges::any_of(lanes, is_bare) && std::ranges::any_of(lanes, [&](const Lane& it) {
             const Lane* printer = alone().lanes.find_thread(it.thread);
             return !it.task.empty() && (it.depth > 0 || (printer != nullptr && is_bare(*printer)));
           });
  }

  Profile judge() {
    if (alone().client) refuse_hang();
    if (!alone().failure.empty() && !session_.has_reported())
      refuse(Diagnostic::verbatim(alone().failure), err::kMendProgram());
    for (const Lane& lane : alone().lanes.all()) {
      if (lane.depth > 0 && !lane.task.empty() && !session_.has_reported())
        refuse(err::kBrokeContract(), err::kTaskNeverLeft(excerpt(lane.task)));
    }
    if (session_.connections() == 0 || profile_.entry == 0 || (!left_ && !session_.has_reported()))
      refuse(err::kBrokeContract(), progress());
    if (entered_late_) refuse(err::kLateEnter(), err::kFlush());
    profile_.moves = alone().moves;
    profile_.whole = session_.now().time_since_epoch();
    profile_.threads = static_cast<int>(alone().lanes.all().size());
    profile_.holders = alone().lanes.holders();
    for (const Entry& key : session_.nodes().live_keys()) uses_[key.key].is_left_over = true;
    session_.finish();
    return profile_;
  }

  [[nodiscard]] const KeyUses& key_uses() const { return uses_; }

 private:
  [[nodiscard]] const Actor& alone() const { return session_.actor(ClientId{}); }

  void note_events() {
    for (; seen_ < session_.events().size(); ++seen_) {
      const Event::What& what = session_.events()[seen_].what;
      if (const auto* sent = std::get_if<event::Sent>(&what)) {
        profile_.before_commands.push_back(alone().moves - 1);
        entered_late_ = false;
        command_ = kind_of(sent->call.words);
      }
      if (const auto* changed = std::get_if<event::KeyChanged>(&what)) note_key(*changed);
      if (std::holds_alternative<event::Left>(what) && alone().client) {
        left_ = true;
        profile_.inside = session_.now() - entered_at_;
      }
      if (std::holds_alternative<event::Entered>(what)) note_entry();
    }
  }

  void note_entry() {
    const std::vector<Entry> keys = session_.nodes().live_keys();
    entered_at_ = session_.now();
    entered_late_ = deleted_ && keys.empty() && session_.entries() == 1;
    if (profile_.entry > 0) return;
    profile_.entry = alone().moves;
    profile_.before = session_.now().time_since_epoch();
    for (const Entry& key : keys) uses_[key.key].is_live_inside = true;
  }

  void note_key(const event::KeyChanged& changed) {
    deleted_ = !changed.value;
    KeyUse& use = uses_[changed.key];
    if (profile_.entry == 0) use.last_change_before = seen_;
    use.is_changed_after = use.is_changed_after || left_;
    if (profile_.entry == 0) use.acquiring.insert(command_);
    if (left_ && session_.entries() == 1 && !use.acquiring.contains(command_)) use.releasing.insert(command_);
    if (changed.expires && !left_)
      use.longest_ttl = std::max(use.longest_ttl, *changed.expires - session_.now());
  }

  [[nodiscard]] Diagnostic progress() const {
    if (session_.connections() == 0) return err::kNeverConnected();
    if (session_.entries() == 0) return err::kNeverEntered();
    if (!left_) return err::kNeverLeft();
    return err::kNeverExited();
  }

  [[noreturn]] void refuse_hang() {
    if (!real_time_ && session_.stirs(2s)) refuse(err::kWaitsElsewhere(), err::kUseRealTime());
    refuse(real_time_ ? err::kHangsLong() : err::kHangsForEver(), progress());
  }

  [[noreturn]] void refuse(const Diagnostic& deed, const Diagnostic& cure) const {
    const Words lines = alone().client ? alone().client->last_lines() : alone().last_lines;
    throw InputError(
        err::kDryRunFailed(deed, cure,
                           lines.empty() ? "It printed nothing."
                                         : fmt::format("Its output ends:\n  {}", fmt::join(lines, "\n  "))));
  }

  bool real_time_;
  Session session_;
  Profile profile_;
  KeyUses uses_;
  std::size_t seen_ = 0;
  std::string command_;  // the kind of the last
  Instant entered_at_{};
  bool deleted_ = false;
  bool entered_late_ = false;
  bool left_ = false;
};

void require_matches(const Words& patterns, const KeyUses& uses) {
  constexpr std::size_t kMostNamed = 8;
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(uses, [&](const auto& it) { return is_lock_key(Words{pattern}, it.first); }))
      continue;
    Words written;
    for (const auto& [key, use] : uses) written.push_back(excerpt(key));
    written.resize(std::min(written.size(), kMostNamed));
    throw InputError(err::kNoSuchKey(excerpt(pattern),
                                     written.empty() ? "none" : fmt::format("{}", fmt::join(written, ", "))));
  }
}

// Gives what it did to each key.
KeyUses run_alone(Subject& subject, real::ServerPool& pool) {
  std::optional<DryRun> run(std::in_place, subject, pool);
  if (run->names_are_talk()) {
    subject.names_tasks = false;
    run.emplace(subject, pool);
  }
  subject.profile = run->judge();
  return run->key_uses();
}

}  // namespace

Subject dry_run(const Design& design, const Scenario& scenario, bool lease_is_given, real::ServerPool& pool) {
  Subject subject{design, scenario};
  const bool real_time = subject.program().real_time;
  require_program(subject.program().command.front());
  Millis& lease = subject.scenario.lease;
  if (real_time && !lease_is_given) lease = 1s;
  const KeyUses uses = run_alone(subject, pool);
  const Words keys = subject.program().keys ? *subject.program().keys : find_lock_keys(subject, uses, pool);
  require_matches(keys, uses);
  subject.design.program->keys = keys;

  Millis held{};
  for (const auto& [key, use] : uses) {
    if (use.is_left_over) subject.leftovers.insert(key);
    if (!is_lock_key(keys, key)) continue;
    held = std::max(held, use.longest_ttl);
    subject.acquiring.insert(use.acquiring.begin(), use.acquiring.end());
    subject.releasing.insert(use.releasing.begin(), use.releasing.end());
  }
  if (held > 0ms) lease = std::clamp<Millis>(lease_is_given ? std::max(held, lease) : held, 3ms, 24h);
  if (real_time && lease > kLongestRealLease)
    throw InputError(err::kRealLeaseTooLong(duration_text(lease), duration_text(kLongestRealLease)));
  subject.scenario.work = std::min<Millis>(subject.profile.inside, 24h);
  return subject;
}

}  // namespace locklab::probe
