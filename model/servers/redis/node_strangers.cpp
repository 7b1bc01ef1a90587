// Strangers are the clients that a proof for any number of them leaves out (docs/checking.md). They have no
// state and no clock. One may do to a node whatever some client was seen to do to a node with the same keys.
#include "model/servers/redis/node_strangers.hpp"

#include <algorithm>

#include "model/servers/redis/contents.hpp"
#include "model/servers/redis/node.hpp"
#include "model/servers/redis/strangers_write.hpp"

namespace locklab {
namespace {

// Keys, with their tokens numbered.
struct Outline {
  Outline(const Keyspace& keys, Timeline& time) {
    for (const Entry& entry : keys.entries) {
      if (entry.expires && time.passed(*entry.expires)) continue;
      // The order of such keys would depend on the names of their tokens.
      if (find_symbol(entry.key, 0, true)) refuse(Obstacle::ever_more_symbols);
      const Words items = entry.type == KeyType::string ? Words{entry.value} : items_of(entry);
      words.insert(words.end(), {entry.key, std::string(type_name(entry.type)), entry.expires ? "ttl" : "",
                                 std::to_string(items.size())});
      for (const std::string& item : items) words.push_back(numbered(item));
      if (entry.type == KeyType::string) writers.push_back(entry.writer.client);
      for (const Member& member : entry.members) writers.push_back(member.writer.client);
    }
  }

  std::string numbered(std::string text) {
    if (has_open_time(text)) refuse(Obstacle::exact_clock);
    rename_symbols(text, 0, true, [this](Symbol token) { return place_among(tokens, token); });
    return text;
  }

  // What the stranger takes for its own must be no client's.
  [[nodiscard]] bool allows(const StrangersWrite& write) const {
    return write.keys == words && std::ranges::equal(write.own, writers, [](bool own, ClientId writer) {
             return !own || writer == kNobody.client;
           });
  }

  Words words;
  std::vector<ClientId> writers;
  std::vector<Symbol> tokens;
};

}  // namespace

void note_write(const Keyspace& before, const std::vector<Words>& commands, ClientId client,
                CallContext& context) {
  if (client == kSetupClient) return;
  Outline outline(before, context.time);
  StrangersWrite write{.node = context.id, .keys = outline.words, .commands = commands, .line = context.line};
  for (const ClientId writer : outline.writers)
    write.own.push_back(writer == client && client != kNobody.client);
  for (Words& command : write.commands) {
    for (std::string& word : command) word = outline.numbered(word);
  }
  context.writes_seen.insert(std::move(write));
}

void Node::serve_stranger(CallContext& context) {
  const bool on_old = old_master && context.time.guess();
  const bool tracks_writes = context.approximation.tracks_writes && !on_old;
  // Its WAIT writes nothing, but is in the replicas' stream.
  if (tracks_writes) replicate();
  Keyspace& space = on_old ? old_master->keys : keys;
  Outline outline(space, context.time);
  std::vector<const StrangersWrite*> allowed;
  for (const StrangersWrite& write : *context.approximation.strangers) {
    if (write.node == context.id && outline.allows(write)) allowed.push_back(&write);
  }
  const std::int64_t picked = context.time.pick(std::ssize(allowed) + 1, 0);
  if (picked == std::ssize(allowed)) return;

  OpenValues open = open_values(context, allowed[picked]->line);
  CommandContext command{.time = context.time,
                         .scripts = context.scripts,
                         .memory = on_old ? old_master->memory : memory,
                         .clock = clock,
                         .sender = {.client = kNobody.client, .released = true},
                         .connection = {kNobody.client, UINT8_MAX},
                         .open = &open,
                         .loads_scripts = false,
                         .has_strangers = true};
  for (Words words : allowed[picked]->commands) {
    for (std::string& word : words) {
      rename_symbols(word, 0, true,
                     [&](Symbol number) { return context.symbols.add_up_to(outline.tokens, number); });
    }
    run_command(space, words, command);
  }
}

}  // namespace locklab
