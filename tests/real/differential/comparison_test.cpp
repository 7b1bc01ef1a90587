#include "tests/real/differential/comparison.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "model/servers/redis/commands/table.hpp"
#include "real/redis/server.hpp"
#include "real/replay/replies.hpp"
#include "tests/real/fixtures.hpp"

namespace locklab::real {
namespace {

// The server that the variable names, if it is set, must be of this kind and agree.
void expect_newer_commands_to_agree(const char* variable, redis::Servers kind) {
  const char* program = std::getenv(variable);
  if (program == nullptr)
    GTEST_SKIP() << "set " << variable << " to the path of " << redis::servers_text(kind);
  ASSERT_EQ(Server({find_server(program), std::chrono::seconds{30}}).kind(), kind);
  const Comparison comparison = compare_with_server(find_server(program), 5'000, 1);
  EXPECT_TRUE(comparison.difference.empty()) << comparison.difference;
  for (const redis::Command& command : redis::commands()) {
    if (command.servers == kind) {
      EXPECT_TRUE(comparison.successes.contains(command.name)) << command.name;
    }
  }
}

TEST(Differential, ModelAgreesWithRedis7OnEveryCommand) {
  const Server server({find_server(""), std::chrono::seconds{30}});
  if (!server.version().starts_with("7.0."))
    GTEST_SKIP() << "the model follows Redis 7.0, not " << server.version();
  const Comparison comparison = compare_with_server(find_server(""), 20'000, 1);
  ASSERT_TRUE(comparison.difference.empty()) << comparison.difference;
  EXPECT_LT(comparison.unsent, comparison.commands / 50);
  for (const redis::Command& command : redis::commands()) {
    EXPECT_EQ(comparison.successes.contains(command.name), command.servers.redis7) << command.name;
  }
}

// Real replay turns active expiry off, so that a run repeats itself. That hides nothing.
TEST(Differential, ModelAgreesWithAServerThatSweepsEveryExpiredKey) {
  const Comparison comparison = compare_with_server(find_server(""), 10'000, 2, Expiry::active);
  EXPECT_TRUE(comparison.difference.empty()) << comparison.difference;
}

TEST(Differential, ModelAgreesWithRedis8OnTheNewerCommands) {
  expect_newer_commands_to_agree("LOCKLAB_REDIS8", {.redis8 = true});
}

TEST(Differential, ModelAgreesWithValkeyOnTheNewerCommands) {
  expect_newer_commands_to_agree("LOCKLAB_VALKEY", {.valkey = true});
}

TEST(Differential, EachServerHasTheNewerCommandsThatTheTableSays) {
  for (const char* program :
       std::initializer_list<const char*>{"", std::getenv("LOCKLAB_REDIS8"), std::getenv("LOCKLAB_VALKEY")}) {
    if (program == nullptr) continue;
    Server server({find_server(program), std::chrono::seconds{30}});
    for (const Words& words : {Words{"SET", "k", "v", "IFEQ", "w"},
                               {"SET", "k", "v", "IFNE", "w"},
                               {"DELEX", "k"},
                               {"DELIFEQ", "k", "v"}}) {
      EXPECT_EQ(server.control().call(words).kind != Reply::Kind::error,
                (redis::servers_for(words) & server.kind()) == server.kind())
          << server.version() << ": " << command_text(words);
    }
  }
}

TEST(Differential, ServerThatBehavesOtherwiseIsCaughtInAFewSteps) {
  const ScratchFolder folder;
  const std::string program = folder.script(R"(exec "$redis" "$@" --rename-command HSETNX "")");
  const std::string difference = compare_with_server(program, 20'000, 1).difference;
  EXPECT_NE(difference.find("unknown command"), std::string::npos) << difference;
  EXPECT_LE(std::ranges::count(difference, '\n'), 2) << difference;
}

}  // namespace
}  // namespace locklab::real
