// The interface of a modelled server (docs/architecture.md).
//
// A server is a plain value, so that a world can be copied and compared, and none of this is virtual. It
// derives from ServerModel, and hides the members whose default does not fit it. It must also have:
//
//   static constexpr NodeId kId;                               // unless it is a Redis node
//   Served serve(const Call&, const Sender&, CallContext&);
//   Description describe(NodeId) const;
//   static void layout(auto& self, auto& way);                 // see model/world/pack.hpp
//   bool operator==(const Server&) const = default;
//
// A step of a server changes that server alone. All else goes out through its result and its ServerContext.
#pragma once
#include <map>
#include "model/properties/observations.hpp"
#include "model/servers/call.hpp"
#include "model/spec/scenario.hpp"
#include "model/support/approximation.hpp"
#include "model/support/canonicalizer.hpp"
#include "model/support/symbol_table.hpp"
#include "model/trace/event.hpp"
#include "model/world/choice.hpp"

namespace locklab {

class Answerer;
class Scripts;
struct TextGuards;

// Whose call a server is running.
struct Sender {
  ThreadId thread;
  ThreadId connection;     // the thread's own, unless the thread has given up on the call
  RequestId request;       // to be stored with what the call writes
  std::uint16_t deal = 0;  // gives the user and the product
  bool acquiring = false;
  bool releasing = false;
  bool continues = false;   // it must go on the connection of the thread's last call, as in a pipeline
  bool silent = false;      // the server hears nothing else of the client
  bool tested = false;      // a test of liveness wants to know whether it waits for a key to expire
  bool again = false;       // the call has blocked, and is answered only if it now can be
  bool time_is_up = false;  // the call has blocked, and must now be answered
};

// What came of a call.
struct Served {
  std::optional<Reply> reply;   // none: it blocks, and is served again after each step
  std::optional<Moment> until;  // when its time is up
  bool awaits_call = true;      // some other call may end its wait sooner
  bool wrote = false;           // it stored something that may be a lock
  bool met_lock = false;        // it saw something that may be a lock
  bool outwaited = false;       // see Sender::tested
  Millis late_by{};             // its reply may take this much longer than a message does
  std::optional<NodeId> by;     // the server that events name, if that is not the one that was called
  bool freed_others = false;    // though it still blocks, some other blocked call may now be answered
};

// The call as events tell it.
inline Call as_served(Call call, const Served& served) {
  call.node = served.by.value_or(call.node);
  return call;
}

// What came of a server's own choice.
struct Struck {
  bool new_fault = false;          // it counts against the budget
  bool died = false;               // it has lost its connections, and the calls that were on their way
  bool broke_connections = false;  // only some of them
  Millis clock_gained{};
  std::optional<ClientId> disconnected;  // see fails_with_connection()
};

// All that a server may use besides itself.
struct ServerContext {
  const Scenario& scenario;
  Timeline& time;
  EventSink* events = nullptr;
  NodeId id{};                            // of the server that is being asked
  std::vector<Observation> observations;  // for the monitors

  // Builds the event only if somebody listens.
  template <class What, class... Fields>
  void tell(const Fields&... fields) const {
    if (events != nullptr) events->tell(What{fields...});
  }
};

// And what it may use to serve a call.
struct CallContext : ServerContext {
  const Approximation& approximation;
  SymbolTable& symbols;
  Scripts& scripts;
  Answerer& open_times;
  const TextGuards& guards;
  std::set<StrangersWrite>& writes_seen;  // where there are strangers
  OutsidersKeys& keys_seen;               // where there are outsiders
  int line = 0;                           // of the call
  bool several_locks = false;             // a request may take more than one
  bool notes_touchers = false;            // an invariant wants to know who last changed each key
  bool tests_liveness = false;
  bool has_outsiders = false;

  // For a call that has nothing to give yet, and gives `if_late` once its caller's limit is reached.
  [[nodiscard]] Served block(const Sender& sender, std::optional<WaitLimit> limit, Reply if_late) const {
    if (!limit) return {};
    if (sender.time_is_up || (limit->fixed == Millis{0} && limit->open_span.empty()))
      return {std::move(if_late)};
    const Moment until = time.now() + limit->fixed;
    return {.until = limit->open_span.empty() ? until
                                              : symbols.later_by(until, open_span(limit->open_span), time)};
  }
};

// What decides which of a server's faults are open.
struct FaultScope {
  const Scenario& scenario;
  Faults may_begin;             // none, once the budget is spent
  bool unvisited = false;       // a clock may go wrong, and no request has arrived
  bool counts_replicas = true;  // the design may send WAIT
};

// A server at one moment, for people.
struct Description {
  struct Lock {
    std::string name;
    ClientId owner{};
    std::optional<Moment> expires;
    bool on_old_master = false;
  };

  NodeId server{};
  std::vector<Lock> locks;                   // all that may be one
  std::vector<std::int64_t> figures;         // its words say what they count
  std::map<int, std::vector<Lock>> lagging;  // the same, of each replica that has fallen behind
  std::vector<std::string> lines;            // everything, in English, for a graph of states
};

// Makes the item of that name in `items` what it is in `from`, or absent. Gives the copy, which comes last.
template <class Item>
Item* copy_named(std::vector<Item>& items, const std::vector<Item>& from, std::string Item::* name,
                 std::string_view wanted) {
  std::erase_if(items, [&](const Item& item) { return item.*name == wanted; });
  const auto found = std::ranges::find(from, wanted, name);
  return found == from.end() ? nullptr : &items.emplace_back(*found);
}

struct ServerModel {
  void begin(const Scenario& /*scenario*/) {}

  // ---- Calls ----

  // Why the call fails before it reaches the server, if it does.
  std::optional<std::string_view> turn_away(const Call& /*call*/, const Sender& /*sender*/,
                                            CallContext& /*context*/) {
    return std::nullopt;
  }
  // The time that the call may block for, if that is bounded.
  static std::optional<Millis> blocking_limit(const Call& /*call*/) { return std::nullopt; }

  // ---- What becomes of its clients. A server that does not name the client in its layout() must have
  // nothing to do
  // in on_thread_end(), on_silence(), on_exit() and on_release(), since a search does not tell it. ----

  // It is asked of each live thread after a Struck that says so. Gives whether that thread's connection is
  // lost.
  bool break_connection(ThreadId /*thread*/) { return true; }
  // The call has timed out or failed, and its thread knows.
  void on_call_lost(ThreadId /*thread*/, const Call& /*call*/) {}
  // The thread has given up on the call, and has closed its connection.
  void on_time_out(ThreadId /*thread*/, const Call& /*call*/, ServerContext& /*context*/) {}
  // The thread has given up on a call that is still on its way, and whose connection has this name from now
  // on.
  void on_call_abandoned(ThreadId /*thread*/, ThreadId /*connection*/) {}
  // A choice of the server's has cost the thread's client its connection. Gives why the call fails, if it
  // does. It is blocked, or has run and is `answered`.
  std::optional<std::string_view> fails_with_connection(ThreadId /*thread*/, const Call& /*call*/,
                                                        bool /*answered*/, ServerContext& /*context*/) {
    return std::nullopt;
  }
  // By its own end, or by a crash.
  void on_thread_end(ThreadId /*thread*/, ServerContext& /*context*/) {}
  // A pause or a partition may have begun or ended. A crash is a silence, and then an exit.
  void on_silence(ClientId /*client*/, bool /*silent*/, ServerContext& /*context*/) {}
  void on_exit(ClientId /*client*/, bool /*crashed*/, ServerContext& /*context*/) {}
  // The request begins to release, so mark what it wrote as `released`. Gives whether there was anything.
  bool on_release(RequestId /*request*/) { return false; }

  // ---- Its own choices. Each names the server in its `node`, or is taken by whichever server knows its
  // move. ----

  // Those that stay open once faults are over.
  void list_timers(NodeId /*id*/, std::vector<Option>& /*options*/) const {}
  void list_faults(NodeId /*id*/, const FaultScope& /*scope*/, std::vector<Option>& /*options*/) const {}
  // None if the choice is some other server's.
  std::optional<Struck> take(const Choice& /*choice*/, ServerContext& /*context*/) { return std::nullopt; }
  // One of its faults has begun and not ended.
  [[nodiscard]] bool is_troubled() const { return false; }

  // ---- For the search. A wrong answer to these two can hide a violation. ----

  // A thread's end or a client's exit would now change it.
  [[nodiscard]] bool is_entangled() const { return false; }
  // The client's crash, pause or partition matters to it even between requests.
  [[nodiscard]] bool has_session(ClientId /*client*/) const { return false; }

  // ---- For the search. These only save states. ----

  // It has something live that the request wrote, or that its thread has begun.
  [[nodiscard]] bool keeps_for(ThreadId /*thread*/, RequestId /*request*/, Timeline& /*time*/) const {
    return false;
  }
  void canonicalize(const Canonicalizer& /*canonicalizer*/) {}
  void mention_clients(ClientMentions& /*mentions*/) const {}
  void sort_clients(const ClientOrder& /*order*/) {}
  // Its state follows the clients' so closely that the two are best stored as one.
  static constexpr bool kPackedWithClients = false;

  // ---- For a recorded run ----

  // Tells an event of Role::change for each thing that differs from `before`.
  void tell_changes(const auto& /*before*/, EventSink& /*events*/) const {}

  // For a run that never was: the key becomes what it is in `from`, and does not expire before `alive_at`.
  void copy_key(NodeId /*id*/, std::string_view /*key*/, const auto& /*from*/, Moment /*alive_at*/) {}

  bool operator==(const ServerModel&) const = default;
};

}  // namespace locklab
