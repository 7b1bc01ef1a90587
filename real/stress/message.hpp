// What a sale and its client processes say to each other, over sockets that keep each message whole.
//
// All clients write to one socket, so the sale reads their messages in the order in which they were written.
// A client writes `entered` after it has the lock, and `left` before it sends anything to release it. Two
// holds that overlap in the messages therefore overlapped in fact.
#pragma once
#include <cstdint>
#include <optional>
#include <utility>

#include "model/servers/call.hpp"
#include "model/spec/scenario.hpp"
#include "real/system/descriptor.hpp"

namespace locklab::real::stress {

inline constexpr int kMostThreads = 2048;        // of one client
inline constexpr Millis kServerTimeout{10'000};  // for a server

// Requests are numbered from 1.
inline constexpr std::int64_t kSetup = 0;

// Both count from 1.
std::int64_t user_for(std::int64_t request, const Scenario& scenario);
int product_for(std::int64_t request, const Scenario& scenario);

struct Message {
  enum class Kind : std::uint8_t {
    // To a client.
    node,       // the master of node `number` listens at words[0]
    zookeeper,  // it listens at words[0]
    begin,      // `slot` is to serve `request`
    answer,     // to `shop` or `work`: a reply of kind `reply`, with `number` and words[0]

    // From one.
    shop,     // the words of a call
    work,     // how long will it take?
    entered,  // the lock words[0], shared if `number`
    left,     // the lock words[0]
    ended,    // a thread, by an error if words[0] has one; `number`: the request has no other thread
    mistake,  // in the design, at line `number`
    trouble,  // any other error
    needs_zookeeper,
  };
  struct Head {
    Kind kind{};
    int slot = 0;
    std::int64_t request = 0;
    std::int64_t number = 0;
    Reply::Kind reply{};
    int client = 0;
  };

  Head head;
  Words words;

  // The reply must be no array.
  static Message answer(int slot, const Reply& reply);
  [[nodiscard]] Reply reply() const { return {head.reply, head.number, words.at(0)}; }
};

std::pair<Descriptor, Descriptor> message_sockets();

// False if the socket is full and `wait` is not set, or if the peer is gone.
bool send_message(const Descriptor& socket, const Message& message, bool wait);
// It never waits.
std::optional<Message> receive_message(const Descriptor& socket);

}  // namespace locklab::real::stress
