// All that is on its way between the clients and the nodes. Nothing passes until the Session takes it.
#pragma once
#include <functional>
#include <list>
#include <map>

#include "real/probe/client.hpp"
#include "real/probe/commands.hpp"
#include "real/probe/wire.hpp"

namespace locklab::probe {

// One connection of a client to a node.
struct Link {
  enum class State : std::uint8_t { unused, live, severed, silent };  // a silent one swallows everything
  enum class Held : std::uint8_t { nothing, requests, replies };

  ClientId client{};
  NodeId node{};
  int number = 0;          // among those of its client and node
  std::uint16_t port = 0;  // the client's own
  Wire near;               // to the client
  Wire far;                // to the server
  State state = State::unused;
  Held held = Held::nothing;
  std::optional<Words> asked;       // the command that the server has not answered
  bool blocked = false;             // and that has been told
  std::optional<Instant> unblocks;  // when the server will give up on it
  std::optional<Call> missed;       // what a fault keeps the client waiting for
  bool delayed = false;             // the next command has been told as sent
  bool abandoned = false;           // the client has gone, and that command has not
  bool on_old_master = false;
  Conversation conversation;
  int passed = 0;          // messages
  std::uint32_t lane = 0;  // that sent the last command

  [[nodiscard]] NodeId master() const { return on_old_master ? old_master_of(node) : node; }
};

struct Message {
  enum class Kind : std::uint8_t { output, command, hang_up, reply, cut };  // the last two go to the client
  Kind kind{};
  ClientId client{};
  Link* link = nullptr;
  Frame frame;
  Output output;
  bool is_move = false;  // it counts for a Cue, and a reader is told of it
  Instant due{};
  std::uint64_t round = 0;
  pid_t thread = 0;        // that sent a command, if that is known
  std::uint32_t lane = 0;  // of a command, or of the one that a reply answers
};

class Proxy {
 public:
  using Place = std::list<Message>::iterator;

  // Opens a port for each node.
  std::vector<std::uint16_t> admit(ClientId client, int nodes);
  // Queues what the client has sent and printed, and gives whether there was anything. Commands are due then.
  bool collect(ClientId id, Client& client, Instant due);
  void wait_for_input(const std::vector<int>& more, std::chrono::microseconds longest) const;

  // What is queued from now on goes after all that was queued before, whatever its node.
  void begin_round() { ++round_; }
  void send_back(Link& link, Message::Kind kind, Instant due, Frame frame = {}, bool is_move = false);

  // The messages that have none before them in their line, and that no fault holds.
  std::vector<Place> front_messages();
  Message take(Place place);
  void put_back(Message message) { queue_.push_front(std::move(message)); }
  void drop_if(const std::function<bool(const Message&)>& unwanted) { queue_.remove_if(unwanted); }
  [[nodiscard]] bool has_messages_of(ClientId client) const;

  std::list<Message>& queue() { return queue_; }
  std::list<Link>& links() { return links_; }
  [[nodiscard]] int connections() const { return connections_; }
  // Forgets the links that nothing can use any more.
  void sweep();

 private:
  bool collect_commands(ClientId id, Client& client, Instant due, std::list<Message>& sent);

  std::map<ClientId, std::vector<Listener>> listeners_;
  std::map<std::pair<ClientId, std::size_t>, int> opened_;
  std::list<Link> links_;
  std::list<Message> queue_;
  std::uint64_t round_ = 0;
  int connections_ = 0;
};

}  // namespace locklab::probe
