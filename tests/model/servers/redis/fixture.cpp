#include "tests/model/servers/redis/fixture.hpp"

#include <sstream>

#include "model/support/error.hpp"

namespace locklab {
namespace {

std::string shown(const Reply& reply) {
  switch (reply.kind) {
    case Reply::Kind::nil:
      return "nil";
    case Reply::Kind::integer:
      return std::to_string(reply.number);
    case Reply::Kind::text:
      return '"' + reply.bytes + '"';
    case Reply::Kind::status:
      return '+' + reply.bytes;
    case Reply::Kind::error:
      return '-' + reply.bytes;
    case Reply::Kind::failure:
      return "failure";
    case Reply::Kind::array:
      break;
  }
  std::string items;
  for (const Reply& item : reply.items) items += (items.empty() ? "" : ", ") + shown(item);
  return '[' + items + ']';
}

}  // namespace

bool WatchedTimeline::in_order(Moment first, Moment second) {
  if (interrupts) throw Interrupted{};
  ++comparisons;
  return since_start(first) <= since_start(second);
}

Millis WatchedTimeline::between(Moment from, Moment to) {
  ++distances;
  return since_start(to) - since_start(from);
}

std::string RedisTest::send(const Words& words) {
  time.comparisons = time.distances = 0;
  last.emplace(CommandContext{.time = time,
                              .scripts = scripts,
                              .memory = memory,
                              .clock = {skew},
                              .sender = sender,
                              .connection = {sender.client},
                              .waiting = waiting});
  try {
    return shown(run_command(keys, words, *last));
  } catch (const DesignMistake& mistake) {
    return std::string("!") + mistake.what();
  }
}

std::string RedisTest::run(std::string_view line) {
  std::istringstream stream{std::string(line)};
  Words words;
  for (std::string word; stream >> word;) words.push_back(word);
  return send(words);
}

std::string RedisTest::eval(std::string_view script) {
  return send({"EVAL", std::string(script), "1", "k", "a", "b"});
}

void RedisTest::expect_commands(std::initializer_list<Case> cases) {
  for (const Case& each : cases) EXPECT_EQ(run(each.input), each.reply) << each.input;
}

void RedisTest::expect_scripts(std::initializer_list<Case> cases) {
  for (const Case& each : cases) EXPECT_EQ(eval(each.input), each.reply) << each.input;
}

}  // namespace locklab
