// Comparing a real server's replies with the model's, and showing them to people.
#pragma once
#include <string>

#include "model/servers/call.hpp"

namespace locklab::real {

// Errors agree if their first words do, since the rest changes from one version of Redis to the next.
bool agree(const Reply& modelled, const Reply& real);

// On one line, much as redis-cli shows them. Bytes that are not printable are escaped.
std::string reply_text(const Reply& reply);
std::string command_text(const Words& command);

}  // namespace locklab::real
