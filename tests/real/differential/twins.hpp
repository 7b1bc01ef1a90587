// The model's Redis and a real server, which are sent the same commands at the same times.
#pragma once
#include <optional>
#include <vector>

#include "model/servers/redis/commands/commands.hpp"
#include "model/servers/redis/scripts/scripts.hpp"
#include "real/redis/server.hpp"
#include "tests/real/differential/comparison.hpp"

namespace locklab::real {

// Thrown where the two part ways.
struct Difference {
  std::string what;
};

class Twins {
 public:
  static constexpr std::size_t kConnections = 3;

  Twins(const std::filesystem::path& program, Expiry expiry);

  // Empties both, and sets their clocks to the start.
  void reset();
  void move_to(Instant at);
  // Gives the reply on which they agree. If the model refuses the command as a mistake, or leaves it to the
  // world, neither runs it. One that blocks is timed out.
  std::optional<Reply> send(std::size_t connection, const Words& words);
  // All keys with their types, contents and expiry times, and what subscribers have received. It ends a
  // sequence.
  void compare_contents();

  [[nodiscard]] const Server& server() const { return server_; }
  [[nodiscard]] const Keyspace& keys() const { return keys_; }
  [[nodiscard]] const ServerMemory& memory() const { return memory_; }
  [[nodiscard]] Expiry expiry() const { return expiry_; }
  [[nodiscard]] Instant now() const { return time_.at(); }

 private:
  void time_out(std::size_t connection, Millis limit);
  void compare_key(const Entry& entry);
  void compare_messages();
  [[nodiscard]] bool is_swept(const Entry& entry) const;

  Expiry expiry_;
  Server server_;
  std::vector<Connection> connections_;
  std::vector<std::string> connection_ids_;
  std::vector<Connection> subscribers_;

  Keyspace keys_;
  ServerMemory memory_;
  KnownTimeline time_;
  Scripts scripts_;
};

}  // namespace locklab::real
