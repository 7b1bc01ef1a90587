// What a key holds, for those who look at it from outside: reports, invariants and real servers.
#pragma once
#include <string>
#include <string_view>

#include "model/servers/call.hpp"
#include "model/servers/redis/keyspace.hpp"

namespace locklab {

// As TYPE gives it.
std::string_view type_name(KeyType type);
// A type that the model lacks, such as a stream, counts as a string.
KeyType type_named(std::string_view name);

// A collection's elements, each followed by its value or score if it has one.
Words items_of(const Entry& entry);

// A string as it is, and a collection as in {a: 1, b: 2} or [a, b].
std::string contents_text(const Entry& entry);

}  // namespace locklab
