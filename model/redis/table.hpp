// The commands that the model has. To add one, write its handler beside those of its kind, declare it in
// handlers.hpp, and give it a row in table.cpp and in docs/redis.md.
#pragma once
#include <span>
#include <string_view>

#include "model/call.hpp"

namespace locklab::redis {

class Database;

// It is given the right number of words, the name first, and may throw a Refusal.
using Handler = Reply(Database& database, const Words& words);

struct Command {
  std::string_view name;
  int arity;  // the number of words with the name; as in Redis, -n means at least n
  Handler* handler;
  std::string_view summary;
  bool in_scripts = true;
};

std::span<const Command> commands();

enum class Caller : std::uint8_t { client, script };

// Throws DesignMistake for a command that is not in the table.
Reply dispatch(Database& database, const Words& words, Caller caller);

}  // namespace locklab::redis
