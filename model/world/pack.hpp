// A State as bytes, with its moments listed apart so that a driver can treat time in its own way.
//
// Each part of the state has one layout(self, way), which serves to pack it and to unpack it:
//
//   way(a, b, ...)              numbers, enums, texts, clients, parts, and vectors and optionals of them
//   way.moment(moment, timing)  also an optional one
//   way.unless_default(part)    for a part that most states have no use of
//
// A field that layout() leaves out is lost to a search. Symbols in texts are renamed, and so are ClientIds.
#pragma once
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/support/symbols.hpp"
#include "model/support/timeline.hpp"
#include "model/world/parts.hpp"

namespace locklab {

class State;

struct StoredMoment {
  Moment moment;
  Timing timing{};
  bool operator==(const StoredMoment&) const = default;
};

struct Packed {
  std::string bytes;
  std::vector<StoredMoment> moments;
  bool operator==(const Packed&) const = default;
};

struct Renaming {
  std::span<const ClientId> order;  // the clients in their new order; empty: as they are
  bool tokens = false;              // whether tokens are symbols
  bool any = true;                  // or else every text stays as it is, even if it looks like a symbol
};

// Symbols are renamed in the order in which they are met, and symbolic times that nothing names are dropped.
// With no symbols, two states pack alike exactly if they are equal.
void pack(const State& state, Packed& packed, const Renaming& renaming);
// Reuses the memory of `state`, which must be of the same scenario.
void unpack(std::string_view bytes, std::span<const Moment> moments, State& state);

// One part has its own numbering of symbols and moments, so that equal parts are equal bytes. It has the
// moment of each symbolic time that it names.
struct PackedPart : Packed {
  std::vector<Symbol> symbols;  // the world's names for its own
  Traits traits = 0;            // whom it names, and whether it spells a time
};

struct StoredPart {
  std::string_view bytes;
  std::span<const Moment> moments;
  std::span<const Symbol> symbols;  // what its own are to be called
  bool renames_tokens = false;
};

void pack(const State& state, Part part, PackedPart& packed, const Renaming& renaming);
// The head must come first, since it says how many processes there are.
void unpack(const StoredPart& stored, Part part, State& state);

}  // namespace locklab
