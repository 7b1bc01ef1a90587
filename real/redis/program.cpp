#include "real/redis/program.hpp"

#include <unistd.h>

#include "model/support/error.hpp"
#include "real/system/process.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kNoRedis{
    "there is no redis-server on PATH: install Redis 7 (on Debian or Ubuntu, sudo apt-get install "
    "redis-tools), or name one with --server PATH",
    "PATH 里没有 redis-server：请安装 Redis 7（Debian 或 Ubuntu 上用 sudo apt-get install "
    "redis-tools），或用 --server PATH 指定"};
constexpr DiagnosticId<1> kServerNotExecutable{"--server {0} is not executable: run chmod +x {0}",
                                               "--server {0} 不可执行：请运行 chmod +x {0}"};
constexpr DiagnosticId<1> kNoSuchServer{
    "--server {0}: there is no such program; name a redis-server, or a script that runs one",
    "--server {0}：没有这个程序；请指定 redis-server，或一个运行它的脚本"};

}  // namespace locklab::err

namespace locklab::real {
namespace {

namespace fs = std::filesystem;

constexpr const char* kServer = "redis-server";
constexpr const char* kChecker = "redis-check-rdb";

}  // namespace

fs::path find_server(const std::string& named) {
  if (named.empty()) {
    for (const char* name : {kServer, kChecker})
      if (auto found = on_path(name)) return *found;
    throw InputError(err::kNoRedis());
  }
  if (named.find('/') == std::string::npos)
    if (auto found = on_path(named)) return *found;
  if (is_program(named)) return fs::absolute(named);
  if (access(named.c_str(), F_OK) == 0 && fs::is_regular_file(named))
    throw InputError(err::kServerNotExecutable(named));
  throw InputError(err::kNoSuchServer(named));
}

fs::path as_server(const fs::path& program, const fs::path& folder) {
  if (program.filename() != kChecker) return program;
  fs::path link = folder / kServer;
  checked(symlink(program.c_str(), link.c_str()), "make a link to Redis");
  return link;
}

}  // namespace locklab::real
