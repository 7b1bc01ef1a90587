// The states that a search has reached. They are compared by their bytes: a hash only says where to look.
//
// A state is a tree: three numbers, for its clients, its servers and its zone, of which the first two stand
// for lists of the numbers of shapes. Only one thread may use the store at a time.
#pragma once

#include "sim/check/interner.hpp"
#include "sim/check/packed_rows.hpp"
#include "sim/check/state_vector.hpp"

namespace locklab::checking {

using StateId = std::uint32_t;

class Store {
 public:
  // All of a state but its zone.
  struct Key {
    std::uint32_t clients = kNone;
    std::uint32_t servers = kNone;
  };
  // Any thread can work them out.
  struct Hashes {
    std::uint64_t clients = 0;
    std::uint64_t servers = 0;

    static Hashes of(const StateBytes& state) {
      return {Interner::hash(state.clients), Interner::hash(state.servers)};
    }
  };

  [[nodiscard]] Key find(const StateBytes& state) const;
  Key intern(const StateBytes& state, Hashes hashes) {
    return {clients_.add(state.clients, hashes.clients), servers_.add(state.servers, hashes.servers)};
  }
  // For the calls that will follow; see Interner.
  void prefetch_slots(Hashes hashes) const {
    clients_.prefetch_slot(hashes.clients);
    servers_.prefetch_slot(hashes.servers);
  }
  void prefetch_texts(Hashes hashes) const {
    clients_.prefetch_text(hashes.clients);
    servers_.prefetch_text(hashes.servers);
  }
  void prefetch_slot(Key key) const { latest_.prefetch(hash(key)); }
  void prefetch_zone(Key key) const {
    if (const StateId id = latest_.guess(hash(key)); id != kNone)
      zones_[zone_number(id)].prefetch(kZoneLines);
  }

  // How a new state is matched with the stored ones that differ from it in their zones alone.
  enum class Match : std::uint8_t {
    equal,       // only an equal zone covers it
    replace,     // any zone that includes its own covers it, and it supersedes those that it includes
    hull,        // and all are joined in one zone, which may allow more than they did
    widen_late,  // and a bound of that zone which keeps growing is dropped in the end
    widen,       // or soon
  };

  // From now on, zones are kept apart unless their times age alike, and are widened step by step. So one who
  // was paused is not taken for one who never is.
  void merge_gently() { is_gentle_ = true; }
  // The last state with that key, or kNone.
  [[nodiscard]] StateId latest(Key key) const {
    return latest_.find(hash(key), [&](StateId id) {
      return get(id, kClients) == key.clients && get(id, kServers) == key.servers;
    });
  }

  // A deferred state belongs to the next level of the search. It neither covers nor supersedes a state
  // that is due in this level, since that would make counterexamples longer.
  [[nodiscard]] StateId cover(StateId latest, std::string_view zone, bool deferred, Match match) const;

  // The state itself, or one that has superseded it.
  [[nodiscard]] StateId heir(StateId id) const;

  // Gives an earlier state if that has yet to be expanded, and took the zone in.
  StateId add(Key key, StateId latest, std::string_view zone, StateId parent, bool deferred, Match match);

  enum class Status : std::uint8_t { deferred, due, expanded, superseded };
  [[nodiscard]] Status status(StateId id) const { return static_cast<Status>(get(id, kStatus)); }
  void set_status(StateId id, Status status) { rows_.set(id, kStatus, static_cast<std::uint32_t>(status)); }

  struct Texts {
    Text clients;
    Text servers;
    Text zone;

    [[nodiscard]] StateBytes bytes() const { return {clients.bytes(), servers.bytes(), zone.bytes()}; }
    void prefetch() const {
      clients.prefetch();
      servers.prefetch();
      zone.prefetch(kZoneLines);
    }
  };
  [[nodiscard]] Texts texts(StateId id) const {
    return {clients_[get(id, kClients)], servers_[get(id, kServers)], zones_[zone_number(id)]};
  }
  StateBytes operator[](StateId id) const { return texts(id).bytes(); }
  [[nodiscard]] std::uint32_t zone_number(StateId id) const { return get(id, kZone); }
  [[nodiscard]] std::string_view zone_of(StateId id) const { return zones_[zone_number(id)].bytes(); }
  [[nodiscard]] StateId parent(StateId id) const { return get(id, kParent) - 1; }
  [[nodiscard]] StateId size() const { return static_cast<StateId>(rows_.size()); }
  [[nodiscard]] std::size_t bytes() const;

 private:
  static constexpr std::size_t kZoneLines = 4;  // of the cache, that a usual zone takes

  // A column that holds a state has its id plus one, so that kNone is zero. kNext is the one before it with
  // the same key that is not superseded. kGrowths is how often a zone that is to be widened has grown.
  enum Column : std::uint8_t {
    kClients,
    kServers,
    kZone,
    kStatus,
    kIsLatest,
    kNext,
    kParent,
    kGrowths,
    kColumns
  };

  static std::uint64_t hash(Key key) {
    const std::uint64_t bits = std::bit_cast<std::uint64_t>(key) * 0x9E3779B97F4A7C15U;
    return mix(bits, bits >> 32U);
  }
  [[nodiscard]] std::uint32_t get(StateId id, Column column) const { return rows_.get(id, column); }
  [[nodiscard]] Key key_of(StateId id) const { return {get(id, kClients), get(id, kServers)}; }
  [[nodiscard]] StateId next(StateId id) const { return get(id, kNext) - 1; }
  std::uint32_t intern_zone(std::string_view zone) { return zones_.add(zone, Interner::hash(zone)); }
  std::string_view hull(std::string_view zone, StateId other, bool widened);
  StateId supersede(StateId latest, std::string_view zone, bool deferred);
  [[nodiscard]] bool may_merge(StateId id, std::string_view zone) const {
    return !is_gentle_ || ZoneView(zone_of(id)).ages_like(ZoneView(zone));
  }
  void make_room();

  Interner clients_;
  Interner servers_;
  Interner zones_;
  PackedRows<kColumns> rows_{{0, 0, 1, static_cast<std::uint32_t>(Status::superseded), 1, 0, 0, 0}};
  Index latest_;
  bool is_gentle_ = false;

  // The hull being made.
  Zone hull_;
  std::vector<std::uint8_t> hull_instants_;
  std::vector<Timing> hull_timings_;
  std::vector<char> hull_bytes_;
};

}  // namespace locklab::checking
