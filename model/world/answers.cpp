#include "model/world/answers.hpp"

#include <algorithm>

#include "model/support/error.hpp"
#include "model/support/unrepresentable.hpp"

namespace locklab {
namespace {

Symbol new_symbol(State& state) {
  if (state.symbols_made == kMostSymbols)
    throw Unrepresentable{.what = "keeps ever more tokens or clock readings"};
  return state.symbols_made++;
}

}  // namespace

std::int64_t Answers::answer(const Question& question) {
  const auto symbolic_time = [this](std::int64_t symbol) { return moment_of(state_, symbol); };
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
      return product_of(request_slot(question.first), scenario_) + 1;
    case Question::Kind::at_most:
      return time_.in_order(symbolic_time(question.first),
                            symbolic_time(question.second) + Millis{question.third})
                 ? 1
                 : 0;
    case Question::Kind::distance:
      return time_.between(symbolic_time(question.second), symbolic_time(question.first)).count();
    case Question::Kind::time_text:
      return spell(symbolic_time(question.first) + Millis{question.third});
    case Question::Kind::symbol:
      return new_symbol(state_);
    case Question::Kind::wall_symbol:
      if (process_.drift != Drift{})
        throw Unrepresentable{.what = "reads a wall clock that runs fast or slow"};
      return new_symbolic_time(state_, now + process_.skew);
    case Question::Kind::monotonic_symbol:
      return new_symbolic_time(state_, now);
    case Question::Kind::random_symbol:
      return new_symbolic_time(state_,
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
  if (scenario_.users > 0) return user_of(request_slot(slot), scenario_);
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
  for (const SymbolicTime& symbolic_time : state_.symbolic_times) {
    if (symbolic_time.spelt && time_.in_order(moment, symbolic_time.moment) &&
        time_.in_order(symbolic_time.moment, moment))
      return symbolic_time.symbol;
  }
  return new_symbolic_time(state_, moment, true);
}

Symbol new_symbolic_time(State& state, Moment moment, bool spelt) {
  return state.symbolic_times.emplace_back(SymbolicTime{new_symbol(state), moment, spelt}).symbol;
}

Moment moment_of(const State& state, std::int64_t symbol) {
  const auto symbolic_time = std::ranges::find(state.symbolic_times, symbol, &SymbolicTime::symbol);
  ensure(symbolic_time != state.symbolic_times.end(), "a stamp is kept for as long as its atom is known");
  return symbolic_time->moment;
}

OpenSpan open_span(std::string_view text) {
  const SymbolPlace to = find_symbol(text, 0, false);
  return {to.symbol, find_symbol(text, to.end(), false).symbol};
}

Moment later_by(Moment base, OpenSpan span, const State& state, Timeline& time) {
  return time.later_by(base, moment_of(state, span.from), moment_of(state, span.to));
}

}  // namespace locklab
