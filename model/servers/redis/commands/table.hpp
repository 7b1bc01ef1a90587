// The commands that the model has. To add one, write its handler beside those of its kind, declare it in
// handlers.hpp, and give it a row in table.cpp. Tests then ask for its row in docs/redis.md, and for its
// forms in the comparison with real servers.
#pragma once
#include <span>
#include <string_view>

#include "model/servers/call.hpp"
#include "model/servers/redis/versions.hpp"

namespace locklab::redis {

class Database;

// It is given the right number of words, the name first, and may throw a Refusal.
using Handler = Reply(Database& database, const Words& words);

struct Traits {
  bool in_scripts = true;
  bool queued = true;   // inside MULTI
  bool ordered = true;  // a real server gives the reply's items in the model's order
};

struct Command {
  std::string_view name;  // two words for a subcommand
  int arity;              // the number of words with the name; as in Redis, -n means at least n
  Handler* handler;
  std::string_view summary;
  Traits traits{};
  Servers servers = kAllServers;
};

// An option that only some of its command's servers have.
struct NewerOption {
  std::string_view command;
  std::string_view name;
  std::string_view summary;
  Servers servers;
};

std::span<const Command> commands();
std::span<const NewerOption> newer_options();

// The command that `words` begin with, or null.
const Command* find_command(const Words& words);

}  // namespace locklab::redis
