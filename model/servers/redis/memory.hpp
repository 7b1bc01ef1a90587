// What a Redis server keeps beside its keys. No replica or file has it, so it dies with the server.
#pragma once
#include <string>
#include <vector>

#include "model/servers/call.hpp"

namespace locklab {

// A connection that is inside WATCH or MULTI. Any other has no Session.
struct Session {
  struct Watch {
    std::string key;
    bool existed = false;  // so that its expiry is noticed

    static void layout(auto& self, auto& way) { way(self.key, self.existed); }
    bool operator==(const Watch&) const = default;
  };

  ThreadId owner;
  bool queuing = false;
  bool aborted = false;  // a command was refused as it was queued
  bool dirty = false;    // a watched key has changed
  std::vector<Words> queue;
  std::vector<Watch> watches;

  static void layout(auto& self, auto& way) {
    way(self.owner, self.queuing, self.aborted, self.dirty, self.queue, self.watches);
  }
  bool operator==(const Session&) const = default;
};

struct Subscription {
  ThreadId owner;
  std::string channel;
  Words inbox;  // published, and not yet read

  static void layout(auto& self, auto& way) { way(self.owner, self.channel, self.inbox); }
  bool operator==(const Subscription&) const = default;
};

struct ServerMemory {
  std::vector<Session> sessions;
  std::vector<Subscription> subscriptions;
  Words scripts;  // the texts that EVALSHA can name, sorted

  static void layout(auto& self, auto& way) { way(self.sessions, self.subscriptions, self.scripts); }
  bool operator==(const ServerMemory&) const = default;
};

}  // namespace locklab
