#include "real/zookeeper/server.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kNoZooKeeper{
    "this design needs a real ZooKeeper: install it (on Debian or Ubuntu, sudo apt-get install zookeeper, "
    "which enables no service), or set LOCKLAB_ZOOKEEPER to its class path",
    "这个设计需要真实的 ZooKeeper：请安装它（Debian 或 Ubuntu 上用 sudo apt-get install "
    "zookeeper，不会启用任何服务），或把 LOCKLAB_ZOOKEEPER 设为它的 class path"};
constexpr DiagnosticId<2> kZooKeeperFailed{"ZooKeeper {0}{1}", "ZooKeeper 出了问题：{0}{1}"};

}  // namespace locklab::err

namespace locklab::real {
namespace {

constexpr const char* kDebianJar = "/usr/share/java/zookeeper.jar";
constexpr const char* kDebianLogger = "/usr/share/java/slf4j-simple.jar";

// The server's own answer to "srvr" begins "Zookeeper version: 3.8.0-...".
std::string version_on(const ReservedPort& port) {
  const std::optional<Descriptor> socket = port.connect();
  if (!socket || !send_all(*socket, "srvr") || !readable(*socket, Millis{200})) return {};
  const std::string answer = receive_some(*socket);
  constexpr std::string_view kStart = "Zookeeper version: ";
  if (!answer.starts_with(kStart)) return {};
  return answer.substr(kStart.size(), answer.find_first_of("-,") - kStart.size());
}

}  // namespace

// A JVM on a busy machine is slow to start.
ZooKeeperServer::ZooKeeperServer(Millis timeout) : timeout_(3 * timeout) {
  const char* named = std::getenv("LOCKLAB_ZOOKEEPER");
  const auto java = on_path("java");
  if (!java || (named == nullptr && !std::filesystem::exists(kDebianJar))) {
    throw InputError(err::kNoZooKeeper());
  }
  const std::filesystem::path settings = process_.folder() / "zoo.cfg";
  std::ofstream(settings) << fmt::format(
      "clientPortAddress=127.0.0.1\nclientPort={}\ndataDir=./data\ntickTime=500\n"
      "minSessionTimeout={}\nmaxSessionTimeout={}\nmaxClientCnxns=0\n"
      "admin.enableServer=false\nforceSync=no\npreAllocSize=256\n",
      port_.number(), kShortestSession.count(), kLongestSession.count());
  process_.start(
      {"env", "-C", process_.folder(), *java, "-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
       "-XX:-UsePerfData", "-Djava.io.tmpdir=.", "-Dznode.container.checkIntervalMs=100",
       "-Dzookeeper.jmx.log4j.disable=true", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp",
       named != nullptr ? named : fmt::format("{}:{}", kDebianJar, kDebianLogger),
       "org.apache.zookeeper.server.ZooKeeperServerMain", "./zoo.cfg"},
      {});
  await("start", [this] { return !(version_ = version_on(port_)).empty(); });
}

std::string ZooKeeperServer::address() const { return fmt::format("127.0.0.1:{}", port_.number()); }

void ZooKeeperServer::await(std::string_view goal, const std::function<bool()>& done) const {
  if (!process_.await(timeout_, done)) fail(fmt::format("did not {}", goal));
}

std::string ZooKeeperServer::circumstances() const {
  const auto ending = process_.ending();
  return fmt::format("{}\n{}", ending ? "; it " + *ending : "", process_.log_text());
}

void ZooKeeperEndpoint::fail(std::string_view deed) const {
  throw InputError(err::kZooKeeperFailed(deed, circumstances()));
}

}  // namespace locklab::real
