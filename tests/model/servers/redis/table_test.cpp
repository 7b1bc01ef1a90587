#include "model/servers/redis/commands/table.hpp"

#include <fmt/core.h>

#include <fstream>

#include "model/support/text.hpp"
#include "tests/model/servers/redis/fixture.hpp"

namespace locklab {
namespace {

using CommandTable = RedisTest;

std::string manual_row(std::string_view name, std::string_view summary, redis::Servers servers) {
  return fmt::format("| `{}` | {} | {} |\n", name, summary,
                     servers == redis::kAllServers ? "all" : redis::servers_text(servers));
}

TEST_F(CommandTable, IsTheOneInTheManual) {
  std::string rows;
  for (const redis::Command& command : redis::commands()) {
    rows += manual_row(command.name, command.summary, command.servers);
    for (const redis::NewerOption& option : redis::newer_options()) {
      if (option.command != command.name) continue;
      rows += manual_row(fmt::format("{} ... {}", command.name, option.name), option.summary, option.servers);
    }
  }
  std::ifstream manual(LOCKLAB_SOURCE_DIR "/docs/redis.md");
  std::string line;
  while (std::getline(manual, line) && line != "| command | what it does | servers |") continue;
  std::getline(manual, line);
  std::string written;
  while (std::getline(manual, line) && !line.empty()) written += line + '\n';
  EXPECT_EQ(written, rows);
}

TEST_F(CommandTable, FindsEachCommandByItsNameInAnyLetterCase) {
  for (const redis::Command& command : redis::commands()) {
    Words words;
    for (const std::string_view word : split(command.name, ' ')) words.push_back(folded(word));
    EXPECT_EQ(redis::find_command(words), &command) << command.name;
  }
  for (const std::string& name : Words{"", {"\0GET", 4}, " GET", "XREMRANGEBYSCORE"})
    EXPECT_EQ(redis::find_command({name}), nullptr) << name;
}

TEST_F(CommandTable, UnknownCommandIsAMistakeWithACure) {
  expect_commands(
      {{"pexpir k 1", "!locklab does not model the Redis command pexpir: did you mean PEXPIRE?"},
       {"SCRIPT LOD x", "!locklab does not model the Redis command SCRIPT LOD: did you mean SCRIPT LOAD?"},
       {"GEOADD k", "!locklab does not model the Redis command GEOADD: use those that docs/redis.md lists"}});
  EXPECT_NE(run("SUBSCRIBE c").find("use redis.subscribe(channel)"), std::string::npos);
  EXPECT_NE(send({"GET k"}).find("pass each word by itself"), std::string::npos);
  EXPECT_TRUE(send({}).starts_with("!a Redis call needs a command"));
}

TEST_F(CommandTable, SaysWhichServersRunSomeWords) {
  const auto servers = [](const Words& words) { return redis::servers_text(redis::servers_for(words)); };
  EXPECT_EQ(servers({"SET", "IFEQ", "IFNE", "NX"}), "Redis 7, Redis 8.4+, Valkey 9+");
  EXPECT_EQ(servers({"set", "k", "v", "PX", "5", "ifeq", "IFNE"}), "Redis 8.4+, Valkey 9+");
  EXPECT_EQ(servers({"DELEX", "k"}), "Redis 8.4+");
  EXPECT_EQ(servers({"EVAL", "return redis.call('delifeq', KEYS[1], ARGV[1])", "1"}), "Valkey 9+");
  EXPECT_EQ(servers({"SCRIPT", "LOAD", R"(redis.call("SET", "k", "v", "IFNE", "w"))"}), "Redis 8.4+");
  EXPECT_EQ(servers({"GEOADD"}), "");
}

}  // namespace
}  // namespace locklab
