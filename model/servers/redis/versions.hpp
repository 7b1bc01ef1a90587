// Which real servers have a command. The model has the commands of all of them.
#pragma once
#include <string>

#include "model/servers/call.hpp"

namespace locklab::redis {

struct Servers {
  bool redis7 = false;
  bool redis8 = false;  // from 8.4
  bool valkey = false;  // from 9.0

  friend constexpr Servers operator&(Servers one, Servers other) {
    return {one.redis7 && other.redis7, one.redis8 && other.redis8, one.valkey && other.valkey};
  }
  bool operator==(const Servers&) const = default;
};

inline constexpr Servers kAllServers{true, true, true};

// Those that know this command and its options; none, for a command that the model lacks. A script counts as
// using each command and option whose name it quotes.
Servers servers_for(const Words& words);

// "Redis 8.4+, Valkey 9+"
std::string servers_text(Servers servers);

}  // namespace locklab::redis
