#include "reports/explorer/labels.hpp"

#include <algorithm>

#include "reports/explorer/words.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/display_names.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

// The call that the turn's own thread gets to its server.
std::optional<Phrase> call_in(const Game::Turn& turn, ThreadId thread) {
  for (const Event& event : turn.events) {
    const auto label = std::visit(
        [&]<class What>(const What& what) -> std::optional<Phrase> {
          if constexpr (requires { what.call; } && !std::is_same_v<What, event::Sent>) {
            if (what.thread == thread) return code(call_label(what.call));
          }
          return std::nullopt;
        },
        event.what);
    if (label) return label;
  }
  return std::nullopt;
}

Phrase choice_label(const Game::Turn& turn, const Choice& choice, const DisplayNames& display) {
  const Phrase thread = display.name(choice.thread);
  const Phrase client = DisplayNames::name(choice.thread.client);
  const Phrase node = display.name(choice.node);
  const std::optional<Phrase> call = call_in(turn, choice.thread);
  // clang-format off
  switch (choice.move) {
    case Move::arrive: return call ? msg::kMoveArrivesSending(thread, *call) : msg::kMoveArrives(thread);
    case Move::execute:
    case Move::wake: return call ? msg::kMoveSends(thread, *call) : msg::kMoveWakes(thread);
    case Move::receive: return msg::kMoveReceives(thread);
    case Move::time_out: return msg::kMoveTimesOut(thread);
    case Move::finish_work: return msg::kMoveFinishes(thread);
    case Move::slow_work: return msg::kMoveSlows(thread);
    case Move::raise: return msg::kMoveRaises(thread);
    case Move::crash: return msg::kMoveCrashes(client);
    case Move::pause: return msg::kMovePauses(client);
    case Move::resume: return msg::kMoveResumes(client);
    case Move::client_clock: return msg::kMoveJumps(client, signed_time(choice.amount));
    case Move::client_drift: return msg::kMoveDrifts(client, plain(drift_text(choice.drift)));
    case Move::lag: return msg::kMoveLags(display.replica(choice.node, choice.replica));
    case Move::promote: return msg::kMovePromotes(display.replica(choice.node, choice.replica));
    case Move::lag_disk: return msg::kMoveLagsDisk(node);
    case Move::restart: return msg::kMoveRestarts(node);
    case Move::recover: return msg::kMoveRecovers(node);
    case Move::server_clock: return msg::kMoveJumps(node, signed_time(choice.amount));
    case Move::server_drift: return msg::kMoveDrifts(node, plain(drift_text(choice.drift)));
    case Move::evict: return msg::kMoveEvicts(node);
    case Move::lose_reply: return msg::kMoveLosesReply(thread);
    case Move::delay_reply: return msg::kMoveDelaysReply(thread);
    case Move::delay_request: return msg::kMoveDelays(thread);
    case Move::deliver: return msg::kMoveDelivers();
    case Move::partition: return msg::kMovePartitions(client, node);
    case Move::cut_reply: return msg::kMoveCutsReply(thread);
    case Move::heal: return msg::kMoveHeals(client);
    case Move::expire_session: return msg::kMoveExpires(client);
    case Move::setup:
    case Move::look:
    case Move::recovery:
    case Move::take_turns:
    case Move::newcomer: break;
  }
  // clang-format on
  broken("a game has no tests of liveness");
}

LaneCell client_cell(const Process& process, ClientId client) {
  Phrase text = process.finished() ? msg::kLaneGone() : msg::kLaneAway();
  if (process.running()) text = process.holds.empty() ? msg::kLaneTries() : msg::kLaneBelieves();
  return {.text = process.paused ? msg::kComma(text, msg::kLanePaused()) : text,
          .client = process.holds.empty() ? std::nullopt : std::optional(client),
          .paused = process.paused};
}

// The first thing that a client wrote gives the cell its colour.
void add_key(LaneCell& cell, std::string_view key, ClientId writer) {
  const Phrase name = plain(word_text(key));
  const Phrase owned = is_client(writer) ? msg::kColon(DisplayNames::tag(writer), name) : name;
  cell.text = cell.text.empty() ? owned : msg::kSemicolon(cell.text, owned);
  if (!cell.client && is_client(writer)) cell.client = writer;
}

LaneCell node_cell(const Node& node) {
  LaneCell cell;
  for (const Entry& entry : node.keys.entries) {
    add_key(cell, entry.key,
            entry.members.empty() ? entry.writer.client : entry.members.front().writer.client);
    if (entry.expires && cell.detail.empty()) cell.detail = msg::kLaneLeft(entry.expires->offset);
  }
  if (cell.text.empty()) cell.text = msg::kLaneEmpty();
  return cell;
}

LaneCell zookeeper_cell(const ZooKeeper& keeper) {
  LaneCell cell;
  for (const Znode& znode : keeper.znodes) {
    if (znode.owner) add_key(cell, znode.path.substr(znode.path.rfind('/') + 1), *znode.owner);
  }
  if (cell.text.empty()) cell.text = msg::kLaneEmpty();
  return cell;
}

LaneCell shop_cell(const Shop& shop) {
  std::int64_t stock = 0;
  for (const ProductRow& row : shop.products) stock += row.stock;
  LaneCell cell{msg::kLaneShop(plain(std::to_string(stock)), shop.orders.size())};
  for (const LockRow& row : shop.locks) add_key(cell, row.key, row.writer.client);
  return cell;
}

}  // namespace

Phrase turn_label(const Game::Turn& turn, const Scenario& scenario) {
  return capitalised(turn.choice ? choice_label(turn, *turn.choice, DisplayNames(scenario))
                                 : msg::kMovePasses(turn.passes));
}

bool uses_zookeeper(const Game& game) {
  return std::ranges::any_of(game.positions,
                             [](const Game::Position& it) { return !it.state.zookeeper.znodes.empty(); });
}

std::vector<Phrase> lane_names(const Game& game) {
  const DisplayNames display(game.scenario);
  std::vector<Phrase> names;
  for (int client = 0; client < game.scenario.clients; ++client)
    names.push_back(DisplayNames::name(static_cast<ClientId>(client)));
  for (int node = 0; node < game.scenario.nodes; ++node)
    names.push_back(display.name(static_cast<NodeId>(node)));
  if (uses_zookeeper(game)) names.push_back(display.name(kZooKeeper));
  names.push_back(display.name(kShop));
  return names;
}

std::vector<LaneCell> lane_cells(const State& state, bool with_zookeeper) {
  std::vector<LaneCell> cells;
  for (const Process& process : state.processes)
    cells.push_back(client_cell(process, static_cast<ClientId>(cells.size())));
  for (const Node& node : state.nodes) cells.push_back(node_cell(node));
  if (with_zookeeper) cells.push_back(zookeeper_cell(state.zookeeper));
  cells.push_back(shop_cell(state.shop));
  return cells;
}

}  // namespace locklab
