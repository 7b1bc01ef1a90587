#include "reports/explorer/lanes.hpp"

#include <algorithm>

#include "reports/explorer/words.hpp"
#include "reports/servers/server_words.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/display_names.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

LaneCell client_cell(const Game::Client& process, ClientId client) {
  Phrase text = process.finished ? msg::kLaneFinished() : msg::kLaneAway();
  if (process.crashed) text = msg::kLaneCrashed();
  if (process.running) text = !process.inside ? msg::kLaneTries() : msg::kLaneBelieves();
  return {.text = process.paused ? msg::kComma(text, msg::kLanePaused()) : text,
          .client = !process.inside ? std::nullopt : std::optional(client),
          .paused = process.paused};
}

// The first thing that a client wrote gives the cell its colour.
LaneCell keys_cell(const Phrase& figures, const std::vector<Description::Lock>& locks, NodeId server) {
  LaneCell cell;
  std::vector<Phrase> texts{figures};
  std::vector<Phrase> lives;
  for (const Description::Lock& lock : locks) {
    const Phrase name = plain(word_text(lock.name));
    Phrase text = is_client(lock.owner) ? msg::kColon(DisplayNames::tag(lock.owner), name) : name;
    if (lock.on_old_master) text = msg::kAside(text, DisplayNames({}).name(old_master_of({})));
    texts.push_back(is_redis(server) && !lock.expires ? msg::kComma(text, msg::kNoTtl()) : text);
    if (!cell.client && is_client(lock.owner)) cell.client = lock.owner;
    if (!lock.expires) continue;
    const Phrase left = msg::kLaneLeft(std::max(Millis{0}, lock.expires->offset));
    lives.push_back(locks.size() > 1 ? msg::kColon(name, left) : left);
  }
  cell.text = join(texts, msg::kSemicolon);
  cell.detail = join(lives, msg::kSemicolon);
  if (cell.text.empty()) cell.text = msg::kLaneEmpty();
  return cell;
}

LaneCell replica_cell(const Description& master, int replica) {
  const auto behind = master.lagging.find(replica);
  if (behind == master.lagging.end()) return {msg::kLaneInStep()};
  LaneCell cell = keys_cell({}, behind->second, master.server);
  cell.text = msg::kAside(cell.text, msg::kLaneBehind());
  return cell;
}

}  // namespace

Lanes::Lanes(const Game& game) : scenario_(game.scenario) {
  for (const Game::Position& position : game.positions) {
    for (const Description& server : position.servers) {
      if (!server.lines.empty()) servers_.insert(server.server);
    }
  }
}

int Lanes::replicas_of(NodeId server) const {
  return is_redis(server) && scenario_.faults.meets({Fault::failover, Fault::split_brain})
             ? scenario_.replicas
             : 0;
}

std::vector<Phrase> Lanes::names() const {
  std::vector<Phrase> names;
  for (int client = 0; client < scenario_.clients; ++client)
    names.push_back(DisplayNames::name(static_cast<ClientId>(client)));
  for (const NodeId server : servers_) {
    names.push_back(DisplayNames(scenario_).heading(server));
    for (int replica = 0; replica < replicas_of(server); ++replica)
      names.push_back(msg::kReplicaLane(replica + 1));
  }
  return names;
}

std::vector<LaneCell> Lanes::cells(const Game::Position& position) const {
  std::vector<LaneCell> cells;
  for (const Game::Client& client : position.clients)
    cells.push_back(client_cell(client, static_cast<ClientId>(cells.size())));
  for (const Description& server : position.servers) {
    if (!servers_.contains(server.server)) continue;
    cells.push_back(keys_cell(words_of(server.server).figures(server), server.locks, server.server));
    for (int replica = 0; replica < replicas_of(server.server); ++replica)
      cells.push_back(replica_cell(server, replica));
  }
  return cells;
}

}  // namespace locklab
