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
  Phrase text = process.finished ? msg::kLaneGone() : msg::kLaneAway();
  if (process.running) text = !process.inside ? msg::kLaneTries() : msg::kLaneBelieves();
  return {.text = process.paused ? msg::kComma(text, msg::kLanePaused()) : text,
          .client = !process.inside ? std::nullopt : std::optional(client),
          .paused = process.paused};
}

// The first thing that a client wrote gives the cell its colour.
void add_key(LaneCell& cell, std::string_view key, ClientId writer) {
  const Phrase name = plain(word_text(key));
  const Phrase owned = is_client(writer) ? msg::kColon(DisplayNames::tag(writer), name) : name;
  cell.text = cell.text.empty() ? owned : msg::kSemicolon(cell.text, owned);
  if (!cell.client && is_client(writer)) cell.client = writer;
}

LaneCell server_cell(const Description& server) {
  LaneCell cell{words_of(server.server).figures(server)};
  for (const Description::Lock& lock : server.locks) {
    add_key(cell, lock.name, lock.owner);
    if (lock.on_old_master) cell.text = msg::kAside(cell.text, DisplayNames({}).name(old_master_of({})));
    if (lock.expires && cell.detail.empty()) cell.detail = msg::kLaneLeft(lock.expires->offset);
  }
  if (cell.text.empty()) cell.text = msg::kLaneEmpty();
  return cell;
}

}  // namespace

Lanes::Lanes(const Game& game) : scenario_(game.scenario) {
  for (const Game::Position& position : game.positions) {
    for (const Description& server : position.servers) {
      if (is_redis(server.server) || !server.lines.empty()) servers_.insert(server.server);
    }
  }
}

std::vector<Phrase> Lanes::names() const {
  std::vector<Phrase> names;
  for (int client = 0; client < scenario_.clients; ++client)
    names.push_back(DisplayNames::name(static_cast<ClientId>(client)));
  for (const NodeId server : servers_) names.push_back(DisplayNames(scenario_).name(server));
  return names;
}

std::vector<LaneCell> Lanes::cells(const Game::Position& position) const {
  std::vector<LaneCell> cells;
  for (const Game::Client& client : position.clients)
    cells.push_back(client_cell(client, static_cast<ClientId>(cells.size())));
  for (const Description& server : position.servers) {
    if (servers_.contains(server.server)) cells.push_back(server_cell(server));
  }
  return cells;
}

}  // namespace locklab
