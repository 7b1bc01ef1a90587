// The one transition function that every driver uses (docs/world.md).
//
// A World is a small value. It lists the choices that are open, each with the times at which it may be
// taken, and applies one. It keeps no clock: the driver's Timeline says when the choice is taken.
#pragma once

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

  // One to unpack into.
  explicit World(ModelContext& context);

  // Replaces the contents of `options`.
  void enabled(std::vector<Option>& options) const;
  // The same, piece by piece: each stage in turn, and in it each part of each_lister(). It adds to `options`.
  enum class Stage : std::uint8_t { steps, faults };
  void list(Stage stage, Part part, std::vector<Option>& options) const;
  void each_lister(std::size_t clients, const auto& visit) const {
    each_part(first_processes(clients), visit);
    state_.servers.each_id([&](NodeId id) { visit(part_of(id)); });
    visit(Part::head);
  }

  // Takes an open choice at time.now(), and gives the properties that this very step violates.
  Properties apply(const Choice& choice, Timeline& time, EventRecorder* recorder = nullptr);

  bool operator==(const World& other) const { return context_ == other.context_ && state_ == other.state_; }

  // ---- What a driver may ask ----

  [[nodiscard]] const Scenario& scenario() const { return context_->scenario; }
  [[nodiscard]] Phase phase() const { return state_.phase; }
  [[nodiscard]] observed::Step last_step() const { return last_step_; }

  // The scenario's, and the newcomer once it has come.
  [[nodiscard]] std::size_t clients() const { return state_.clients(); }
  [[nodiscard]] ClientView client(ClientId id) const { return {id, state_}; }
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
    return state_.may_cut_off(state_.process(id), scenario());
  }
  // Whether the choice only widens a fault that has struck, and so costs nothing of the budget.
  [[nodiscard]] bool widens_fault(const Choice& choice) const;
  // Whether a call that the thread left running must come before its next.
  [[nodiscard]] bool has_earlier_call(ThreadId id) const { return state_.has_earlier_call(id); }
  // Whether a call is blocked, or on its way with nobody waiting for it.
  [[nodiscard]] bool has_pending_calls() const { return state_.has_pending_calls(); }
  // Whether a node may yet die, and take calls and connections with it.
  [[nodiscard]] bool node_may_die(PartSet among = kServerParts) const;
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
  // Somebody would wait for ever if nothing more happened.
  [[nodiscard]] bool must_move() const;
  // Nothing has to happen ever again, and somebody waits. `options` are the open ones.
  [[nodiscard]] bool is_deadlocked(std::span<const Option> options) const {
    return std::ranges::all_of(options, is_optional) && must_move();
  }
  // Who is kept waiting.
  [[nodiscard]] ThreadId waiter() const;

  [[nodiscard]] bool somebody_wants_lock() const { return state_.any_process(Trait::wants_lock); }
  // The newcomer is not there now, and no earlier one has left a mark.
  [[nodiscard]] bool is_untouched_by_newcomers() const;
  [[nodiscard]] Effort newcomers_effort() const { return state_.monitors().stuck.effort; }

  // ---- Storing it ----

  // A design has read lock.user, so no two clients are alike.
  [[nodiscard]] bool tells_clients_apart() const { return state_.users_seen; }
  // Clears what no later step can notice, in the parts that are loaded.
  void canonicalize(Timeline& time);
  // The same of the monitors alone, which changes nothing that a driver or a design can see.
  void canonicalize_monitors(Timeline& time);
  // In a view, once no process or call has any of the node's tokens.
  void leave_to_outsiders(NodeId node);
  // Less, for a driver that shows who wrote what: only expired keys, and what no judged property needs.
  void tidy(Timeline& time);

  void pack(Packed& packed, const Renaming& renaming = {}) const { locklab::pack(state_, packed, renaming); }
  // With other moments. It reuses its memory.
  void unpack(std::string_view bytes, std::span<const Moment> moments) {
    locklab::unpack(bytes, moments, state_);
  }

  // ---- Storing it part by part (parts.hpp) ----

  // Forgets all symbols. From now on it asks `loader` for the parts that it needs, if that is not null.
  void load_with(PartLoader* loader) {
    state_.load_with(loader);
    state_.symbols.clear();
  }
  Symbol add_symbol() { return state_.symbols.add(); }
  void pack(Part part, PackedPart& packed, const Renaming& renaming) const {
    locklab::pack(state_, part, packed, renaming);
  }
  void unpack(Part part, const StoredPart& stored) { locklab::unpack(stored, part, state_); }
  // Those that do not come of its packing.
  [[nodiscard]] Traits traits_of(Part part) const;
  // Its state follows the clients' so closely that the two are best stored as one.
  [[nodiscard]] bool follows_clients(Part part) const;
  // Requests that have ended may have to be told apart for as long as this is not zero.
  [[nodiscard]] std::size_t requests_on_record() const {
    return state_.in_flight.size() + state_.history.requests.size();
  }

  // For the symmetry reduction. Hashes say in which order to put the clients: any is sound, and one that does
  // not depend on their names saves states.
  [[nodiscard]] std::uint64_t hash_of(ClientId client, std::uint64_t of_program) const;
  void mention_clients(Part part, ClientMentions& mentions) const;
  // Sorts the part's sets.
  void sort_clients(Part part, const ClientOrder& order);

 private:
  // The tests' own checker has its own notion of equal states.
  friend struct StateOf;

  [[nodiscard]] bool has_outsiders() const { return state_.has_outsiders(context_->approximation); }

  ModelContext* context_;
  State state_;
  observed::Step last_step_;
};

}  // namespace locklab
