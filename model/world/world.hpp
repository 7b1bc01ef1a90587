// The one transition function that every driver uses (docs/world.md).
//
// A World is a small value. It lists the choices that are open, each with the times at which it may be
// taken, and applies one. It keeps no clock: the driver's Timeline says when the choice is taken.
#pragma once
#include <functional>

#include "model/world/client_view.hpp"
#include "model/world/model_context.hpp"
#include "model/world/pack.hpp"
#include "model/world/state.hpp"

namespace locklab {

class EventRecorder;

class World {
 public:
  // The world once setup() has run. It and apply() throw DesignMistake.
  World(ModelContext& context, Timeline& time, EventRecorder* recorder = nullptr);

  // Replaces the contents of `options`.
  void enabled(std::vector<Option>& options) const;

  // Takes an open choice at time.now(), and gives the properties that this very step violates.
  Properties apply(const Choice& choice, Timeline& time, EventRecorder* recorder = nullptr);

  bool operator==(const World& other) const { return context_ == other.context_ && state_ == other.state_; }

  // ---- What a driver may ask ----

  [[nodiscard]] const Scenario& scenario() const { return context_->scenario; }
  [[nodiscard]] Phase phase() const { return state_.phase; }
  [[nodiscard]] observed::Step last_step() const { return last_step_; }

  // The scenario's, and the newcomer once it has come.
  [[nodiscard]] std::size_t clients() const { return state_.processes.size(); }
  [[nodiscard]] ClientView client(ClientId id) const {
    return {id, state_.processes[index(id)], state_.monitors.double_hold};
  }
  // Whether test(ClientView) is true of any.
  [[nodiscard]] bool any_client(const auto& test) const {
    for (std::size_t place = 0; place < clients(); ++place) {
      if (test(client(static_cast<ClientId>(place)))) return true;
    }
    return false;
  }

  [[nodiscard]] bool has_faults_left() const { return state_.faults_left > 0; }
  [[nodiscard]] bool may_strike(Fault fault) const { return state_.may_strike(fault, scenario()); }
  [[nodiscard]] bool may_cut_off(ClientId id) const {
    return state_.may_cut_off(state_.processes[index(id)], scenario());
  }
  // Whether the choice only widens a fault that has struck, and so costs nothing of the budget.
  [[nodiscard]] bool widens_fault(const Choice& choice) const;
  // Whether a call that the thread left running must come before its next.
  [[nodiscard]] bool has_earlier_call(ThreadId id) const { return state_.has_earlier_call(id); }
  // Whether a node may yet die, and take calls and connections with it.
  [[nodiscard]] bool node_may_die() const;
  // Whether a server keeps something for a client, so that the client's end or crash is felt there.
  [[nodiscard]] bool is_entangled() const;

  // For each key of the node, the last moment at which it is alive.
  [[nodiscard]] std::vector<std::optional<Moment>> key_expiries(NodeId node) const;
  // In the order of their ids.
  [[nodiscard]] std::vector<Description> describe_servers() const;
  // Brings a fresh recorder up to date.
  void tell_servers(EventRecorder& recorder) const;
  [[nodiscard]] const SymbolTable& symbols() const { return state_.symbols; }

  // Not a step: it makes a world that never was, in which the key is as in `from`, or absent if that is null.
  // The times of both must be known.
  void copy_key(NodeId server, std::string_view key, const World* from, Moment alive_at);

  // ---- Liveness ----

  // The liveness property that a run from here violates, if it goes on for ever with time passing, takes no
  // step that makes_progress(), and keeps_waiting() again and again.
  [[nodiscard]] std::optional<Property> awaited() const;
  [[nodiscard]] bool makes_progress() const;  // of the last step
  [[nodiscard]] bool keeps_waiting() const;   // of the last step, and the state that it left
  // Nothing has to happen ever again, and somebody waits. `options` are the open ones.
  [[nodiscard]] bool is_deadlocked(std::span<const Option> options) const;
  // Who is kept waiting.
  [[nodiscard]] ThreadId waiter() const;

  [[nodiscard]] bool somebody_wants_lock() const { return state_.somebody_wants_lock(); }
  // The newcomer is not there now, and no earlier one has left a mark.
  [[nodiscard]] bool is_untouched_by_newcomers() const;
  [[nodiscard]] Effort newcomers_effort() const { return state_.monitors.stuck.effort; }

  // ---- Storing it ----

  // A design has read lock.user, so no two clients are alike.
  [[nodiscard]] bool tells_clients_apart() const { return state_.users_seen; }
  // Clears what no later step can notice.
  void canonicalize(Timeline& time);
  // Less, for a driver that shows who wrote what: only expired keys, and what no judged property needs.
  void tidy(Timeline& time);

  // Gives an order of the clients that does not depend on their names, except among some that look the same,
  // and sorts the state's sets by it. Any order is sound; a good one saves states. `hash_of` is of a
  // process's program, and `lateness` says by how much one moment tends to be after another.
  void order_clients(const std::function<std::uint64_t(std::uint32_t program)>& hash_of,
                     const std::function<std::int64_t(Moment, Moment)>& lateness, Moment now,
                     std::vector<ClientId>& order);

  void pack(Packed& packed, const Renaming& renaming = {}) const { locklab::pack(state_, packed, renaming); }
  // Reuses its memory.
  void unpack(std::string_view clients, std::string_view servers, std::span<const Moment> moments) {
    locklab::unpack(clients, servers, moments, state_);
  }
  // With other moments.
  void unpack(const Packed& packed, std::span<const Moment> moments) {
    const std::string_view bytes = packed.bytes;
    unpack(bytes.substr(0, packed.servers_at), bytes.substr(packed.servers_at), moments);
  }

 private:
  // The tests' own checker has its own notion of equal states.
  friend struct StateOf;

  ModelContext* context_;
  State state_;
  observed::Step last_step_;
};

}  // namespace locklab
