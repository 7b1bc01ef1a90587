// One run in progress: a World, the time, and the choices made so far. Every driver at known times uses it.
#pragma once
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/narrator.hpp"
#include "model/world.hpp"

namespace locklab {

class Run {
 public:
  // The value of a random(low, high) for which a choice brings none of its own.
  using Dice = std::function<std::int64_t(std::int64_t low, std::int64_t high)>;

  // Runs setup(). It and take() throw DesignMistake.
  explicit Run(Stage& stage, Observer* observer = nullptr);

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] Instant now() const { return time_.at(); }
  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  [[nodiscard]] Properties violated() const { return violated_; }

  [[nodiscard]] const std::vector<Option>& options() const { return options_; }
  [[nodiscard]] const Option* find(const Choice& choice) const;
  [[nodiscard]] Instant earliest(const Option& option) const;
  // The open choice whose time runs out first, if any does. Time cannot pass its `latest`.
  [[nodiscard]] const Option* most_urgent() const;
  [[nodiscard]] Instant deadline() const;
  [[nodiscard]] bool allows(const Choice& choice, Instant at) const;

  void roll_with(Dice dice) { time_.dice = std::move(dice); }

  // The choice must be allowed at that time.
  void take(Choice choice, Instant at, std::span<const std::int64_t> draws = {});

  // Records that what the world awaits never comes, as the choices after the first `decided` have shown.
  void give_up(std::size_t decided);
  // The choices without those, which follow by themselves.
  [[nodiscard]] Schedule decided() const;

 private:
  struct RolledTimeline : KnownTimeline {
    std::int64_t draw(std::int64_t low, std::int64_t high) override;

    std::span<const std::int64_t> given;
    Dice dice;
    std::vector<std::int64_t>* drawn = nullptr;
  };

  Narrator* narrator() { return narrator_ ? &*narrator_ : nullptr; }

  RolledTimeline time_;
  std::optional<Narrator> narrator_;
  World world_;
  std::vector<Option> options_;
  Schedule schedule_;
  Properties violated_;
  std::size_t decided_ = SIZE_MAX;
};

// Whether the move is a thread's own next step, and no fault or test.
constexpr bool is_thread_move(Move move) { return move <= Move::finish_work; }
constexpr bool is_message(Move move) { return move == Move::execute || move == Move::receive; }

// Whether the option leads a fault that has struck toward its end.
constexpr bool carries_on_fault(const Option& option) {
  const Move move = option.choice.move;
  return form_of(move).ends_fault || move == Move::promote || move == Move::expire_session ||
         (move == Move::restart && option.latest);
}

}  // namespace locklab
