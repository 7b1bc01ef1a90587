// What passes between a client's Lua code and the world.
#pragma once
#include <cstdint>
#include <string>

#include "model/call.hpp"
#include "model/time.hpp"

namespace locklab {

// Something that a thread did while its process ran. A thread that is left with none of the first three
// waits for another thread of its process.
struct Action {
  enum class Kind : std::uint8_t { call, sleep, work, ready, spawn, end, enter, refuse, leave, log };

  Kind kind{};
  std::uint8_t slot = 0;
  int line = 0;
  Call call;                // call
  bool acquiring = false;   // call: it is made from acquire()
  bool releasing = false;   // call: it is made from release()
  Millis duration{};        // sleep
  bool has_mutex = false;   // sleep
  bool first_try = false;   // refuse: this was the request's first acquire()
  std::uint8_t parent = 0;  // spawn
  std::string text;         // enter, leave: the key; end: the error; log
};

// Something that a running thread needs to know at once. Every answer is a number.
struct Question {
  enum class Kind : std::uint8_t { token, wall_clock, monotonic_clock, random, user };

  Kind kind{};
  std::int64_t first = 0;   // random: the lowest value; user: the slot of the thread
  std::int64_t second = 0;  // random: the highest value
};

class Answerer {
 public:
  virtual ~Answerer() = default;
  virtual std::int64_t answer(const Question& question) = 0;
};

// A thread that starts is resumed with one of these. Any other is resumed with its reply, or with nil.
inline Reply start_request() { return Reply::status("request"); }
inline Reply start_setup() { return Reply::status("setup"); }

}  // namespace locklab
