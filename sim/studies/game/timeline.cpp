#include "sim/studies/game/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/open/number.hpp"
#include "model/world/answers.hpp"

namespace locklab {
namespace {

void spell_times(std::string& text, const SymbolTable& symbols) {
  for (SymbolPlace place = find_symbol(text, 0, false); place; place = find_symbol(text, 0, false)) {
    const auto known_time = std::ranges::find(symbols.times, place.symbol, &SymbolicTime::symbol);
    const Millis ahead = known_time != symbols.times.end() ? known_time->moment.offset : Millis{};
    text.replace(place.offset, place.end() - place.offset,
                 fmt::format("now{}{}", ahead < Millis{0} ? '-' : '+', duration_text(abs(ahead))));
  }
}

void spell_times(Reply& reply, const SymbolTable& symbols) {
  if (reply.is_open()) {
    const Number number = unseal(reply.bytes);
    const auto ahead = [&](std::optional<Number::Term> term) {
      return term ? static_cast<double>(symbols.moment_of(term->symbol).offset.count()) : 0;
    };
    reply = Reply::integer(
        std::llround(number.of_millis(ahead(number.plus) - ahead(number.minus) + number.offset)));
  }
  spell_times(reply.bytes, symbols);
  for (Reply& item : reply.items) spell_times(item, symbols);
}

}  // namespace

void spell_times(std::vector<Event>& events, const SymbolTable& symbols) {
  for (Event& event : events) {
    std::visit(
        [&](auto& what) {
          if constexpr (requires { what.call; }) {
            for (std::string& word : what.call.words) spell_times(word, symbols);
          }
          if constexpr (requires { what.reply; }) spell_times(what.reply, symbols);
          if constexpr (requires { what.value; }) {
            if (what.value) spell_times(*what.value, symbols);
          }
        },
        event.what);
  }
}

}  // namespace locklab
