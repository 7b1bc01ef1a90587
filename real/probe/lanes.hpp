// The threads and named tasks of one client, and which of them are inside the lock.
#pragma once
#include <deque>
#include <optional>

#include "model/trace/trace.hpp"
#include "real/probe/output.hpp"

namespace locklab::probe {

// Commands in a row that changed nothing, from one who was outside and had no key.
struct VainTries {
  int count = 0;
  Instant last{};
};

struct Lane {
  std::uint32_t number = 0;  // from 1, as they are first seen
  pid_t thread = 0;          // of a task: the one that printed its `enter`. 0 if that is not known.
  std::string task;
  int depth = 0;  // of its holds
  bool has_held = false;
  int messages = 0;        // commands and replies
  unsigned releasing = 0;  // a bit for each node on which its release is not over
  VainTries tries;
};

class Lanes {
 public:
  Lane& of_thread(pid_t thread);
  [[nodiscard]] const Lane* find_thread(pid_t thread) const;
  Lane& at(std::uint32_t number) { return lanes_.at(number - 1); }
  [[nodiscard]] const std::deque<Lane>& all() const { return lanes_; }

  // Each gives the lane whose hold begins or ends, or null if the line is a nested one.
  Lane* enter(const Output& line);
  Lane* leave(const Output& line);

  // For a new process under the same name. Keys may still bear the numbers of these.
  [[nodiscard]] Lanes for_successor() const;

  [[nodiscard]] bool is_anybody_inside() const;
  [[nodiscard]] int holders() const;
  // Some nested `enter` may have been another task's.
  [[nodiscard]] bool needs_names() const { return nested_blindly_ || (nested_ && changed_threads_); }

  // Whether a command of `sender` to this node is part of a release.
  [[nodiscard]] bool is_releasing(const Lane& sender, NodeId node) const;
  void end_release(Lane& sender, NodeId node);

 private:
  Lane& add(pid_t thread, std::string task);
  Lane* holder_of(const Output& line);

  std::deque<Lane> lanes_;
  unsigned releasing_ = 0;  // by whichever thread
  bool nested_ = false;
  bool nested_blindly_ = false;
  bool changed_threads_ = false;  // a hold began on one thread, and ended on another
};

// The lane's place in events, until number_lanes().
ThreadId thread_id(ClientId client, std::uint32_t lane);

// Numbers each client's lanes from the first, as they appear in the run, and sets the scenario's threads. A
// lone holder whose commands are sent by other threads shares one lane with them.
void number_lanes(Trace& trace, bool has_several_holders);

}  // namespace locklab::probe
