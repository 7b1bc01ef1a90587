// Any bytes as redis-cli reads and prints them, and as bash reads those. All of it is printable ASCII.
#pragma once
#include <string>
#include <string_view>

#include "model/servers/call.hpp"

namespace locklab {

std::string cli_word(std::string_view bytes);
std::string cli_line(const Words& command);

// What redis-cli --csv prints. An error is cut after its first word.
std::string cli_reply(const Reply& reply);

// One argument. Unlike shell_quoted, it picks quotes that shellcheck takes for intended.
std::string bash_word(std::string_view ascii);

}  // namespace locklab
