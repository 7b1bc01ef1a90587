#include "reports/words/cast.hpp"

#include "reports/words/calls.hpp"
#include "reports/words/messages.hpp"

namespace locklab {

Phrase Cast::tag(ClientId client) { return plain(std::string(1, letter(client))); }

Phrase Cast::tag(ThreadId thread) const {
  if (scenario_.threads == 1 || !serves_requests(thread)) return tag(thread.client);
  return plain(letter(thread.client) + std::to_string(thread.slot + 1));
}

Phrase Cast::name(ClientId client) {
  return client == kSetupClient ? msg::kSetup() : msg::kClient(tag(client));
}

Phrase Cast::name(ThreadId thread) const {
  if (thread.client == kSetupClient) return name(thread.client);
  if (!serves_requests(thread)) return msg::kBackgroundThread(name(thread.client));
  return scenario_.threads == 1 ? name(thread.client) : msg::kThread(tag(thread));
}

Phrase Cast::name(NodeId node) const {
  return scenario_.nodes == 1 ? msg::kRedis() : msg::kNode(index(node) + 1);
}

Phrase Cast::server(const Call& call) const {
  return call.service == Service::shop ? msg::kShop() : name(call.node);
}

Phrase Cast::replica(NodeId node, int replica) const {
  return scenario_.replicas == 1 ? msg::kOnlyReplica(name(node)) : msg::kReplica(replica + 1, name(node));
}

Phrase Cast::key(std::string_view key, std::optional<ClientId> writer) {
  const Phrase spelt = code(word_text(key));
  return writer && is_client(writer) ? msg::kKeyOf(tag(*writer), spelt) : msg::kKey(spelt);
}

}  // namespace locklab
