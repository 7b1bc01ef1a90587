// A world's state falls into parts: its head, its monitors, each server and each process. A step looks at few
// of them. So an exhaustive search loads a part only when a rule asks for it, and remembers the step by what
// it has asked for (docs/checking.md). Any other driver has all parts there, and no PartLoader.
#pragma once
#include <bit>
#include <cstdint>

#include "model/servers/services.hpp"
#include "model/spec/scenario.hpp"

namespace locklab {

enum class Part : std::uint8_t { head, monitors, first_server, first_process = first_server + kMostServers };
inline constexpr std::size_t kMostParts = static_cast<std::size_t>(Part::first_process) + kMaxClients + 1;

constexpr std::size_t index(Part part) { return static_cast<std::size_t>(part); }
constexpr Part part_of(NodeId server) { return static_cast<Part>(index(Part::first_server) + index(server)); }
constexpr Part part_of(ClientId client) {
  return static_cast<Part>(index(Part::first_process) + index(client));
}
constexpr bool is_process(Part part) { return part >= Part::first_process; }
constexpr bool is_server(Part part) { return part >= Part::first_server && !is_process(part); }
constexpr NodeId server_in(Part part) { return static_cast<NodeId>(index(part) - index(Part::first_server)); }
constexpr ClientId client_in(Part part) {
  return static_cast<ClientId>(index(part) - index(Part::first_process));
}

// A bit for each.
using PartSet = std::uint64_t;
static_assert(kMostParts <= 64);
constexpr PartSet set_of(Part part) { return PartSet{1} << index(part); }
inline constexpr PartSet kAllParts = ~PartSet{0};
inline constexpr PartSet kProcessParts = ~(set_of(Part::first_process) - 1);
inline constexpr PartSet kServerParts = set_of(Part::first_process) - set_of(Part::first_server);
constexpr PartSet first_processes(std::size_t count) {
  return ((PartSet{1} << count) - 1) << index(Part::first_process);
}
// In their order.
void each_part(PartSet parts, const auto& visit) {
  for (; parts != 0; parts &= parts - 1) visit(static_cast<Part>(std::countr_zero(parts)));
}

// What a rule can learn of a part without loading it.
enum class Trait : std::uint8_t {
  // Of a process: see Process::has.
  running,
  wants_lock,
  racing,
  cut_off,
  visited,
  has_other_threads,
  troubled,  // also of a server

  entangled,    // of a server, or the head
  spells_time,  // it has a symbolic time that is in texts too

  // One for each client, or each serial.
  first_name,
  first_session = first_name + kMaxClients + 2,
  first_serial = first_session + kMaxClients + 2,
};
inline constexpr std::uint32_t kSerialTraits = 64 - static_cast<std::uint32_t>(Trait::first_serial);

constexpr Trait trait_after(Trait first, std::size_t places) {
  return static_cast<Trait>(static_cast<std::size_t>(first) + places);
}
// The part has this client's id in it. All ids that are no client's count as one.
constexpr Trait names(ClientId client) {
  return trait_after(Trait::first_name, std::min<std::size_t>(index(client), kMaxClients + 1));
}
// See ServerModel::has_session.
constexpr Trait session_trait(ClientId client) { return trait_after(Trait::first_session, index(client)); }
// A call of the process has yet to be answered by the server. Only servers have sessions, so the two share
// their bits.
constexpr Trait calls(NodeId server) { return trait_after(Trait::first_session, index(server)); }
// A thread of the process acts for the request of this serial, which must be under kSerialTraits.
constexpr Trait serves(std::uint32_t serial) { return trait_after(Trait::first_serial, serial); }

// A bit for each.
using Traits = std::uint64_t;
constexpr Traits set_of(Trait trait) { return Traits{1} << static_cast<unsigned>(trait); }

class PartLoader {
 public:
  virtual ~PartLoader() = default;

  // These are given only parts that are missing.
  virtual void load(Part part) = 0;
  virtual bool any_has(Trait trait, PartSet parts) = 0;
  virtual PartSet which_have(Trait trait, PartSet parts) = 0;

  PartSet missing = 0;
};

// How the holder of some parts gets at them. It is no part of the holder's value.
struct PartAccess {
  PartLoader* loader = nullptr;

  [[nodiscard]] PartSet missing(PartSet parts) const {
    return loader != nullptr ? loader->missing & parts : 0;
  }
  [[nodiscard]] bool is_loaded(Part part) const { return missing(set_of(part)) == 0; }
  [[gnu::always_inline]] void need(Part part) const {
    if (loader != nullptr && !is_loaded(part)) [[unlikely]]
      loader->load(part);
  }
  void need(PartSet parts) const {
    each_part(missing(parts), [this](Part part) { loader->load(part); });
  }
  [[nodiscard]] PartSet missing_that_have(Trait trait, PartSet parts) const {
    return missing(parts) != 0 ? loader->which_have(trait, missing(parts)) : 0;
  }
  void need_those_that_have(Trait trait, PartSet parts) const { need(missing_that_have(trait, parts)); }
  [[nodiscard]] bool any_missing_has(Trait trait, PartSet parts) const {
    return missing(parts) != 0 && loader->any_has(trait, missing(parts));
  }

  bool operator==(const PartAccess& /*other*/) const { return true; }
};

}  // namespace locklab
