#include "model/support/symbol_table.hpp"

#include <algorithm>

#include "model/support/error.hpp"
#include "model/support/unrepresentable.hpp"

namespace locklab {

OpenSpan open_span(std::string_view text) {
  const SymbolPlace to = find_symbol(text, 0, false);
  return {to.symbol, find_symbol(text, to.end(), false).symbol};
}

Symbol SymbolTable::add() {
  if (made == kMostSymbols) throw Unrepresentable{.obstacle = Obstacle::ever_more_symbols};
  return made++;
}

Symbol SymbolTable::add_time(Moment moment, int style) {
  ++times_added;
  return times.emplace_back(SymbolicTime{add(), moment, style}).symbol;
}

Moment SymbolTable::moment_of(std::int64_t symbol) const {
  const auto known = std::ranges::find(times, symbol, &SymbolicTime::symbol);
  ensure(known != times.end(), "a symbolic time is kept for as long as its symbol is known");
  return known->moment;
}

Moment SymbolTable::later_by(Moment base, OpenSpan span, Timeline& time) const {
  return time.later_by(base, moment_of(span.from), moment_of(span.to));
}

}  // namespace locklab
