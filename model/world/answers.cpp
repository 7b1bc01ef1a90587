#include "model/world/answers.hpp"

#include <algorithm>

namespace locklab {

std::int64_t Answers::answer(const Question& question) {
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
    case Question::Kind::drift:
      return static_cast<int>(process_.drift);
    case Question::Kind::wall_symbol: {
      // The longer a clock has drifted, the further it is from the truth.
      const Moment right = now + process_.skew;
      if (process_.drift == Drift{}) return state_.symbols.add_time(right);
      const bool is_fast = process_.drift > Drift{};
      return state_.symbols.add_time(
          time_.anywhere(is_fast ? right : right - kNoBound, is_fast ? right + kNoBound : right, Millis{1}));
    }
    case Question::Kind::true_wall_symbol:
      return state_.symbols.add_time(now + real_time_for(process_.skew, process_.drift));
    default:
      return open_times_.answer(question);
  }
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

}  // namespace locklab
