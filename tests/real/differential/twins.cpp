#include "tests/real/differential/twins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/servers/redis/commands/sessions.hpp"
#include "model/servers/redis/commands/table.hpp"
#include "model/support/error.hpp"
#include "real/replay/replies.hpp"

namespace locklab::real {
namespace {

using namespace std::chrono_literals;

constexpr std::array kChannels{"both", "both", "one"};  // one for each subscriber

void expect_same(std::string_view what, const Reply& modelled, const Reply& real) {
  if (agree(modelled, real)) return;
  throw Difference{
      fmt::format("{}: the model has {}, the server {}", what, reply_text(modelled), reply_text(real))};
}

Reply sorted(Reply reply) {
  std::ranges::sort(reply.items, {}, &Reply::bytes);
  return reply;
}

// Sorts what Redis gives in no order. `queue` is what an EXEC would run.
Reply comparable(Reply reply, const Words& words, const std::vector<Words>& queue) {
  const redis::Command& command = *redis::find_command(words);
  if (command.name == "EXEC" && reply.items.size() == queue.size()) {
    for (std::size_t at = 0; at < queue.size(); ++at)
      reply.items[at] = comparable(reply.items[at], queue[at], {});
  }
  return command.traits.ordered ? reply : sorted(reply);
}

// It is read from the model's state, so that no command can hide a fault of another.
Reply contents_of(const Entry& entry) {
  if (entry.type == KeyType::string) return Reply::text(entry.value);
  std::vector<Reply> items;
  for (const Member& member : entry.members) {
    items.push_back(Reply::text(member.name));
    if (entry.type == KeyType::hash || entry.type == KeyType::zset)
      items.push_back(Reply::text(member.value));
  }
  return Reply::array(std::move(items));
}

// A key of any other type refuses it.
Words reader_of(const Entry& entry) {
  switch (entry.type) {
    case KeyType::string:
      return {"GET", entry.key};
    case KeyType::hash:
      return {"HGETALL", entry.key};
    case KeyType::list:
      return {"LRANGE", entry.key, "0", "-1"};
    case KeyType::set:
      return {"SMEMBERS", entry.key};
    case KeyType::zset:
      return {"ZRANGE", entry.key, "0", "-1", "WITHSCORES"};
  }
  broken("a key has a type");
}

}  // namespace

Twins::Twins(const std::filesystem::path& program, Expiry expiry) : expiry_(expiry), server_({program, 30s}) {
  if (expiry == Expiry::active) {
    server_.order({"CONFIG", "SET", "hz", "500"});
    server_.order({"DEBUG", "SET-ACTIVE-EXPIRE", "1"});
  }
  for (std::size_t count = 0; count < kConnections; ++count) {
    connection_ids_.push_back(
        std::to_string(connections_.emplace_back(server_.connect()).call({"CLIENT", "ID"}).number));
  }
}

void Twins::reset() {
  keys_ = {};
  memory_ = {};
  for (Connection& connection : connections_) connection.call({"RESET"});
  server_.order({"FLUSHALL"});
  move_to({});
  server_.order({"SCRIPT", "FLUSH"});
  for (std::size_t at = 0; at < kChannels.size(); ++at) {
    if (at == subscribers_.size()) subscribers_.push_back(server_.connect());
    // A sequence that ended in a difference leaves messages unread.
    subscribers_[at].send({"SUBSCRIBE", kChannels.at(at)});
    while (subscribers_[at].receive().items.at(0).bytes != "subscribe") continue;
    memory_.subscriptions.push_back({.channel = kChannels.at(at)});
  }
}

void Twins::move_to(Instant at) {
  time_.move_to(at);
  server_.set_clock(wall_reading(at, {}));
  if (expiry_ == Expiry::on_touch) return;
  const auto live = std::ranges::count_if(keys_.entries, [&](const Entry& it) { return !is_swept(it); });
  // DBSIZE touches no key.
  server_.await("sweep its keys", [&] { return server_.order({"DBSIZE"}).number <= live; });
}

bool Twins::is_swept(const Entry& entry) const {
  return expiry_ == Expiry::active && entry.expires && KnownTimeline::instant(*entry.expires) < now();
}

std::optional<Reply> Twins::send(std::size_t connection, const Words& words) {
  const ThreadId owner{static_cast<ClientId>(connection)};
  const Session* session = redis::session_of(memory_, owner);
  const bool queuing = session != nullptr && session->queuing;
  if (const auto wait = as_wait(words); wait && wait->replicas > 0 && !queuing) return std::nullopt;
  const std::vector<Words> queue = queuing ? session->queue : std::vector<Words>{};

  CommandContext context{.time = time_, .scripts = scripts_, .memory = memory_, .connection = owner};
  auto before = std::pair{keys_, memory_};
  Reply modelled;
  try {
    modelled = run_command(keys_, words, context);
  } catch (const DesignMistake&) {
    std::tie(keys_, memory_) = std::move(before);
    return std::nullopt;
  }
  connections_[connection].send(words);
  if (context.blocks_for) time_out(connection, *context.blocks_for);
  const Reply real = connections_[connection].receive();
  expect_same("the reply", comparable(modelled, words, queue), comparable(real, words, queue));
  return modelled;
}

// The server must still be waiting at the limit, and give up 1 ms later.
void Twins::time_out(std::size_t connection, Millis limit) {
  server_.settle();
  move_to(now() + limit);
  server_.settle();
  if (const auto early = connections_[connection].poll()) {
    throw Difference{fmt::format("the model blocks for {} ms, and the server has answered {}", limit.count(),
                                 reply_text(*early))};
  }
  if (limit > 0ms) {
    move_to(now() + 1ms);
    server_.settle();
  }
  const bool waited_on = server_.order({"CLIENT", "UNBLOCK", connection_ids_[connection]}).number == 1;
  if (!waited_on || limit == 0ms) return;
  connections_[connection].receive();
  throw Difference{fmt::format("the model blocks for {} ms, and the server for longer", limit.count())};
}

void Twins::compare_contents() {
  compare_messages();
  move_to(now());
  std::erase_if(keys_.entries, [&](const Entry& it) { return is_swept(it); });
  // Back then every key was alive, so those that have expired untouched are compared too.
  server_.set_clock(WallInstant{1ms});
  std::vector<Reply> names;
  for (const Entry& entry : keys_.entries) names.push_back(Reply::text(entry.key));
  expect_same("the keys", Reply::array(names), sorted(server_.order({"KEYS", "*"})));
  for (const Entry& entry : keys_.entries) compare_key(entry);
}

void Twins::compare_key(const Entry& entry) {
  const Words reader = reader_of(entry);
  expect_same(command_text(reader), comparable(contents_of(entry), reader, {}),
              comparable(server_.control().call(reader), reader, {}));
  const Millis expires =
      entry.expires ? wall_reading(KnownTimeline::instant(*entry.expires), {}).time_since_epoch() : -1ms;
  expect_same("the expiry time of " + entry.key, Reply::integer(expires.count()),
              server_.order({"PEXPIRETIME", entry.key}));
}

void Twins::compare_messages() {
  for (std::size_t at = 0; at < subscribers_.size(); ++at) {
    Reply modelled = Reply::array({});
    for (const std::string& message : memory_.subscriptions[at].inbox)
      modelled.items.push_back(Reply::text(message));
    Reply real = Reply::array({});
    for (Reply next = subscribers_[at].call({"PING"}); next.items.at(0).bytes == "message";
         next = subscribers_[at].receive()) {
      real.items.push_back(next.items.at(2));
    }
    expect_same("the messages", modelled, real);
  }
}

}  // namespace locklab::real
