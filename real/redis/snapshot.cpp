#include "real/redis/snapshot.hpp"

#include <fstream>
#include <sstream>

namespace locklab::real {
namespace {

constexpr const char* kSnapshotFile = "dump.rdb";

}  // namespace

std::string take_snapshot(Server& server) {
  server.order({"SAVE"});
  std::string bytes =
      (std::ostringstream() << std::ifstream(server.folder() / kSnapshotFile, std::ios::binary).rdbuf())
          .str();
  if (bytes.empty()) server.fail("has no snapshot in its folder");
  return bytes;
}

std::unique_ptr<Server> start_from_snapshot(const Program& program, const Server& server,
                                            const std::string& snapshot, WallInstant clock) {
  const auto put = [&](const std::filesystem::path& folder) {
    if (!(std::ofstream(folder / kSnapshotFile, std::ios::binary) << snapshot << std::flush))
      server.fail("left a snapshot that cannot be copied");
  };
  return std::make_unique<Server>(program, Launch{.prepare = put, .clock = clock});
}

}  // namespace locklab::real
