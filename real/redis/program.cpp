#include "real/redis/program.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "model/support/error.hpp"
#include "real/system/process.hpp"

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
    throw InputError(
        "there is no redis-server on PATH: install Redis 7 (on Debian or Ubuntu, sudo apt-get install "
        "redis-tools), or name one with --server PATH");
  }
  if (named.find('/') == std::string::npos)
    if (auto found = on_path(named)) return *found;
  if (is_program(named)) return fs::absolute(named);
  if (access(named.c_str(), F_OK) == 0 && fs::is_regular_file(named))
    throw InputError(fmt::format("--server {0} is not executable: run chmod +x {0}", named));
  throw InputError(fmt::format(
      "--server {}: there is no such program; name a redis-server, or a script that runs one", named));
}

fs::path as_server(const fs::path& program, const fs::path& folder) {
  if (program.filename() != kChecker) return program;
  fs::path link = folder / kServer;
  checked(symlink(program.c_str(), link.c_str()), "make a link to Redis");
  return link;
}

}  // namespace locklab::real
