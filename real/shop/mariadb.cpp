#include "real/shop/mariadb.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kNoMariaDb{
    "--database mariadb needs {0}: install it (on Debian or Ubuntu, sudo apt-get install mariadb-server-core "
    "libmariadb3, which enables no service), or leave out --database",
    "--database mariadb 需要 {0}：请安装它（Debian 或 Ubuntu 上用 sudo apt-get install mariadb-server-core "
    "libmariadb3，不会启用任何服务），或去掉 --database"};
constexpr DiagnosticId<2> kMariaDbFailed{"MariaDB failed: {0}\n{1}", "MariaDB 出错：{0}\n{1}"};

}  // namespace locklab::err

namespace locklab::real {
namespace {

// The functions of MariaDB Connector/C 3, each without its "mysql_".
class Connector {
  static constexpr const char* kFile = "libmariadb.so.3";
  void* library_ = dlopen(kFile, RTLD_NOW | RTLD_LOCAL);

  template <class Function>
  Function* find(const char* name) const {
    void* found = library_ != nullptr ? dlsym(library_, name) : nullptr;
    if (found == nullptr) throw InputError(err::kNoMariaDb(kFile));
    return reinterpret_cast<Function*>(found);
  }

 public:
  using Text = const char*;
  using Long = unsigned long;

  Connector() { find<int(int, char**, char**)>("mysql_server_init")(0, nullptr, nullptr); }

  void* (*init)(void*) = find<void*(void*)>("mysql_init");
  void* (*real_connect)(void*, Text, Text, Text, Text, unsigned, Text, Long) =
      find<void*(void*, Text, Text, Text, Text, unsigned, Text, Long)>("mysql_real_connect");
  void (*close)(void*) = find<void(void*)>("mysql_close");
  int (*send_query)(void*, Text, Long) = find<int(void*, Text, Long)>("mysql_send_query");
  char (*read_query_result)(void*) = find<char(void*)>("mysql_read_query_result");
  void* (*store_result)(void*) = find<void*(void*)>("mysql_store_result");
  void (*free_result)(void*) = find<void(void*)>("mysql_free_result");
  char** (*fetch_row)(void*) = find<char**(void*)>("mysql_fetch_row");
  Long* (*fetch_lengths)(void*) = find<Long*(void*)>("mysql_fetch_lengths");
  unsigned (*num_fields)(void*) = find<unsigned(void*)>("mysql_num_fields");
  std::uint64_t (*affected_rows)(void*) = find<std::uint64_t(void*)>("mysql_affected_rows");
  unsigned (*error_number)(void*) = find<unsigned(void*)>("mysql_errno");
  Text (*error)(void*) = find<Text(void*)>("mysql_error");
  int (*get_socket)(void*) = find<int(void*)>("mysql_get_socket");
  Long (*thread_id)(void*) = find<Long(void*)>("mysql_thread_id");
};

const Connector& connector() {
  static const Connector loaded;
  return loaded;
}

// Debian puts it where only root's PATH looks.
std::filesystem::path find_mariadbd() {
  constexpr const char* kDebian = "/usr/sbin/mariadbd";
  if (const auto found = on_path("mariadbd")) return *found;
  if (!is_program(kDebian)) throw InputError(err::kNoMariaDb("mariadbd"));
  return kDebian;
}

}  // namespace

// With no tables of accounts it needs no installing. Only this user can enter its folder.
MariaDbServer::MariaDbServer(Millis timeout)
    : timeout_(timeout),
      folder_(open(process_.folder().c_str(), O_PATH | O_CLOEXEC), "open MariaDB's folder") {
  connector();
  std::vector<std::string> command{find_mariadbd(),
                                   "--no-defaults",
                                   "--datadir=" + process_.folder().string(),
                                   "--tmpdir=" + process_.folder().string(),
                                   "--socket=./socket",
                                   "--pid-file=./pid",
                                   "--skip-networking",
                                   "--skip-grant-tables",
                                   "--max-connections=5000",
                                   "--innodb-buffer-pool-size=32M",
                                   "--innodb-log-file-size=16M",
                                   "--innodb-flush-method=nosync",
                                   "--innodb-flush-log-at-trx-commit=0",
                                   "--innodb-use-native-aio=0",
                                   "--innodb-stats-persistent=0",
                                   "--innodb-autoinc-lock-mode=2",
                                   "--innodb-lock-wait-timeout=1000000",
                                   "--loose-innodb-snapshot-isolation=0",
                                   "--debug-no-sync"};
  if (geteuid() == 0) command.emplace_back("--user=root");
  process_.start(command, {});
  if (!process_.await(3 * timeout, [this] { return connect_to(socket(), timeout_).has_value(); }))
    fail("it did not start");
}

void MariaDbServer::fail(std::string_view cause) const {
  const auto ending = process_.ending();
  throw InputError(
      err::kMariaDbFailed(fmt::format("{}{}", cause, ending ? "; it " + *ending : ""), process_.log_text()));
}

MariaDbConnection::MariaDbConnection(const MariaDbServer& server, const char* database)
    : server_(server), handle_(connector().init(nullptr), connector().close) {
  constexpr Connector::Long kFoundRows = 2;  // as JDBC has it
  ensure(handle_ != nullptr, "a connection fits in memory");
  if (connector().real_connect(handle_.get(), "localhost", "root", "", database, 0, server.socket().c_str(),
                               kFoundRows) == nullptr)
    server_.fail(connector().error(handle_.get()));
}

void MariaDbConnection::send(std::string_view sql) {
  if (connector().send_query(handle_.get(), sql.data(), sql.size()) != 0)
    server_.fail(connector().error(handle_.get()));
}

bool MariaDbConnection::has_outcome(Millis within) const {
  pollfd watched{connector().get_socket(handle_.get()), POLLIN, 0};
  int ready = 0;
  do {
    ready = poll(&watched, 1, static_cast<int>(within.count()));
  } while (ready < 0 && errno == EINTR);
  return ready > 0;
}

MariaDbConnection::Outcome MariaDbConnection::receive() {
  const Connector& client = connector();
  if (!has_outcome(server_.timeout())) server_.fail("it does not answer");
  const bool failed = client.read_query_result(handle_.get()) != 0;
  const std::unique_ptr<void, void (*)(void*)> result(failed ? nullptr : client.store_result(handle_.get()),
                                                      client.free_result);
  Outcome outcome{client.error_number(handle_.get()), client.error(handle_.get()),
                  static_cast<std::int64_t>(client.affected_rows(handle_.get()))};
  while (char** row = result ? client.fetch_row(result.get()) : nullptr) {
    std::vector<std::string>& values = outcome.rows.emplace_back(client.num_fields(result.get()));
    for (std::size_t column = 0; column < values.size(); ++column) {
      if (row[column] != nullptr)
        values[column].assign(row[column], client.fetch_lengths(result.get())[column]);
    }
  }
  return outcome;
}

MariaDbConnection::Rows MariaDbConnection::run(std::string_view sql) {
  send(sql);
  Outcome outcome = receive();
  if (outcome.error != 0) server_.fail(outcome.message);
  return std::move(outcome.rows);
}

std::int64_t MariaDbConnection::id() const {
  return static_cast<std::int64_t>(connector().thread_id(handle_.get()));
}

}  // namespace locklab::real
