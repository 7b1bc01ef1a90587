// Calls and replies, short enough to read in a sentence. All of it is printable.
#pragma once
#include <string>
#include <string_view>

#include "model/servers/call.hpp"
#include "reports/words/phrase.hpp"

namespace locklab {

// In columns.
inline constexpr int kWordRoom = 40;
inline constexpr int kCallRoom = 140;
inline constexpr int kLabelRoom = 22;
inline constexpr int kDetailRoom = 20;

// A key or a value, in quotes if it is empty or has a space.
std::string word_text(std::string_view word);

// The same, for the second line of a mark.
Phrase short_word(std::string_view word);

// Arguments, as Lua writes them.
std::string lua_string(std::string_view text);
Words limit_argument(std::optional<WaitLimit> limit);

// "SET lock A01-uuid NX PX 30000", or any other call as Lua writes it: "db.sell(0)". A long script is given
// as the commands that it names: "EVAL <script: GET, DEL> 1 lock A01-uuid".
std::string call_text(const Call& call);

// A label for a picture: "SET NX PX", "EVAL GET, DEL", "sell(0)".
std::string call_label(const Call& call);

// The label, or just the command if that is too long.
std::string call_name(const Call& call);

std::string reply_text(const Reply& reply);

// The reply as the design's code gets it, such as "true". Empty for a call that gives nothing.
std::string answer_text(const Call& call, const Reply& reply);

}  // namespace locklab
