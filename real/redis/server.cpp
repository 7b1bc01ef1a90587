#include "real/redis/server.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>

#include "model/support/error.hpp"
#include "real/replay/replies.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kRedisFailed{
    "{0}\n--server must name Redis 7 or 8 or Valkey, or a script that runs one in the foreground with all of "
    "its arguments.\n{1}",
    "{0}\n--server 必须是 Redis 7、8 或 Valkey，或是在前台带全部参数运行它的脚本。\n{1}"};

}  // namespace locklab::err

namespace locklab::real {
namespace {

constexpr const char* kNever = "2000000000";  // seconds

std::vector<std::string> command_line(const std::filesystem::path& program,
                                      const std::filesystem::path& folder) {
  const std::vector<std::pair<std::string, std::string>> options{
      {"--dir", folder},
      {"--port", "0"},
      {"--unixsocket", kSocket},
      {"--loglevel", "warning"},
      {"--save", ""},
      // A write reaches the file before its reply leaves. A run never loses the machine, so none is synced.
      {"--appendfsync", "no"},
      {"--auto-aof-rewrite-percentage", "0"},
      {"--enable-debug-command", "yes"},
      // That thread sleeps until a time of day, so it would spin on a clock that stands in the past.
      {"--jemalloc-bg-thread", "no"},
      // A new replica is filled at once, without the disk.
      {"--repl-diskless-sync", "yes"},
      {"--repl-diskless-sync-delay", "0"},
      {"--repl-diskless-load", "swapdb"},
      // Only writes travel to a replica, and its link survives years of silence.
      {"--repl-ping-replica-period", kNever},
      {"--repl-timeout", kNever},
      {"--repl-backlog-ttl", "0"},
  };
  std::vector<std::string> words{as_server(program, folder)};
  for (const auto& [option, value] : options) words.insert(words.end(), {option, value});
  return words;
}

std::string field_of(const std::string& info, const std::string& field) {
  const std::size_t found = info.find('\n' + field + ':');
  if (found == std::string::npos) return {};
  const std::size_t start = info.find(':', found) + 1;
  return info.substr(start, info.find('\r', start) - start);
}

pid_t peer_of(const Descriptor& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  checked(getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size), "find the server's process");
  return peer.pid;
}

}  // namespace

Server::Server(Program program, const Launch& launch)
    : program_(std::move(program)),
      clock_(launch.clock),
      folder_(open(process_.folder().c_str(), O_PATH | O_CLOEXEC), "open a server's folder") {
  std::vector<std::string> command = command_line(program_.path, process_.folder());
  command.insert(command.end(), launch.options.begin(), launch.options.end());
  // Of the commands that a script may call, this one alone reaches outside the server. A Sentinel lacks it.
  if (std::ranges::count(launch.options, "--sentinel") == 0)
    command.insert(command.end(), {"--rename-command", "MIGRATE", ""});
  if (!launch.settings.empty()) command.insert(command.begin() + 1, process_.folder() / launch.settings);
  if (launch.prepare) launch.prepare(process_.folder());
  process_.start(command, launch.real_time ? std::vector<std::string>() : clock_.environment());
  await_start();
  identify();
  await("load its data", [this] { return !control_->call({"PING"}).bytes.starts_with("LOADING"); });
  // Redis 8 would replicate over a second connection, which no relay carries. Redis 7 lacks the setting.
  control_->call({"CONFIG", "SET", "repl-rdb-channel", "no"});
  if (launch.real_time) return;
  order({"DEBUG", "SET-ACTIVE-EXPIRE", "0"});
  check_clock();
}

void Server::await_start() {
  await("start", [&] {
    std::optional<Descriptor> socket = try_socket();
    if (!socket) return false;
    process_.adopt(peer_of(*socket));
    control_ = std::make_unique<Connection>(*this, std::move(*socket));
    return true;
  });
}

// Valkey gives a redis_version too, which is that of its last common ancestor.
void Server::identify() {
  const std::string valkey = info("server", "valkey_version");
  name_ = valkey.empty() ? "Redis" : "Valkey";
  version_ = valkey.empty() ? info("server", "redis_version") : valkey;
  const auto is_from = [&](const char* first) { return strverscmp(version_.c_str(), first) >= 0; };
  kind_.redis8 = valkey.empty() && is_from("8.4");
  kind_.valkey = !valkey.empty() && is_from("9.0");
  kind_.redis7 = !kind_.redis8 && !kind_.valkey;
}

std::string Server::info(const std::string& section, const std::string& field) {
  return field_of(order({"INFO", section}).bytes, field);
}

void Server::check_clock() {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(clock().time_since_epoch());
  if (order({"TIME"}) != Reply::array({Reply::text(std::to_string(seconds.count())), Reply::text("0")}))
    fail("ignores the virtual clock, which needs a dynamically linked server that is given LD_PRELOAD");
}

std::optional<Descriptor> Server::try_socket() const {
  return connect_to(fmt::format("{}/{}", folder_.path(), kSocket), timeout());
}

Descriptor Server::open_socket() const {
  std::optional<Descriptor> socket = try_socket();
  if (!socket) fail("refused a connection");
  return std::move(*socket);
}

Reply Server::order(const Words& command) {
  Reply reply = control_->call(command);
  if (reply.kind == Reply::Kind::error)
    fail(fmt::format("refused {}: {}", command_text(command), reply.bytes));
  return reply;
}

// Each PING takes a turn of the server's event loop. By the end of one it has accepted new connections, by
// the end of the next it has run their commands, and the third shows that those replies have left.
void Server::settle() {
  for (int turn = 0; turn < 3; ++turn) order({"PING"});
}

void Server::await(std::string_view goal, const std::function<bool()>& done) const {
  if (process_.await(timeout(), done)) return;
  fail(process_.ending() ? fmt::format("did not {}", goal)
                         : fmt::format("did not {} within {}", goal, duration_text(timeout())));
}

void Server::fail(std::string_view deed) const {
  std::string message = fmt::format("the server {} {}", program_.path.string(), deed);
  if (const auto ending = process_.ending()) message += fmt::format("; it {}", *ending);
  throw InputError(err::kRedisFailed(message, process_.log_text()));
}

}  // namespace locklab::real
