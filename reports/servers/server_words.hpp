// How reports speak of one kind of server. The defaults fit a server whose calls are functions of the Lua
// API.
#pragma once
#include "model/servers/server.hpp"
#include "reports/story/incidents.hpp"
#include "sim/run/result.hpp"

namespace locklab {

// The function of the Lua API that made a call.
struct LuaCall {
  std::string table;  // with its dot; empty for a function that another call gave
  std::string name;
  Words arguments;  // as Lua writes them
};

class ServerWords {
 public:
  virtual ~ServerWords() = default;

  // In a sentence.
  [[nodiscard]] virtual Phrase name(NodeId server, const Scenario& scenario) const = 0;
  // Over a lane or a row.
  [[nodiscard]] virtual Phrase heading(NodeId server, const Scenario& scenario) const {
    return name(server, scenario);
  }
  // What it keeps a lock in, as in "A's key".
  [[nodiscard]] virtual Phrase kind_of_key() const = 0;
  // What gave its real replies.
  [[nodiscard]] virtual std::string real_name(const RealStats& /*real*/) const { return {}; }
  // Of a Description. The default is to show none.
  [[nodiscard]] virtual Phrase figures(const Description& /*described*/) const { return {}; }
  // What the world leaves out of it that bears on the design. Nothing, if the design does not use it.
  [[nodiscard]] virtual std::vector<Phrase> left_out(const Design& /*design*/) const { return {}; }

  // ---- Calls; see reports/words/calls.hpp ----

  [[nodiscard]] virtual LuaCall lua_call(const Call& call) const = 0;
  [[nodiscard]] virtual std::string call_text(const Call& call) const;
  [[nodiscard]] virtual std::string call_label(const Call& call) const { return lua_call(call).name; }
  // The default is that an integer stands for true or false, and that a status is nothing.
  [[nodiscard]] virtual std::string answer_text(const Call& call, const Reply& reply) const;
  // The key, row or znode that the call is about.
  [[nodiscard]] virtual std::optional<std::string> key_of(const Call& /*call*/) const { return std::nullopt; }

  // ---- The story ----

  [[nodiscard]] virtual Phrase blocked_clause(const Phrase& who, const Call& call,
                                              const Phrase& server) const;
  // Empty for a call that reads best as Lua.
  [[nodiscard]] virtual Phrase answered_clause(const Phrase& /*who*/, const event::Answered& /*answered*/,
                                               const Phrase& /*server*/) const {
    return {};
  }
  // Why something of `owner` went by no call. Empty if it is just lost.
  [[nodiscard]] virtual Phrase vanishing(const Phrase& /*owner*/) const { return {}; }
  // Of its own faults and timers.
  [[nodiscard]] virtual std::optional<Incident> incident(const Scene& /*scene*/) const {
    return std::nullopt;
  }
};

// Each is in the file of its name.
const ServerWords& redis_words();
const ServerWords& shop_words();
const ServerWords& zookeeper_words();

struct WordedServer {
  NodeId id;  // the first, for Redis
  const ServerWords& (*words)();
};
inline constexpr auto kWordedServers = std::to_array<WordedServer>(
    {{NodeId{}, redis_words}, {kShop, shop_words}, {kZooKeeper, zookeeper_words}});

// Whether the design's source has that word, in any case.
bool has_word(const Design& design, std::string_view word);

const ServerWords& words_of(NodeId server);

}  // namespace locklab
