// One ZooKeeper process on a loopback port. Any number of runs may use it at once, each under a znode of its
// own.
#pragma once
#include <atomic>
#include <string>

#include "real/system/port.hpp"
#include "real/system/process.hpp"

namespace locklab::real {

// What a client needs of its server, which another process may own.
class ZooKeeperEndpoint {
 public:
  virtual ~ZooKeeperEndpoint() = default;

  [[nodiscard]] virtual std::string address() const = 0;
  // Polls until `done`, or fails with "did not GOAL".
  virtual void await(std::string_view goal, const std::function<bool()>& done) const = 0;
  [[noreturn]] void fail(std::string_view deed) const;

 private:
  // What follows the deed in an error.
  [[nodiscard]] virtual std::string circumstances() const { return {}; }
};

class ZooKeeperServer final : public ZooKeeperEndpoint {
 public:
  // A client that asks for a session outside these gets the nearer one, without a word.
  static constexpr Millis kShortestSession{1'000};
  static constexpr Millis kLongestSession{60'000};

  // Returns once it listens. Throws an InputError that says what to install.
  explicit ZooKeeperServer(Millis timeout);

  [[nodiscard]] std::string address() const override;
  [[nodiscard]] const std::string& version() const { return version_; }
  [[nodiscard]] std::optional<Descriptor> connect() const { return port_.connect(); }
  std::string unused_root() { return "/run-" + std::to_string(++roots_); }

  void await(std::string_view goal, const std::function<bool()>& done) const override;

 private:
  [[nodiscard]] std::string circumstances() const override;

  Millis timeout_;
  ReservedPort port_;
  Process process_;
  std::string version_;
  std::atomic<std::uint64_t> roots_ = 0;
};

}  // namespace locklab::real
