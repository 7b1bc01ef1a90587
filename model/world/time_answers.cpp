#include "model/world/time_answers.hpp"

#include "model/support/error.hpp"
#include "model/support/unrepresentable.hpp"

namespace locklab {

std::int64_t TimeAnswers::answer(const Question& question) {
  SymbolTable& symbols = state_.symbols;
  const auto [kind, first, second, third, fourth] = question;
  const Moment now = time_.now();
  switch (kind) {
    case Question::Kind::guess:
      return time_.guess() ? 1 : 0;
    case Question::Kind::doubt:
      symbols.guesses.doubt({static_cast<Estimate::Kind>(first), static_cast<int>(second)});
      return 0;
    case Question::Kind::count_started:
      symbols.guesses.counts_started |= Guesses::bit_of(static_cast<int>(first));
      return 0;
    case Question::Kind::count_advanced:
      symbols.guesses.counts_advanced |= Guesses::bit_of(static_cast<int>(first));
      return 0;
    case Question::Kind::at_most:
      longest_span_ = std::max(longest_span_, abs(Millis{third}) + Millis{fourth - 1});
      [[fallthrough]];
    case Question::Kind::draw_at_most:
      return time_.in_order_or_apart(symbols.moment_of(first), symbols.moment_of(second) + Millis{third},
                                     Millis{fourth})
                 ? 1
                 : 0;
    case Question::Kind::distance:
      return time_.between(symbols.moment_of(second), symbols.moment_of(first)).count();
    case Question::Kind::longest:
      return time_.longest(symbols.moment_of(second), symbols.moment_of(first)).count();
    case Question::Kind::sum:
      return symbols.add_time(
          time_.later_by(symbols.moment_of(first), symbols.moment_of(third), symbols.moment_of(second)));
    case Question::Kind::time_text:
      longest_span_ = std::max(longest_span_, Millis{-second});
      return spell(symbols.moment_of(first) + Millis{second}, static_cast<int>(third));
    case Question::Kind::shifted: {
      // What is moved back will be compared with times as old as that.
      if (second == third || fourth > 1) longest_span_ = std::max(longest_span_, Millis{-third});
      const Moment base = symbols.moment_of(first);
      return symbols.add_time(
          second == third ? base + Millis{second}
                          : time_.anywhere(base + Millis{second}, base + Millis{third}, Millis{fourth}));
    }
    case Question::Kind::symbol:
      return symbols.add();
    case Question::Kind::monotonic_symbol:
      return symbols.add_time(now);
    case Question::Kind::random_symbol:
      return symbols.add_time(time_.somewhere(now + Millis{first}, now + Millis{second}));
    default:
      broken("any other question is about a process");
  }
}

// Texts are compared as texts, so equal times must be spelt alike.
Symbol TimeAnswers::spell(Moment moment, int style) {
  const auto is_in_seconds = [](int it) { return it >= style_of(SymbolKind::second); };
  state_.access().need_those_that_have(Trait::spells_time, kAllParts);
  for (const SymbolicTime& known : state_.symbols.times) {
    if (known.style == 0 || is_in_seconds(known.style) != is_in_seconds(style)) continue;
    if (!time_.in_order(moment, known.moment) || !time_.in_order(known.moment, moment)) continue;
    if (known.style != style) throw Unrepresentable{.obstacle = Obstacle::digits_of_time};
    return known.symbol;
  }
  return state_.symbols.add_time(moment, style);
}

}  // namespace locklab
