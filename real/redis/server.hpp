// One Redis process on a virtual clock. It listens only on a Unix socket in its own folder, saves nothing,
// and removes an expired key only when a command touches it.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "model/servers/redis/versions.hpp"
#include "model/spec/vocabulary.hpp"
#include "real/redis/connection.hpp"
#include "real/redis/program.hpp"
#include "real/system/process.hpp"
#include "real/system/virtual_clock.hpp"

namespace locklab::real {

inline constexpr const char* kSocket = "redis.sock";  // in the server's folder

// How a server is to differ from the usual.
struct Launch {
  std::vector<std::string> options;                           // they override locklab's own
  std::function<void(const std::filesystem::path&)> prepare;  // puts files into its folder
  bool real_time = false;
  std::string settings;            // the name of a configuration file that `prepare` writes
  WallInstant clock = kWallStart;  // whole seconds
};

class Server {
 public:
  // Returns once the server answers, and has shown that it follows the clock.
  explicit Server(Program program, const Launch& launch = {});

  [[nodiscard]] const std::string& version() const { return version_; }
  [[nodiscard]] const std::string& name() const { return name_; }  // Redis or Valkey
  [[nodiscard]] const std::filesystem::path& folder() const { return process_.folder(); }
  // Which one of the command table's servers it is. One too old for the newer commands counts as Redis 7.
  [[nodiscard]] redis::Servers kind() const { return kind_; }
  [[nodiscard]] Millis timeout() const { return program_.timeout; }
  void set_clock(WallInstant reading) { clock_.set(reading); }

  [[nodiscard]] WallInstant clock() const { return clock_.reading(); }

  [[nodiscard]] Descriptor open_socket() const;
  [[nodiscard]] Connection connect() const { return {*this, open_socket()}; }

  // The connection for locklab's own commands, and one such command, which must succeed.
  Connection& control() { return *control_; }
  Reply order(const Words& command);
  std::string info(const std::string& section, const std::string& field);
  // For when the server has closed that connection.
  void reconnect() { control_ = std::make_unique<Connection>(connect()); }

  // Returns once the server has dealt with all that it was sent, and with the time that its clock shows.
  void settle();
  // Polls until `done`, or fails with "did not GOAL within ...".
  void await(std::string_view goal, const std::function<bool()>& done) const;
  [[nodiscard]] WaitScope wait_scope() const {
    return name_ == "Redis" && version_.starts_with("7.0.") ? WaitScope::all : WaitScope::own;
  }

  // Throws an InputError: "the server PATH `deed`", the cure, and the end of its log.
  [[noreturn]] void fail(std::string_view deed) const;

 private:
  [[nodiscard]] std::optional<Descriptor> try_socket() const;
  void await_start();
  void identify();
  void check_clock();

  Program program_;
  VirtualClock clock_;
  Process process_;
  Descriptor folder_;  // gives the socket a short path, however long TMPDIR is
  std::unique_ptr<Connection> control_;
  std::string name_;
  std::string version_;
  redis::Servers kind_;
};

}  // namespace locklab::real
