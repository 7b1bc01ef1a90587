// The world's answers to a running process: clocks, tokens, chance, and the order of open times.
#pragma once
#include "model/world/state.hpp"

namespace locklab {

class Answers final : public Answerer {
 public:
  Answers(State& state, const Scenario& scenario, Process& process, ClientId client, Timeline& time,
          Answerer& open_times)
      : state_(state),
        scenario_(scenario),
        process_(process),
        client_(client),
        time_(time),
        open_times_(open_times) {}

  std::int64_t answer(const Question& question) override;

 private:
  [[nodiscard]] const Thread& request_slot(std::int64_t slot) const;
  [[nodiscard]] std::int64_t user_in(std::int64_t slot) const;
  [[nodiscard]] std::int64_t read_wall_clock() const;

  State& state_;
  const Scenario& scenario_;
  Process& process_;
  ClientId client_;
  Timeline& time_;
  Answerer& open_times_;
};

}  // namespace locklab
