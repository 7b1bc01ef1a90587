#include "real/probe/dry_run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::probe {
namespace {

using namespace std::chrono_literals;

constexpr Millis kLongestRealLease = 10s;

void require_program(const std::string& name) {
  if (name.find('/') != std::string::npos ? real::is_program(name) : real::on_path(name).has_value()) return;
  throw InputError(
      fmt::format("{} is no program that can be run: give each word of the command by itself after --, "
                  "as in -- python3 my_lock.py",
                  excerpt(name)));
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
      refuse(fmt::format("hangs: it {}", overrun.deed), progress());
    }
    if (alone().client) refuse_hang();
    if (!alone().failure.empty())
      refuse(alone().failure, "Mend it, or run it by hand with LOCKLAB_REDIS set");
    if (session_.connections() == 0 || profile.entry == 0 || !left_) refuse("broke the contract", progress());
    if (entered_late_) {
      refuse("printed enter only after it had released the lock",
             "Flush its output after each line, and send it through no pipe");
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

  [[nodiscard]] std::string progress() const {
    if (session_.connections() == 0)
      return "It never connected to Redis: take the address from LOCKLAB_REDIS";
    if (session_.entries() == 0)
      return "It never printed enter: print that line on standard output once it has the lock";
    if (!left_)
      return "It never printed leave: print that line on standard output before it releases the lock";
    return "It printed enter and leave: let it then close its connections and exit";
  }

  [[noreturn]] void refuse_hang() {
    if (!real_time_ && session_.stirs(2s)) {
      refuse("escapes the virtual clock: it waits for something other than its Redis and its timers",
             "Give it a lease of a second or two, and add --real-time");
    }
    refuse(real_time_ ? "hangs: it had not ended after 20s" : "hangs: it waits for ever", progress());
  }

  [[noreturn]] void refuse(const std::string& deed, const std::string& cure) const {
    throw InputError(fmt::format("run alone with no fault, the program {}.\n{}.\n{}", deed, cure,
                                 alone().client ? alone().client->output_text() : alone().last_output));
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
    throw InputError(
        fmt::format("in real time each run waits out the lease, and {} is too long: use at most {}",
                    duration_text(scenario.lease), duration_text(kLongestRealLease)));
  }
  scenario.work = std::min<Millis>(profile.inside, 24h);
  return {design, std::move(scenario), std::move(profile)};
}

}  // namespace locklab::probe
