#include "real/redis/replica.hpp"

#include <algorithm>

namespace locklab::real {
namespace {

// ["master", offset, [[host, port, acknowledged offset], ...]]
Reply role_of(Server& master) {
  Reply role = master.order({"ROLE"});
  if (role.items.size() != 3 || role.items[0].bytes != "master") master.fail("is not a master");
  return role;
}

}  // namespace

std::int64_t replication_offset(Server& master) { return role_of(master).items[1].number; }

Replica::Replica(std::unique_ptr<Server> server, Server& master, int announced_port)
    : relay_(master.open_socket(), master.timeout()),
      server_(std::move(server)),
      master_(master),
      name_(std::to_string(announced_port)) {
  server_->order({"CONFIG", "SET", "replica-announce-port", name_});
  server_->order({"REPLICAOF", "127.0.0.1", std::to_string(relay_.port())});
  if (!relay_.accept()) server_->fail("did not connect to its master");
}

void Replica::catch_up() {
  if (lagging()) return;
  const std::int64_t offset = replication_offset(master_);
  server_->await("catch up with its master", [&] {
    // A replica acknowledges once a second by itself, and at once on this command, which has no reply.
    server_->control().send(Words{"REPLCONF", "GETACK", "*"});
    const Reply role = server_->order({"ROLE"});
    return role.items.size() > 3 && role.items[3].bytes == "connected" && acknowledged(offset);
  });
}

bool Replica::acknowledged(std::int64_t offset) {
  const Reply role = role_of(master_);
  return std::ranges::any_of(role.items[2].items, [&](const Reply& listed) {
    return listed.items.size() == 3 && listed.items[1].bytes == name_ &&
           std::stoll(listed.items[2].bytes) >= offset;
  });
}

void Replica::lag() {
  catch_up();
  relay_.hold();
}

std::unique_ptr<Server> Replica::detach() {
  server_->order({"REPLICAOF", "NO", "ONE"});
  return std::move(server_);
}

}  // namespace locklab::real
