#include "real/redis/journal.hpp"

#include <fstream>

namespace locklab::real {
namespace {

constexpr const char* kJournalFolder = "appendonlydir";

// The manifest's last line names the part that is being written: "file NAME seq 1 type i".
std::filesystem::path growing_part(const std::filesystem::path& folder) {
  std::ifstream manifest(folder / kJournalFolder / "appendonly.aof.manifest");
  std::string name;
  for (std::string word; manifest >> word;) {
    if (word == "file") manifest >> name;
  }
  return folder / kJournalFolder / name;
}

}  // namespace

void keep_journal(Server& server, bool on) {
  if (!on) return void(server.order({"CONFIG", "SET", "appendonly", "no"}));
  // A server notices that its helper has written the first part only when its timer next fires.
  server.order({"CONFIG", "SET", "hz", "500"});
  server.order({"CONFIG", "SET", "appendonly", "yes"});
  server.await("write its append-only file", [&] {
    return server.info("persistence", "aof_rewrite_scheduled") == "0" &&
           server.info("persistence", "aof_rewrite_in_progress") == "0";
  });
  server.order({"CONFIG", "SET", "hz", "10"});
  if (server.info("persistence", "aof_last_bgrewrite_status") != "ok")
    server.fail("could not write its append-only file");
}

std::uintmax_t journal_size(const Server& server) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(growing_part(server.folder()), failure);
  if (failure) server.fail("has no append-only file in its folder");
  return size;
}

std::unique_ptr<Server> start_from_journal(const Program& program, const Server& server,
                                           std::optional<std::uintmax_t> size, WallInstant clock) {
  const auto copy = [&](const std::filesystem::path& folder) {
    std::error_code failure;
    std::filesystem::copy(server.folder() / kJournalFolder, folder / kJournalFolder, failure);
    if (!failure && size) std::filesystem::resize_file(growing_part(folder), *size, failure);
    if (failure) server.fail("left an append-only file that cannot be copied: " + failure.message());
  };
  return std::make_unique<Server>(
      program, Launch{.options = {"--appendonly", "yes"}, .prepare = copy, .clock = clock});
}

}  // namespace locklab::real
