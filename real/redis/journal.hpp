// A server's append-only file, from which it can be restarted.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>

#include "real/redis/server.hpp"

namespace locklab::real {

// Returns once the server writes such a file, or has stopped doing so.
void keep_journal(Server& server, bool on);

std::uintmax_t journal_size(const Server& server);

// A new process that has loaded the server's file; only its first `size` bytes, if that is given.
std::unique_ptr<Server> start_from_journal(const Program& program, const Server& server,
                                           std::optional<std::uintmax_t> size, WallInstant clock);

}  // namespace locklab::real
