// What a client asks of a server, and what it gets back.
#pragma once
#include <charconv>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "model/servers/services.hpp"
#include "model/support/time.hpp"

namespace locklab {

using Words = std::vector<std::string>;

// Of a word that the runtime has made of a whole number.
inline std::int64_t number_in(std::string_view word) {
  std::int64_t number = 0;
  std::from_chars(word.data(), word.data() + word.size(), number);
  return number;
}

// Only Redis gets the design's own words. The others get a name and arguments (docs/trace-format.md), as in
// {"sell", "0", "7"}. Each server's calls.hpp reads them, and nothing else may count on their places.
struct Call {
  Service service = Service::redis;
  NodeId node{};  // for Redis and its channels
  Words words;

  [[nodiscard]] NodeId server() const { return info_of(service).server.value_or(node); }

  static void layout(auto& self, auto& way) { way(self.service, self.node, self.words); }
  bool operator==(const Call&) const = default;
};

// How long a caller will wait, by its own timer.
struct WaitLimit {
  Millis fixed{};
  std::string_view open_span;  // to add to that, while times are open

  // Of a call whose words from `place` on are its limit, if it has one. It lasts as long as they do.
  static std::optional<WaitLimit> at(const Words& words, std::size_t place) {
    if (words.size() <= place) return std::nullopt;
    return WaitLimit{Millis{number_in(words[place])},
                     words.size() > place + 1 ? std::string_view(words[place + 1]) : ""};
  }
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
  // A list in braces would copy each item.
  template <class... Items>
  static Reply array_of(Items&&... values) {
    Reply list{.kind = Kind::array};
    list.items.reserve(sizeof...(values));
    (list.items.push_back(std::forward<Items>(values)), ...);
    return list;
  }
  static Reply error(std::string cause) { return {.kind = Kind::error, .bytes = std::move(cause)}; }
  static Reply failure(std::string cause) { return {.kind = Kind::failure, .bytes = std::move(cause)}; }
  static Reply texts(const Words& words) {
    Reply list = array({});
    for (const std::string& word : words) list.items.push_back(text(word));
    return list;
  }

  // While times are open, an integer may be too. Its bytes are then its seal (model/open/number.hpp).
  static Reply open(std::string sealed) { return {.kind = Kind::integer, .bytes = std::move(sealed)}; }
  [[nodiscard]] bool is_open() const { return kind == Kind::integer && !bytes.empty(); }

  static void layout(auto& self, auto& way) { way(self.kind, self.number, self.bytes, self.items); }
  bool operator==(const Reply&) const = default;
};

}  // namespace locklab
