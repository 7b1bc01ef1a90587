#include "model/answers.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "model/unrepresentable.hpp"

namespace locklab {
namespace {

Moment moment_of(const State& state, std::int64_t atom) {
  const auto stamp = std::ranges::find(state.stamps, atom, &Stamp::atom);
  ensure(stamp != state.stamps.end(), "a stamp is kept for as long as its atom is known");
  return stamp->moment;
}

}  // namespace

std::int64_t Answers::answer(const Question& question) {
  const auto stamp = [this](std::int64_t atom) { return moment_of(state_, atom); };
  const Moment now = time_.now();
  switch (question.kind) {
    case Question::Kind::token:
      return token_number(client_, ++process_.tokens_made);
    case Question::Kind::wall_clock:
      return wall_reading(Instant{time_.between({}, now)}, process_.skew).time_since_epoch().count();
    case Question::Kind::monotonic_clock:
      if (!process_.monotonic_origin) process_.monotonic_origin = now;
      return time_.between(*process_.monotonic_origin, now).count();
    case Question::Kind::random:
      return time_.draw(question.first, question.second);
    case Question::Kind::user:
      return user_of(static_cast<std::size_t>(question.first));
    case Question::Kind::at_most:
      return time_.in_order(stamp(question.first), stamp(question.second) + Millis{question.third}) ? 1 : 0;
    case Question::Kind::distance:
      return time_.between(stamp(question.second), stamp(question.first)).count();
    case Question::Kind::time_text:
      return spell(stamp(question.first) + Millis{question.third});
    case Question::Kind::atom:
      return new_atom();
    case Question::Kind::wall_stamp:
      return new_stamp(now + process_.skew);
    case Question::Kind::monotonic_stamp:
      return new_stamp(now);
    case Question::Kind::random_stamp:
      return new_stamp(time_.somewhere(now + Millis{question.first}, now + Millis{question.second}));
  }
  broken("every question has an answer");
}

// Every request has a user of its own. A thread spawned just now acts for the latest request.
std::int64_t Answers::user_of(std::size_t slot) const {
  state_.users_seen = true;
  const bool known = slot < process_.threads.size() && process_.threads[slot].alive();
  const int serial = known ? process_.threads[slot].request : process_.requests_begun - 1;
  return std::int64_t{serial} * (kMaxClients + 1) + static_cast<int>(index(client_)) + 1;
}

Atom Answers::new_atom() {
  if (state_.atoms_made == kMostAtoms)
    throw Unrepresentable{.what = "keeps ever more tokens or clock readings"};
  return state_.atoms_made++;
}

Atom Answers::new_stamp(Moment moment, bool spelt) {
  return state_.stamps.emplace_back(Stamp{new_atom(), moment, spelt}).atom;
}

// Texts are compared as texts, so equal times must be spelt alike.
Atom Answers::spell(Moment moment) {
  for (const Stamp& stamp : state_.stamps) {
    if (stamp.spelt && time_.in_order(moment, stamp.moment) && time_.in_order(stamp.moment, moment))
      return stamp.atom;
  }
  return new_stamp(moment, true);
}

Moment later_by(Moment base, OpenSpan span, const State& state, Timeline& time) {
  return time.later_by(base, moment_of(state, span.from), moment_of(state, span.to));
}

}  // namespace locklab
