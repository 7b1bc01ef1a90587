#include "real/probe/proxy.hpp"

#include <poll.h>

#include <algorithm>
#include <set>

#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kProgramFloods{
    "the program sent over {0} commands or lines without waiting: let it take the lock once",
    "程序不加等待地发出了超过 {0} 条命令或输出：请让它只加一次锁"};

}  // namespace locklab::err

namespace locklab::probe {

std::vector<std::uint16_t> Proxy::admit(ClientId client, int nodes) {
  std::vector<Listener>& listeners = listeners_[client];
  listeners.resize(nodes);
  std::vector<std::uint16_t> ports(nodes);
  std::ranges::transform(listeners, ports.begin(), &Listener::port);
  return ports;
}

bool Proxy::collect_commands(ClientId id, Client& client, Instant due, std::list<Message>& sent) {
  bool heard = false;
  for (std::size_t node = 0; node < listeners_.at(id).size(); ++node) {
    std::optional<Wire> wire = listeners_.at(id)[node].accept();
    if (!wire) continue;
    links_.push_back(
        {id, static_cast<NodeId>(node), opened_[{id, node}]++, wire->peer_port(), std::move(*wire)});
    ++connections_;
    heard = true;
  }
  for (Link& link : links_) {
    std::vector<Frame> frames;
    if (link.client != id || !link.near.read(take_command, frames)) continue;
    heard = true;
    for (Frame& frame : frames) {
      if (frame.value.items.empty()) continue;
      const bool is_move = !is_plumbing(frame.words());
      sent.push_back({Message::Kind::command,
                      id,
                      &link,
                      std::move(frame),
                      {},
                      is_move,
                      is_move ? due : Instant{},
                      round_,
                      client.clock() != nullptr ? client.clock()->sender_on(link.port) : 0});
    }
    if (!link.near.is_open())
      sent.push_back({.kind = Message::Kind::hang_up, .client = id, .link = &link, .round = round_});
  }
  return heard;
}

// Output is read last and queued first, so that `leave` stands before the release that follows it.
bool Proxy::collect(ClientId id, Client& client, Instant due) {
  constexpr std::size_t kMostQueued = 20'000;
  constexpr std::size_t kMostChatter = 200;
  std::list<Message> sent;
  bool heard = collect_commands(id, client, due, sent);
  std::vector<Output> outputs;
  heard = client.hear(outputs) || heard;
  for (Output& output : outputs) {
    if (output.kind == Output::Kind::other && queue_.size() > kMostChatter) continue;
    if (output.kind == Output::Kind::exit) {
      while (collect_commands(id, client, due, sent)) {
      }
      queue_.splice(queue_.end(), sent);
    }
    const bool is_move = output.is_move();
    queue_.push_back({.client = id, .output = std::move(output), .is_move = is_move, .round = round_});
  }
  queue_.splice(queue_.end(), sent);
  if (queue_.size() > kMostQueued) {
    throw InputError(err::kProgramFloods(kMostQueued));
  }
  return heard;
}

void Proxy::wait_for_input(const std::vector<int>& more, std::chrono::microseconds longest) const {
  std::vector<pollfd> watched;
  for (const int descriptor : more) watched.push_back({descriptor, POLLIN});
  for (const Link& link : links_) watched.push_back({link.near.socket().number(), POLLIN});
  for (const auto& [client, ports] : listeners_) {
    for (const Listener& port : ports) watched.push_back({port.socket().number(), POLLIN});
  }
  const timespec limit{longest.count() / 1'000'000, longest.count() % 1'000'000 * 1'000};
  ppoll(watched.data(), watched.size(), &limit, nullptr);
}

void Proxy::send_back(Link& link, Message::Kind kind, Instant due, Frame frame, bool is_move) {
  queue_.push_back({kind, link.client, &link, std::move(frame), {}, is_move, due, round_, 0, link.lane});
}

std::vector<Proxy::Place> Proxy::front_messages() {
  std::vector<Place> fronts;
  std::set<ClientId> printing;
  std::set<ClientId> sending;
  std::set<std::pair<const Link*, bool>> lines;
  for (auto message = queue_.begin(); message != queue_.end(); ++message) {
    const Link* link = message->link;
    const bool back = message->kind == Message::Kind::reply || message->kind == Message::Kind::cut;
    bool open = false;
    if (link == nullptr) {
      open = printing.insert(message->client).second &&
             (message->output.kind != Output::Kind::exit || !sending.contains(message->client));
    } else if (lines.emplace(link, back).second) {
      open = back ? link->held != Link::Held::replies
                  : link->held != Link::Held::requests && !printing.contains(message->client) &&
                        (!link->asked || message->kind == Message::Kind::hang_up);
      if (open && !back) sending.insert(message->client);
    }
    if (open) fronts.push_back(message);
  }
  return fronts;
}

Message Proxy::take(Place place) {
  Message message = std::move(*place);
  queue_.erase(place);
  return message;
}

bool Proxy::has_messages_of(ClientId client) const {
  return std::ranges::count(queue_, client, &Message::client) > 0;
}

void Proxy::sweep() {
  links_.remove_if([&](const Link& link) {
    return !link.near.is_open() && !link.far.is_open() && link.held == Link::Held::nothing &&
           std::ranges::count(queue_, &link, &Message::link) == 0;
  });
}

}  // namespace locklab::probe
