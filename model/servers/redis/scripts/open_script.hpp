// Runs a script on the open values of an exhaustive search.
#pragma once
#include "model/servers/redis/commands/database.hpp"
#include "model/servers/redis/lua51/script.hpp"

namespace locklab::redis {

// Throws Unrepresentable.
Reply run_open_script(Database& database, const std::string& source, lua51::Input input);

}  // namespace locklab::redis
