#include "model/world/parts.hpp"

#include "model/world/world.hpp"

namespace locklab {
namespace {

Traits trait_if(bool holds, Trait trait) { return holds ? set_of(trait) : 0; }

Traits traits_of_process(const Process& process) {
  Traits traits = 0;
  for (Trait trait = Trait::running; trait <= Trait::troubled; trait = trait_after(trait, 1))
    traits |= trait_if(process.has(trait), trait);
  for (const Thread& thread : process.threads) traits |= trait_if(thread.calling(), calls(thread.server));
  for (std::uint32_t serial = 0; serial < kSerialTraits; ++serial)
    traits |= trait_if(process.acts_for(serial), serves(serial));
  return traits;
}

Traits traits_of_server(const auto& server) {
  Traits traits =
      trait_if(server.is_troubled(), Trait::troubled) | trait_if(server.is_entangled(), Trait::entangled);
  for (ClientId client{}; index(client) <= kMaxClients; client = static_cast<ClientId>(index(client) + 1))
    traits |= trait_if(server.has_session(client), session_trait(client));
  return traits;
}

}  // namespace

Traits World::traits_of(Part part) const {
  if (is_process(part)) return traits_of_process(state_.process(client_in(part)));
  if (is_server(part))
    return state_.servers.visit(server_in(part), [](const auto& server) { return traits_of_server(server); });
  return trait_if(part == Part::head && state_.has_pending_calls(), Trait::entangled);
}

bool World::follows_clients(Part part) const {
  return !is_server(part) ||
         state_.servers.visit(server_in(part), [](const auto& server) { return server.kPackedWithClients; });
}

}  // namespace locklab
