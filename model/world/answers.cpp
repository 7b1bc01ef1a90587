#include "model/world/answers.hpp"

#include <algorithm>

#include "model/support/error.hpp"
#include "model/support/unrepresentable.hpp"

namespace locklab {

std::int64_t Answers::answer(const Question& question) {
  const auto moment = [this](std::int64_t symbol) { return state_.symbols.moment_of(symbol); };
  const Moment now = time_.now();
  switch (question.kind) {
    case Question::Kind::token:
      return token_number(client_, ++process_.tokens_made);
    case Question::Kind::wall_clock:
      return read_wall_clock();
    case Question::Kind::monotonic_clock:
      if (!process_.monotonic_origin) process_.monotonic_origin = now;
      return time_.between(*process_.monotonic_origin, now).count();
    case Question::Kind::random:
      return time_.draw(question.first, question.second);
    case Question::Kind::user:
      return user_in(question.first);
    case Question::Kind::product:
      return scenario_.product_of(request_slot(question.first).deal) + 1;
    case Question::Kind::at_most:
      return time_.in_order(moment(question.first), moment(question.second) + Millis{question.third}) ? 1 : 0;
    case Question::Kind::distance:
      return time_.between(moment(question.second), moment(question.first)).count();
    case Question::Kind::time_text:
      return spell(moment(question.first) + Millis{question.third});
    case Question::Kind::symbol:
      return state_.symbols.add();
    case Question::Kind::wall_symbol:
      if (process_.drift != Drift{}) throw Unrepresentable{.obstacle = Obstacle::drifting_clock};
      return state_.symbols.add_time(now + process_.skew);
    case Question::Kind::monotonic_symbol:
      return state_.symbols.add_time(now);
    case Question::Kind::random_symbol:
      return state_.symbols.add_time(
          time_.somewhere(now + Millis{question.first}, now + Millis{question.second}));
  }
  broken("every question has an answer");
}

const Thread& Answers::request_slot(std::int64_t slot) const {
  static const Thread none;
  return slot < std::ssize(process_.threads) ? process_.threads[slot] : none;
}

// Unless the scenario has users, every request has one of its own.
std::int64_t Answers::user_in(std::int64_t slot) const {
  if (scenario_.users > 0) return scenario_.user_of(request_slot(slot).deal);
  state_.users_seen = true;
  const int serial = request_slot(slot).alive() ? request_slot(slot).request : process_.requests_begun - 1;
  return std::int64_t{serial} * (kMaxClients + 1) + static_cast<int>(index(client_)) + 1;
}

std::int64_t Answers::read_wall_clock() const {
  const Millis shown = shown_after(time_.between({}, time_.now()), process_.drift);
  return wall_reading(Instant{shown}, process_.skew).time_since_epoch().count();
}

// Texts are compared as texts, so equal times must be spelt alike.
Symbol Answers::spell(Moment moment) {
  state_.access().need_those_that_have(Trait::spells_time, kAllParts);
  for (const SymbolicTime& known : state_.symbols.times) {
    if (known.spelt && time_.in_order(moment, known.moment) && time_.in_order(known.moment, moment))
      return known.symbol;
  }
  return state_.symbols.add_time(moment, true);
}

}  // namespace locklab
