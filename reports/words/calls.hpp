// Calls and replies, short enough to read in a sentence. All of it is printable.
#pragma once
#include <string>
#include <string_view>

#include "model/servers/call.hpp"

namespace locklab {

// A key or a value, in quotes if it is empty or has a space.
std::string word_text(std::string_view word);

// "SET lock A01-uuid NX PX 30000", or any other call as Lua writes it: "db.sell(0)". A long script is given
// as the commands that it names: "EVAL <script: GET, DEL> 1 lock A01-uuid".
std::string call_text(const Call& call);

// A label for a picture: "SET NX PX", "EVAL GET, DEL", "sell(0)".
std::string call_label(const Call& call);

// The label, or just the command if that is too long.
std::string call_name(const Call& call);

// The first key that a Redis command names; empty if it has none.
std::string first_key(const Call& call);

std::string reply_text(const Reply& reply);

// The reply as the design's code gets it, such as "true". Empty for a call that gives nothing.
std::string answer_text(const Call& call, const Reply& reply);

}  // namespace locklab
