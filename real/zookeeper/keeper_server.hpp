// One ZooKeeper process on a loopback port. Any number of runs may use it at once, each under a znode of its
// own.
#pragma once
#include <atomic>
#include <string>

#include "real/system/port.hpp"
#include "real/system/process.hpp"

namespace locklab::real {

class KeeperServer {
 public:
  // Returns once it listens. Throws an InputError that says what to install.
  explicit KeeperServer(Millis patience);

  [[nodiscard]] std::string address() const;
  [[nodiscard]] const std::string& version() const { return version_; }
  std::string unused_root() { return "/run-" + std::to_string(++roots_); }

  // Polls until `done`, or fails with "did not GOAL".
  void await(std::string_view goal, const std::function<bool()>& done) const;
  [[noreturn]] void fail(std::string_view deed) const;

 private:
  Millis patience_;
  ReservedPort port_;
  Process process_;
  std::string version_;
  std::atomic<std::uint64_t> roots_ = 0;
};

}  // namespace locklab::real
