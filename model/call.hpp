// What a client asks of a server, and what it gets back.
#pragma once
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "model/ids.hpp"

namespace locklab {

using Words = std::vector<std::string>;

enum class Service : std::uint8_t { redis, shop };

// The shop's words are the Lua function's name and then its arguments, with an absent fence left out:
// {"stock", "7"}, {"sell", "0", "7"}, {"decrement"}.
struct Call {
  Service service = Service::redis;
  NodeId node{};  // for Redis
  Words words;
  bool operator==(const Call&) const = default;
};

struct Reply {
  enum class Kind : std::uint8_t {
    nil,
    integer,
    text,
    status,
    array,
    error,    // the server refused the command; uncaught, it is a mistake in the design
    failure,  // a fault or a fence stopped the call; uncaught, it only ends the request
  };

  Kind kind = Kind::nil;
  std::int64_t number = 0;
  std::string bytes;
  std::vector<Reply> items;

  static Reply integer(std::int64_t value) { return {.kind = Kind::integer, .number = value}; }
  static Reply text(std::string value) { return {.kind = Kind::text, .bytes = std::move(value)}; }
  static Reply status(std::string value) { return {.kind = Kind::status, .bytes = std::move(value)}; }
  static Reply array(std::vector<Reply> values) { return {.kind = Kind::array, .items = std::move(values)}; }
  static Reply error(std::string cause) { return {.kind = Kind::error, .bytes = std::move(cause)}; }
  static Reply failure(std::string cause) { return {.kind = Kind::failure, .bytes = std::move(cause)}; }

  bool operator==(const Reply&) const = default;
};

}  // namespace locklab
