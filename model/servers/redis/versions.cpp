#include "model/servers/redis/versions.hpp"

#include <algorithm>

#include "model/servers/redis/commands/arguments.hpp"
#include "model/servers/redis/commands/handlers.hpp"

namespace locklab::redis {
namespace {

bool quotes(std::string_view script, std::string_view name) {
  for (std::size_t at = 0; at + name.size() + 1 < script.size(); ++at) {
    const char quote = script[at];
    if ((quote == '\'' || quote == '"') && script[at + name.size() + 1] == quote &&
        spells(script.substr(at + 1, name.size()), name)) {
      return true;
    }
  }
  return false;
}

Servers servers_for_script(std::string_view script) {
  Servers servers = kAllServers;
  servers.redis7 = !quotes(script, "WAIT");  // 7.0 refuses it there
  for (const Command& command : commands()) {
    if (command.servers != kAllServers && quotes(script, command.name)) servers = servers & command.servers;
  }
  for (const NewerOption& option : newer_options()) {
    if (quotes(script, option.command) && quotes(script, option.name)) servers = servers & option.servers;
  }
  return servers;
}

}  // namespace

Servers servers_for(const Words& words) {
  const Command* command = find_command(words);
  if (command == nullptr) return {};
  if (command->handler == eval && words.size() > 1) return servers_for_script(words[1]);
  if (command->handler == script_load && words.size() > 2) return servers_for_script(words[2]);
  Servers servers = command->servers;
  // Options follow the words that the arity demands, and each newer one takes a value.
  for (auto at = static_cast<std::size_t>(std::abs(command->arity)); at < words.size(); ++at) {
    const auto options = newer_options();
    const auto option = std::ranges::find_if(options, [&](const NewerOption& newer) {
      return newer.command == command->name && spells(words[at], newer.name);
    });
    if (option == options.end()) continue;
    servers = servers & option->servers;
    ++at;
  }
  return servers;
}

std::string servers_text(Servers servers) {
  std::string text;
  for (const auto& [has, name] : {std::pair{servers.redis7, "Redis 7"},
                                  {servers.redis8, "Redis 8.4+"},
                                  {servers.valkey, "Valkey 9+"}}) {
    if (has) text += (text.empty() ? "" : ", ") + std::string(name);
  }
  return text;
}

}  // namespace locklab::redis
