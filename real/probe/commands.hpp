// The little that a relay must know of Redis's commands.
#pragma once
#include <optional>

#include "model/support/time.hpp"
#include "real/probe/resp.hpp"

namespace locklab::probe {

// It only sets up or tests a connection, or loads a script, so it is no step of a run.
bool is_plumbing(const Words& command);
bool is_subscription(const Words& command);

// Of a command that has blocked: after how long the server will give up, if ever.
std::optional<Millis> blocking_limit(const Words& command);

// Whether a frame from the server answers `command`, and is not a message on a channel.
bool answers(const Frame& frame, const Words& command, bool subscribed);

}  // namespace locklab::probe
