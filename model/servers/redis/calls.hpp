// The calls of Service::channel. A command needs no reading: its words are Redis's own.
#pragma once
#include "model/servers/call.hpp"

namespace locklab::redis {

// It lasts as long as its words do.
struct ChannelCall {
  enum class Verb : std::uint8_t { subscribe, next, unsubscribe };

  Verb verb{};
  std::string_view channel;
  int subscriber = 0;              // the slot of the thread that subscribed
  std::optional<WaitLimit> limit;  // of `next`, which then gives nil
};

inline ChannelCall channel_call(const Words& words) {
  using enum ChannelCall::Verb;
  const std::string& verb = words.at(0);
  return {verb == "next"        ? next
          : verb == "subscribe" ? subscribe
                                : unsubscribe,
          words.at(1), static_cast<int>(number_in(words.at(2))) - 1, WaitLimit::at(words, 3)};
}

}  // namespace locklab::redis
