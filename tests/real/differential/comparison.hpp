// Sends random sequences of commands to the model's Redis and to a real server, and compares the two.
#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace locklab::real {

// When the server removes a key that has expired. The model is never told.
enum class Expiry : std::uint8_t { on_touch, active };

struct Comparison {
  std::string server;  // its version
  std::int64_t sequences = 0;
  std::int64_t commands = 0;  // that both ran
  std::int64_t errors = 0;    // of those, how many both refused
  std::int64_t unsent = 0;    // the model takes them for mistakes in a design, or leaves them to the world
  std::map<std::string_view, std::int64_t> successes;  // by command
  std::string difference;  // the first, as its shortest sequence; empty if there was none
};

// It goes on until both have run `commands`, or they differ. A server that is newer than Redis 7 gets mainly
// the commands that Redis 7 lacks.
Comparison compare_with_server(const std::filesystem::path& program, std::int64_t commands,
                               std::uint64_t seed, Expiry expiry = Expiry::on_touch);

}  // namespace locklab::real
