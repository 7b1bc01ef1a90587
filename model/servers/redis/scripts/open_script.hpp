// Runs a script on the stand-ins of an exhaustive search.
#pragma once
#include "model/servers/redis/commands/database.hpp"
#include "model/servers/redis/lua51/script.hpp"

namespace locklab::redis {

// Throws Unrepresentable if the script might compute with an open time.
Reply run_open_script(Database& database, const std::string& source, const lua51::Input& input);

}  // namespace locklab::redis
