// What every kind of event says of itself.
//
// An event is a struct with a `kKind`, and a write() that gives its fields in a trace (docs/trace-format.md).
// A `line` is a line of the design, or 0 where locklab's own request() or purchase() acted.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "model/spec/vocabulary.hpp"
#include "model/support/ids.hpp"
#include "model/support/time.hpp"

namespace locklab::event {

enum class Role : std::uint8_t {
  note,
  step,    // a reader counts it: a command, a shop call, a fault or an expiry
  change,  // of what a server stores; it follows the event that caused it
};

struct Kind {
  std::string_view name;
  Role role = Role::note;
  std::optional<Fault> fault;  // of which it is a stroke
};

// Whether the list, such as OfRedis, has this event.
template <class List, class What>
inline constexpr bool is_of = false;
template <class... Listed, class What>
inline constexpr bool is_of<std::tuple<Listed...>, What> = (std::is_same_v<Listed, What> || ...);

// A change of a named thing that may be a lock, on a server that is no Redis node. An event that has a
// stored() which gives one appears in stories and timelines as a key does.
struct Stored {
  NodeId server{};
  std::string key;
  std::optional<std::string> value;  // none: it is gone
  std::optional<ClientId> writer;    // none: nobody's, unless the last call gave this key as its reply
  bool owned_for_life = false;       // whoever changes it
};

}  // namespace locklab::event
