// The world's answers about symbolic times, to a process or to a server.
#pragma once
#include "model/support/question.hpp"
#include "model/world/state.hpp"

namespace locklab {

class TimeAnswers final : public Answerer {
 public:
  // `longest_span` is raised to each span with which two of them are compared.
  TimeAnswers(State& state, Timeline& time, Millis& longest_span)
      : state_(state), time_(time), longest_span_(longest_span) {}

  std::int64_t answer(const Question& question) override;

 private:
  Symbol spell(Moment moment, int style);

  State& state_;
  Timeline& time_;
  Millis& longest_span_;
};

}  // namespace locklab
