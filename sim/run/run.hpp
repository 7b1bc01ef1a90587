// One run in progress: a World, the time, and the choices made so far. Every driver at known times uses it.
#pragma once
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/trace/event_recorder.hpp"
#include "model/trace/trace.hpp"
#include "model/world/world.hpp"

namespace locklab {

class WorldMemo;

class Run {
 public:
  // The value of a random(low, high) for which a choice brings none of its own.
  using Dice = std::function<std::int64_t(std::int64_t low, std::int64_t high)>;

  // Runs setup(), whose draws, if any, make the first entry of the schedule. It and take() throw
  // DesignMistake.
  explicit Run(ModelContext& context, Observer* observer = nullptr, Dice for_setup = {});

  // The same run, but it has no world(), and can do only what needs none.
  Run(ModelContext& context, WorldMemo& memo, Dice for_setup);

  [[nodiscard]] const World& world() const {
    if (!world_) broken("a run from a memo is not asked for its world");
    return *world_;
  }
  // As in World.
  [[nodiscard]] const Scenario& scenario() const { return context_->scenario; }
  [[nodiscard]] Phase phase() const;
  [[nodiscard]] std::optional<Property> awaited() const;
  [[nodiscard]] bool has_faults_left() const;
  [[nodiscard]] bool widens_fault(const Option& option) const;  // one of options()
  [[nodiscard]] bool holds_lock(ClientId client) const;
  [[nodiscard]] std::vector<std::optional<Moment>> key_expiries(NodeId node) const;
  [[nodiscard]] Instant now() const { return time_.at(); }
  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  [[nodiscard]] Properties violated() const { return violated_; }

  [[nodiscard]] const std::vector<Option>& options() const { return options_; }
  [[nodiscard]] const Option* find(const Choice& choice) const {
    for (const Option& option : options_) {
      if (option.choice == choice) return &option;
    }
    return nullptr;
  }
  [[nodiscard]] Instant earliest(const Option& option) const {
    return option.earliest ? std::max(now(), KnownTimeline::instant(*option.earliest)) : now();
  }
  // The open choice whose time runs out first, if any does. Time cannot pass its `latest`.
  [[nodiscard]] const Option* most_urgent() const;
  [[nodiscard]] Instant deadline() const { return deadline_; }
  [[nodiscard]] bool allows(const Choice& choice, Instant at) const;

  // The last instant of each key that has a TTL, on any node.
  [[nodiscard]] std::set<Instant> key_expiries() const;

  void roll_with(Dice dice) { time_.dice = std::move(dice); }
  // When a server goes its usual way (Timeline::pick): only by chance, where a choice brings no draw for it,
  // or whatever a choice brings.
  enum class Usual : std::uint8_t { by_chance, by_default, always };
  void pick_usual(Usual when) { time_.usual_when = when; }
  // How many of the draws so far were not picks.
  [[nodiscard]] std::size_t fair_draws() const { return time_.fair_draws; }

  // The choice must be allowed at that time.
  void take(Choice choice, Instant at, std::span<const std::int64_t> draws = {});
  // One of options().
  void take_option(const Option& option, Instant at, std::span<const std::int64_t> draws = {});

  // Takes the choices at their times, later by `shift`. Stops, and gives false, at one that is not allowed.
  bool take_all(std::span<const TimedChoice> choices, Millis shift = {});

  // Those whose sleep would end too late if nothing happened until `at`; see Approximation::oversleeps.
  [[nodiscard]] std::vector<ThreadId> oversleepers(Instant at) const;
  [[nodiscard]] int oversleeps() const { return oversleeps_; }

  // Records that the last so many choices repeat for ever, so that what the world awaits never comes.
  void loop_for_ever(std::size_t choices, Millis period);
  [[nodiscard]] const std::optional<Loop>& loop() const { return loop_; }

  // For a proof that a loop repeats: goes on from another state and time, and lists how moments compare.
  void restore(const Packed& packed, std::span<const Moment> moments, Instant at);
  // See World::copy_key.
  void copy_key(NodeId server, std::string_view key, const World* from, Millis least_ttl) {
    own_world().copy_key(server, key, from, time_.now() + least_ttl);
    list_options();
  }
  void list_comparisons(std::vector<bool>* answers) { time_.compared = answers; }

 private:
  struct RolledTimeline : KnownTimeline {
    std::int64_t draw(std::int64_t low, std::int64_t high) override;
    std::int64_t pick(std::int64_t count, std::int64_t usual) override;
    std::int64_t roll(std::int64_t low, std::int64_t high);

    bool in_order(Moment first, Moment second) override;

    std::span<const std::int64_t> given;
    std::vector<bool>* compared = nullptr;
    Dice dice;
    Usual usual_when = Usual::by_chance;
    std::size_t fair_draws = 0;
    std::vector<std::int64_t>* drawn = nullptr;
  };

  [[nodiscard]] bool is_in_time(const Option& option, Instant at) const {
    return at >= earliest(option) && at <= deadline_;
  }
  [[nodiscard]] bool oversleeps_until(const Option& option, Instant at) const {
    return option.choice.move == Move::wake && earliest(option) < at;
  }
  EventRecorder* recorder() { return recorder_ ? &*recorder_ : nullptr; }

  World& own_world() {
    if (!world_) broken("a run from a memo changes only by its choices");
    return *world_;
  }
  void set_up(Dice dice);
  void list_options();

  ModelContext* context_;
  WorldMemo* memo_ = nullptr;
  RolledTimeline time_;
  Schedule schedule_;
  std::optional<EventRecorder> recorder_;
  std::optional<World> world_;
  std::vector<Option> options_;
  Instant deadline_;
  Instant first_wake_;  // from which some sleep may end
  Properties violated_;
  std::optional<Loop> loop_;
  int oversleeps_ = 0;
};

// Dice that give setup() the draws that it had in `schedule`.
Run::Dice setup_dice(const Schedule& schedule);

// Whether the move is a thread's own next step, and no fault or test.
constexpr bool is_thread_move(Move move) { return move <= Move::finish_work; }
constexpr bool is_message(Move move) { return move == Move::execute || move == Move::receive; }

// Whether the option leads a fault that has struck toward its end.
constexpr bool carries_on_fault(const Option& option) {
  const Move move = option.choice.move;
  return form_of(move).ends_fault || move == Move::promote || move == Move::split ||
         move == Move::expire_session || (move == Move::restart && option.latest);
}

}  // namespace locklab
