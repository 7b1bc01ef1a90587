// One running copy of the user's program.
#pragma once
#include <deque>
#include <optional>

#include "model/spec/design.hpp"
#include "real/probe/client_clock.hpp"
#include "real/probe/output.hpp"
#include "real/system/process.hpp"

namespace locklab::probe {

// What a copy of the program is started with.
struct Start {
  ClientId id{};
  Instant at{};
  std::vector<std::uint16_t> ports;  // of the nodes
  std::filesystem::path folder;      // LOCKLAB_DIR
  bool names_tasks = true;
};

class Client {
 public:
  Client(const ClientProgram& program, const Start& start);

  // Adds what it has printed since the last time, and at last its exit. Gives whether it did anything.
  bool hear(std::vector<Output>& outputs);
  [[nodiscard]] std::vector<int> descriptors() const {
    return {output_.source().number(), errors_.source().number()};
  }
  [[nodiscard]] std::vector<std::string> last_lines() const { return {tail_.begin(), tail_.end()}; }

  // Null in real time.
  ClientClock* clock() { return clock_ ? &*clock_ : nullptr; }
  bool is_at_rest() { return clock_->is_at_rest(process_.id()); }
  // On the virtual clock a program stands still as long as nothing wakes it, so these are for real time.
  void stop();
  void go_on();

 private:
  void remember(const std::string& line);

  Terminal output_;
  Terminal errors_;
  std::optional<ClientClock> clock_;
  bool names_tasks_;
  real::Process process_;
  std::deque<std::string> tail_;
  bool exited_ = false;
};

}  // namespace locklab::probe
