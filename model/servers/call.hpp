// What a client asks of a server, and what it gets back.
#pragma once
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "model/support/ids.hpp"

namespace locklab {

using Words = std::vector<std::string>;

// `channel` is a subscription's connection to a Redis node.
enum class Service : std::uint8_t { redis, shop, channel, zookeeper };

// Only Redis gets the design's own words. The others get a name and arguments (docs/trace-format.md), as in
// {"sell", "0", "7"}, where an absent fence is left out.
struct Call {
  Service service = Service::redis;
  NodeId node{};  // for Redis and its channels
  Words words;

  [[nodiscard]] NodeId server() const {
    if (service == Service::shop) return kShop;
    return service == Service::zookeeper ? kZooKeeper : node;
  }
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

  // While times are open, an integer may be the time between two symbolic times. Its bytes spell the later
  // one first.
  static Reply span(std::string symbolic_times) {
    return {.kind = Kind::integer, .bytes = std::move(symbolic_times)};
  }
  [[nodiscard]] bool is_span() const { return kind == Kind::integer && !bytes.empty(); }

  bool operator==(const Reply&) const = default;
};

}  // namespace locklab
