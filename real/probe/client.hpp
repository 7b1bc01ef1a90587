// One running copy of the user's program.
#pragma once
#include <deque>
#include <optional>

#include "model/spec/design.hpp"
#include "real/probe/client_clock.hpp"
#include "real/probe/terminal.hpp"
#include "real/system/process.hpp"

namespace locklab::probe {

struct Output {
  enum class Kind : std::uint8_t { enter, leave, other, exit };
  Kind kind{};
  std::string text;  // of an exit: how it went wrong, if it did
};

class Client {
 public:
  // `addresses` is the value of LOCKLAB_REDIS.
  Client(const ClientProgram& program, ClientId id, const std::string& addresses, Instant at);

  // Adds what it has printed since the last time, and at last its exit. Gives whether it did anything.
  bool hear(std::vector<Output>& outputs);
  [[nodiscard]] std::vector<int> descriptors() const {
    return {output_.source().number(), errors_.source().number()};
  }
  // "Its output ends: ...", for an error.
  [[nodiscard]] std::string output_text() const;

  // Null in real time.
  ClientClock* clock() { return clock_ ? &*clock_ : nullptr; }
  bool is_at_rest() { return clock_->is_at_rest(process_.id()); }
  // On the virtual clock a program stands still as long as nothing wakes it, so these are for real time.
  void stop();
  void go_on();

 private:
  void remember(const std::string& line);

  std::optional<ClientClock> clock_;
  Terminal output_;
  Terminal errors_;
  real::Process process_;
  std::deque<std::string> tail_;
  bool exited_ = false;
};

}  // namespace locklab::probe
