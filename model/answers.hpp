// The world's answers to a running process: clocks, tokens, chance, and the order of open times.
#pragma once
#include "model/state.hpp"

namespace locklab {

class Answers final : public Answerer {
 public:
  Answers(State& state, Process& process, ClientId client, Timeline& time)
      : state_(state), process_(process), client_(client), time_(time) {}

  std::int64_t answer(const Question& question) override;

 private:
  [[nodiscard]] std::int64_t user_of(std::size_t slot) const;
  Atom new_atom();
  Atom new_stamp(Moment moment, bool spelt = false);
  Atom spell(Moment moment);

  State& state_;
  Process& process_;
  ClientId client_;
  Timeline& time_;
};

Moment later_by(Moment base, OpenSpan span, const State& state, Timeline& time);

}  // namespace locklab
