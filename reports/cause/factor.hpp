// What may be part of why a run went wrong. Each function lists candidates from the events alone.
#pragma once
#include "reports/cause/key_history.hpp"

namespace locklab {

struct Factor {
  enum class Kind : std::uint8_t {
    fault,       // or what a server did by itself
    loss,        // a key went, or came back, or got another value
    stale_read,  // a thread acted on a key that had changed since it looked
    takeover,    // a client overwrote a key that it had seen
    obstacle,    // a key kept a waiter out
    answer,      // a client got in by it, or in spite of it
    link,        // it joins the others to the violation, and is not put to a test
  };

  // How the run would be without it: at one event, a key is as it was just before or after another.
  struct Undoing {
    std::size_t at = 0;
    bool after_at = false;
    NodeId server{};
    std::optional<std::size_t> as_at;  // none: it is absent
    bool as_after = false;
  };

  Kind kind{};
  std::size_t event = 0;  // its place in the chain
  Phrase clause;
  std::string key;
  std::vector<Undoing> undoings;
  int line = 0;              // of the design, if one is to blame
  bool plausible = true;     // enough to be named where nothing can be tested
  bool is_to_blame = false;  // before any but a command that did harm
};

using Factors = std::vector<Factor>;

Factors fault_factors(const Trace& run);
// For a property of safety.
Factors key_factors(const Trace& run, const KeyHistory& history);
// For one of liveness. The run ends with its violation.
Factors obstacle_factors(const Trace& run, const KeyHistory& history);
// For one about the shop.
Factors shop_factors(const Trace& run);

// All that fit the property, in the order of their events.
Factors factors_for(const Trace& run, const KeyHistory& history, Property property);

}  // namespace locklab
