// A MariaDB process that listens on a Unix socket in a private folder, and connections to it.
//
// The client library is loaded when it is first needed, so that locklab builds and runs without it. Members
// throw an InputError if the server fails, or is silent for its time-out.
#pragma once
#include <memory>
#include <string>
#include <vector>

#include "real/system/process.hpp"

namespace locklab::real {

class MariaDbServer {
 public:
  // Returns once it listens. The error says what to install.
  explicit MariaDbServer(Millis timeout);

  [[nodiscard]] std::string socket() const { return folder_.path() + "/socket"; }
  [[nodiscard]] Millis timeout() const { return timeout_; }
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  Millis timeout_;
  Process process_;
  Descriptor folder_;  // gives the socket a name that is short enough
};

class MariaDbConnection {
 public:
  using Rows = std::vector<std::vector<std::string>>;  // NULL is empty
  struct Outcome {
    unsigned error = 0;
    std::string message;
    std::int64_t matched = 0;  // rows
    Rows rows;
  };

  explicit MariaDbConnection(const MariaDbServer& server, const char* database = nullptr);

  void send(std::string_view sql);
  [[nodiscard]] bool has_outcome(Millis within = {}) const;
  Outcome receive();
  // For a statement that neither waits nor fails.
  Rows run(std::string_view sql);

  [[nodiscard]] std::int64_t id() const;

 private:
  const MariaDbServer& server_;
  std::unique_ptr<void, void (*)(void*)> handle_;
};

}  // namespace locklab::real
