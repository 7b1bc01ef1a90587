// What the people and servers of a run are called. A name says only as much as the scenario needs: "Redis"
// where there is one node, and "client A" where a client has one thread.
#pragma once
#include <optional>
#include <span>

#include "model/servers/call.hpp"
#include "model/spec/scenario.hpp"
#include "reports/words/phrase.hpp"

namespace locklab {

class DisplayNames {
 public:
  explicit DisplayNames(const Scenario& scenario) : scenario_(scenario) {}

  [[nodiscard]] bool serves_requests(ThreadId thread) const { return thread.slot < scenario_.threads; }

  // "A", or "A2" for one of several threads.
  [[nodiscard]] static Phrase tag(ClientId client);
  [[nodiscard]] Phrase tag(ThreadId thread) const;

  [[nodiscard]] static Phrase name(ClientId client);
  [[nodiscard]] Phrase name(ThreadId thread) const;
  [[nodiscard]] Phrase name(NodeId node) const;
  [[nodiscard]] Phrase heading(NodeId node) const;  // over a lane or a row
  [[nodiscard]] Phrase replica(NodeId node, int replica) const;

  // What that server keeps a lock in: "key", "lock row" or "znode".
  [[nodiscard]] static Phrase kind_of_key(NodeId server);
  // "A's key `lock`", "A and B's key `lock`", or "the key `lock`" if no client wrote it.
  [[nodiscard]] static Phrase key(NodeId server, std::string_view key, std::span<const ClientId> writers);

 private:
  Scenario scenario_;
};

// Whether the id is that of a client, and not of setup() or of nobody.
constexpr bool is_client(std::optional<ClientId> id) { return id && *id < kSetupClient; }

}  // namespace locklab
