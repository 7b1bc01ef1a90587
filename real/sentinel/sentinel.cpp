#include "real/sentinel/sentinel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kSentinelHasty{
    "Sentinel gave up on a master that was alive: try again when this machine is less busy",
    "哨兵放弃了一个仍然存活的主节点：请在机器空闲时重试"};

}  // namespace locklab::err

namespace locklab::real {
namespace {

constexpr const char* kWatched = "lock";
constexpr const char* kSentinelFile = "sentinel.conf";

// Once the time-out has passed, Sentinel would point each replica past its relay, straight at the master.
constexpr const char* kSentinelSettings = R"(sentinel monitor {0} 127.0.0.1 {1} 1
sentinel down-after-milliseconds {0} 500
sentinel failover-timeout {0} 3600000
)";

bool has_field(const Reply& fields, std::string_view name, std::string_view value) {
  for (std::size_t i = 0; i + 1 < fields.items.size(); i += 2) {
    if (fields.items[i].bytes == name) return fields.items[i + 1].bytes == value;
  }
  return false;
}

}  // namespace

Sentinel::Sentinel(Program program, Server& master) : program_(std::move(program)) { open_port(master); }

std::uint16_t Sentinel::open_port(Server& server) {
  const std::uint16_t port = ports_.emplace_back().number();
  server.order({"CONFIG", "SET", "bind", "127.0.0.1"});
  server.order({"CONFIG", "SET", "port", std::to_string(port)});
  return port;
}

std::uint16_t Sentinel::admit(Server& replica, bool heir) {
  const std::uint16_t port = open_port(replica);
  replica.order({"CONFIG", "SET", "replica-announce-ip", "127.0.0.1"});
  replica.order({"CONFIG", "SET", "replica-priority", heir ? "100" : "0"});
  if (heir) {
    heir_ = &replica;
    heir_port_ = port;
  }
  return port;
}

void Sentinel::start() {
  const auto configure = [this](const std::filesystem::path& folder) {
    std::ofstream(folder / kSentinelFile)
        << fmt::format(kSentinelSettings, kWatched, ports_.front().number());
  };
  process_ = std::make_unique<Server>(
      program_,
      Launch{.options = {"--sentinel"}, .prepare = configure, .real_time = true, .settings = kSentinelFile});
  // It promotes only a replica of which it has fresh news. And its greetings to other Sentinels, of which
  // there are none, would count as writes for WAIT.
  process_->order({"SENTINEL", "DEBUG", "info-period", "200", "publish-period", "3600000"});
  process_->await("find the replicas", [this] { return knows_replicas(); });
}

bool Sentinel::knows_replicas() {
  const auto is_ready = [](const Reply& replica) {
    return has_field(replica, "flags", "slave") && has_field(replica, "master-link-status", "ok");
  };
  const Reply replicas = process_->order({"SENTINEL", "REPLICAS", kWatched});
  return std::ranges::count_if(replicas.items, is_ready) == std::ssize(ports_) - 1;
}

std::uint16_t Sentinel::master_port() {
  const Reply address = process_->order({"SENTINEL", "GET-MASTER-ADDR-BY-NAME", kWatched});
  if (address.items.size() != 2) process_->fail("has forgotten its master");
  return static_cast<std::uint16_t>(std::stoi(address.items[1].bytes));
}

Millis Sentinel::replace(std::unique_ptr<Server> master) {
  ensure(heir_ != nullptr && process_ != nullptr, "Sentinel has started, and has a replica to promote");
  if (master_port() != ports_.front().number()) throw InputError(err::kSentinelHasty());
  const auto death = std::chrono::steady_clock::now();
  master.reset();
  process_->await("promote the replica", [this] { return master_port() == heir_port_; });
  const auto took = std::chrono::ceil<Millis>(std::chrono::steady_clock::now() - death);
  process_.reset();
  heir_->reconnect();
  if (heir_->info("replication", "role") != "master") heir_->fail("was not promoted by Sentinel");
  return took;
}

}  // namespace locklab::real
