#include "reports/words/display_names.hpp"

#include "reports/servers/server_words.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/messages.hpp"

namespace locklab {

Phrase DisplayNames::tag(ClientId client) { return plain(std::string(1, letter(client))); }

Phrase DisplayNames::tag(ThreadId thread) const {
  if (scenario_.threads == 1 || !serves_requests(thread)) return tag(thread.client);
  return plain(letter(thread.client) + std::to_string(thread.slot + 1));
}

Phrase DisplayNames::name(ClientId client) {
  return client == kSetupClient ? msg::kSetup() : msg::kClient(tag(client));
}

Phrase DisplayNames::name(ThreadId thread) const {
  if (thread.client == kSetupClient) return name(thread.client);
  if (!serves_requests(thread)) return msg::kBackgroundThread(name(thread.client));
  return scenario_.threads == 1 ? name(thread.client) : msg::kThread(tag(thread));
}

Phrase DisplayNames::name(NodeId node) const { return words_of(node).name(node, scenario_); }

Phrase DisplayNames::heading(NodeId node) const { return words_of(node).heading(node, scenario_); }

Phrase DisplayNames::replica(NodeId node, int replica) const {
  return scenario_.replicas == 1 ? msg::kOnlyReplica(name(node)) : msg::kReplica(replica + 1, name(node));
}

Phrase DisplayNames::kind_of_key(NodeId server) { return words_of(server).kind_of_key(); }

Phrase DisplayNames::key(NodeId server, std::string_view key, std::span<const ClientId> writers) {
  const Phrase spelt = code(word_text(key));
  if (writers.empty()) return msg::kKey(kind_of_key(server), spelt);
  std::vector<Phrase> tags;
  for (const ClientId writer : writers) tags.push_back(tag(writer));
  return msg::kKeyOf(join(tags, msg::kListComma, msg::kListAnd), kind_of_key(server), spelt);
}

}  // namespace locklab
