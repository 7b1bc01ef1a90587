// A server's snapshot, from which it can be restarted.
#pragma once
#include <memory>

#include "real/redis/server.hpp"

namespace locklab::real {

// The bytes of the file that SAVE writes.
std::string take_snapshot(Server& server);

// A new process in the place of `server`, which has loaded that file.
std::unique_ptr<Server> start_from_snapshot(const Program& program, const Server& server,
                                            const std::string& snapshot, WallInstant clock);

}  // namespace locklab::real
