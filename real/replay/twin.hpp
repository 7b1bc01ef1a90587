// The real twin of a modelled server: it does what a run's events tell, and is compared with the model.
//
// It must never help its server to agree. Its members throw an InputError if the server fails.
#pragma once
#include "model/spec/scenario.hpp"
#include "model/trace/event.hpp"
#include "real/replay/mismatch.hpp"

namespace locklab::real {

// The name of the connection whose thread has given up on it.
inline ThreadId abandoned_connection(int message) {
  return {kNobody.client, static_cast<std::uint8_t>(message)};
}

class Twin {
 public:
  virtual ~Twin() = default;

  [[nodiscard]] virtual bool stands_for(NodeId server) const = 0;
  // In the report of a mismatch.
  [[nodiscard]] virtual std::string name(NodeId server) const = 0;

  // A run may be broken off, and the next then begins with no end() between.
  virtual void begin(const Scenario& scenario) = 0;
  virtual void move_to(Instant /*at*/) {}
  // It gets every event. Each that changes what its server stores says what the model now has.
  virtual void see(const Event& event) = 0;
  // The model says that the next call on this connection blocks.
  virtual void expect_wait(ThreadId /*connection*/) {}
  // No reply: the server holds it back. `again`: it has done so before.
  virtual std::optional<Reply> call(ThreadId connection, const Call& call, bool again) = 0;
  // What the server holds and the model does not, if anything has happened since the last time. It names no
  // step.
  virtual std::optional<Disagreement> compare() = 0;
  virtual void end() = 0;

  // What the client gives itself, if the call has a limit that the client keeps.
  [[nodiscard]] virtual std::optional<Reply> reply_when_late(const Call& /*call*/) const {
    return std::nullopt;
  }
  // Whether the server is free to give this other reply, as in the wording of an error.
  [[nodiscard]] virtual bool is_as_good(const event::Answered& modelled, const Reply& real) const {
    return modelled.reply.kind == real.kind &&
           (real.kind == Reply::Kind::error || real.kind == Reply::Kind::failure);
  }
  // Throws an InputError if this version of the server lacks the call, so that its reply is no mismatch.
  virtual void require_support(const Call& /*call*/) {}
};

}  // namespace locklab::real
