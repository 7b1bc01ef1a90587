// A State as bytes, with its moments listed apart so that a driver can treat time in its own way.
//
// Each part of the state has one layout(self, way), which serves to pack it and to unpack it:
//
//   way(a, b, ...)              numbers, enums, texts, clients, other parts, and vectors and optionals of
//   them way.moment(moment, timing)  also an optional one way.unless_default(part)    for a part that most
//   states have no use of
//
// A field that layout() leaves out is lost to a search. Symbols in texts are renamed, and so are ClientIds.
#pragma once
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/support/ids.hpp"
#include "model/support/timeline.hpp"

namespace locklab {

struct State;

struct StoredMoment {
  Moment moment;
  Timing timing{};
  bool operator==(const StoredMoment&) const = default;
};

struct Packed {
  // The clients come first, and the servers from `servers_at`. Each half recurs in many states.
  std::string bytes;
  std::size_t servers_at = 0;
  std::vector<StoredMoment> moments;
  bool operator==(const Packed&) const = default;
};

// How the packed state may differ from the given one. It behaves alike.
struct Renaming {
  std::span<const ClientId> order;  // the clients in their new order; empty: as they are
  bool tokens = false;              // whether tokens are symbols
};

// Symbols are renamed in the order in which they are met, and symbolic times that nothing names are dropped.
// With no symbols and no renaming, two states pack alike exactly if they are equal.
void pack(const State& state, Packed& packed, const Renaming& renaming = {});

// Reuses the memory of `state`.
void unpack(std::string_view clients, std::string_view servers, std::span<const Moment> moments,
            State& state);

}  // namespace locklab
