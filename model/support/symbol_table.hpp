// The symbols of one world, and the moments for which those of time stand.
#pragma once
#include <vector>

#include "model/support/estimates.hpp"
#include "model/support/symbols.hpp"
#include "model/support/timeline.hpp"

namespace locklab {

// A reading of a clock, which a design knows by a symbol while a search keeps times open.
struct SymbolicTime {
  Symbol symbol = 0;
  Moment moment;
  int style = 0;  // if it is spelt in texts, so that no other of that style has the same time
  bool operator==(const SymbolicTime&) const = default;
};

// The time from one symbolic time to another.
struct OpenSpan {
  Symbol to = 0;
  Symbol from = 0;
};

// Of the texts of its two symbols.
OpenSpan open_span(std::string_view text);

struct SymbolTable {
  Symbol made = 0;
  std::vector<SymbolicTime> times;
  // Since the world was unpacked.
  int times_added = 0;
  Guesses guesses;

  void clear() {
    made = 0;
    times.clear();
    times_added = 0;
    guesses = {};
  }

  // These three throw Unrepresentable once the symbols are used up.
  Symbol add();
  Symbol add_time(Moment moment, int style = 0);
  // The one at that place in the list, which is first filled up with new ones.
  Symbol add_up_to(std::vector<Symbol>& list, Symbol place) {
    while (list.size() <= place) list.push_back(add());
    return list[place];
  }

  [[nodiscard]] Moment moment_of(std::int64_t symbol) const;
  Moment later_by(Moment base, OpenSpan span, Timeline& time) const;
  bool operator==(const SymbolTable&) const = default;
};

}  // namespace locklab
