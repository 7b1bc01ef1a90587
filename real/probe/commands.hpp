// The little that a relay must know of Redis's commands.
#pragma once
#include <optional>

#include "model/support/time.hpp"
#include "real/probe/resp.hpp"

namespace locklab::probe {

// It only sets up or tests a connection, or loads a script, so it is no step of a run.
bool is_plumbing(const Words& command);
// Its answer tells of the server's replicas.
bool shows_replicas(const Words& command);
// It changes the server in a way that would outlast the run.
bool reconfigures(const Words& command);
// Its name, and the script or function that it runs.
std::string kind_of(const Words& command);
bool runs_script(const Words& command);

// Of a command that has blocked: after how long the server will give up, if ever.
std::optional<Millis> blocking_limit(const Words& command);

// The modes of one connection that decide which commands are answered, and which frames are answers.
class Conversation {
 public:
  // Notes a command that is sent, and gives whether the server will answer it.
  bool send(const Words& command);
  // Notes a frame from the server, and gives whether it answers `asked`, and is no message on a channel.
  bool receive(const Frame& frame, const std::optional<Words>& asked);
  [[nodiscard]] bool is_subscribed() const { return channels_ + shard_channels_ > 0; }

 private:
  enum class Replies : std::uint8_t { on, skip, off };

  Replies replies_ = Replies::on;
  bool pushes_ =
      false;  // RESP2 has no mark for a message: while it is subscribed, an array that looks like one is one
  std::int64_t channels_ = 0;  // and patterns
  std::int64_t shard_channels_ = 0;
};

}  // namespace locklab::probe
