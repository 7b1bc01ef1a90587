#include "tests/support/invented/bounds.hpp"

#include <fmt/core.h>

namespace locklab::testing {
namespace {

std::string ms(int count) { return fmt::format("{}ms", count); }

// Every request multiplies the states, so there are mostly two.
void add_requests(Settings& flags, Dice& dice) {
  const std::string shape = dice.any({"pair", "pair", "pair", "pair", "pair", "pair", "pair", "pair", "pair",
                                      "pair", "threads", "threads", "rounds", "rounds", "three", "more"});
  if (flags.contains("threads") || shape == "threads") {
    flags.insert({{"clients", "1"}, {"threads", "2"}});
  } else if (shape == "rounds") {
    flags.insert({{"clients", dice.any({"1", "1", "2"})}, {"rounds", "2"}, {"attempts", "1"}});
  } else if (shape == "three") {
    flags.insert({{"clients", "3"}, {"attempts", "1"}, {"latency", "0ms"}});
  } else if (shape == "more") {
    flags.emplace(dice.any({"nodes", "replicas", "users", "products", "holders"}), "2");
  }
  flags.insert({{"clients", "2"}, {"attempts", dice.any({"1", "1", "2"})}});
}

void add_faults(Settings& flags, int lease, Dice& dice) {
  std::string faults(dice.one_in(6) ? "none" : name(dice.among(kFaults)));
  if (faults != "none" && dice.one_in(10)) {
    faults += dice.any({",crash", ",crash", ",pause", ",exception"});
    flags.emplace("budget", dice.any({"1", "2"}));
  }
  flags["faults"] = faults;
  flags["timeout"] = ms(dice.any({1, 1, 2, lease + 1}));
  // A file on disk may lag by a whole second, which is a thousand times the states.
  flags.emplace("persistence", dice.one_in(8) ? "everysec" : dice.any({"none", "always"}));
  flags["downtime"] = ms(dice.any({0, 0, 2, lease + 1}));
  if (!dice.one_in(25)) flags["jump"] = ms(dice.any({1, 2, lease + 1, -1, -2, -lease}));
  if (faults.ends_with("clock") && dice.one_in(6)) flags["drift"] = "50%";
  if (dice.one_in(4)) flags["fault-length"] = ms(dice.any({1, 1, 2, 3, lease}));
}

}  // namespace

void add_bounds(Invention& invention, Dice& dice) {
  Settings& flags = invention.flags;
  add_requests(flags, dice);
  flags.emplace("latency", dice.one_in(5) ? "1ms" : "0ms");
  // With latency, the messages of a purchase take up most of the longest lease.
  const bool instant = flags["latency"] == "0ms";
  const int lease = instant ? dice.any({3, 3, 4, 5}) : dice.any({4, 6, 6});
  flags["lease"] = ms(lease);
  flags["work"] = ms(instant ? dice.any({0, 1, 1, 2, 2, lease, lease + 1}) : dice.any({0, 0, 1}));
  if (!dice.one_in(25)) flags.emplace("stock", dice.any({"1", "1", "2"}));
  add_faults(flags, lease, dice);
  // No part has a duration of more than the work and 2 ms.
  invention.sensitivity.horizon = std::max(invention.sensitivity.horizon, Millis{lease + 3});
}

}  // namespace locklab::testing
