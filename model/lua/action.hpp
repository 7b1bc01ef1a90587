// What passes between a client's Lua code and the world.
#pragma once
#include <cstdint>
#include <optional>
#include <string>

#include "model/servers/call.hpp"
#include "model/support/question.hpp"
#include "model/support/symbol_table.hpp"
#include "model/support/time.hpp"

namespace locklab {

// Something that a thread did while its process ran. A thread that is left with none of the first three
// waits for another thread of its process.
struct Action {
  enum class Kind : std::uint8_t {
    call,
    sleep,
    work,
    ready,
    spawn,
    end,
    ask,      // acquire() begins
    grant,    // it gives a true value
    refuse,   // it gives a false one, or raises
    release,  // release() begins, and the request holds nothing more
    enter,    // a hold begins
    leave,
    log,
    breach,
  };

  Kind kind{};
  std::uint16_t slot = 0;
  int line = 0;
  Call call;                     // call
  bool acquiring = false;        // call: it is made from acquire()
  bool releasing = false;        // call: it is made from release()
  bool continues = false;        // call: it follows another of its pipeline
  Millis duration{};             // sleep
  std::optional<OpenSpan> span;  // sleep: it lasts this much longer
  bool has_mutex = false;        // sleep
  bool first_try = false;        // refuse: this was the request's first acquire()
  bool lacks_another = false;    // grant: the request was last refused some other lock
  std::uint16_t parent = 0;      // spawn
  bool shared = false;           // enter
  Words shown;       // enter: see Hold; call: the rest of its pipeline, each command after its length
  std::string text;  // enter, leave: the key; end: the error; log, breach: the message
};

// The runtime raises this failure at any wait.
inline Reply cancellation() { return Reply::failure("the request was cancelled"); }

// A thread that starts is resumed with one of these, or with a picture of the world for the invariant. Any
// other is resumed with its reply, or with nil.
inline Reply start_request() { return Reply::status("request"); }
inline Reply start_setup() { return Reply::status("setup"); }

}  // namespace locklab
