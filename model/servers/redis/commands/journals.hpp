// A journal is a list or a set that has only been added to and trimmed, such as a log of who came when. A
// search does not keep its members, which would never repeat. Any other use of it begins the search again
// with them.
#pragma once
#include "model/servers/redis/commands/database.hpp"

namespace locklab::redis {

// The reply, if the command is dealt with as one on a journal. Throws Unrepresentable.
std::optional<Reply> run_on_journal(Database& database, std::string_view command, const Words& words);

// For whatever reads a key by other means than a command.
void require_no_journal(const Entry& entry);

}  // namespace locklab::redis
