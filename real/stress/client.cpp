#include "real/stress/client.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <thread>

#include "model/lua/vm.hpp"
#include "model/servers/redis/commands/table.hpp"
#include "model/support/common_errors.hpp"
#include "model/support/text.hpp"
#include "real/stress/connection_pool.hpp"
#include "real/stress/message.hpp"
#include "real/zookeeper/client.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kSaleLacksServer{"a sale has no real server for {0}: use locklab test",
                                           "秒杀没有 {0} 的真实服务器：请改用 locklab test"};

}  // namespace locklab::err

namespace locklab::real::stress {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

class RemoteZooKeeper final : public ZooKeeperEndpoint {
 public:
  explicit RemoteZooKeeper(std::string address) : address_(std::move(address)) {}

  [[nodiscard]] std::string address() const override { return address_; }

  // Pauses are counted in place of the time, because the process may be stopped meanwhile.
  void await(std::string_view goal, const std::function<bool()>& done) const override {
    for (std::chrono::microseconds waited{}; !done(); waited += 50us) {
      if (waited > kServerTimeout) fail(fmt::format("did not {}", goal));
      std::this_thread::sleep_for(50us);
    }
  }

 private:
  std::string address_;
};

// What a thread waits for. With none of these it waits for the sale, or for another thread.
struct Waiting {
  std::optional<Steady::time_point> due;
  Reply when_due;
  std::shared_ptr<AsyncConnection> connection;
  std::optional<Call> call;  // to Redis, a channel or ZooKeeper
  bool to_work = false;      // the sale's answer says how long

  [[nodiscard]] bool watches() const { return call && call->service == Service::zookeeper; }
};

Waiting after(Millis time, Reply reply = {}) { return {Steady::now() + time, std::move(reply)}; }

Waiting until_timeout(const Call& call, std::optional<WaitLimit> limit, Reply if_late) {
  Waiting waiting = limit ? after(limit->fixed, std::move(if_late)) : Waiting{};
  waiting.call = call;
  return waiting;
}

std::optional<Reply> news_on(AsyncConnection& connection, const Call& call) {
  while (std::optional<Reply> reply = connection.take()) {
    if (call.service == Service::redis || reply->items.empty()) return reply;
    if (redis::channel_call(call.words).verb == redis::ChannelCall::Verb::subscribe)
      return Reply::status("OK");
    if (reply->items.front().bytes == "message") return reply->items.back();
  }
  if (connection.closed()) return Reply::failure("the connection to Redis was lost");
  return std::nullopt;
}

void tell_sale(const Sockets& sockets, Message message) {
  message.head.client = sockets.client;
  if (!send_message(sockets.to_sale, message, true)) _exit(1);
}

class Client final : public Answerer {
 public:
  Client(const Design& design, const Scenario& scenario, Millis retry, const Sockets& sockets)
      : scenario_(scenario),
        sockets_(sockets),
        design_(design, Values::exact),
        vm_(design_, scenario, {.most_threads = kMostThreads, .retry = retry}) {}

  void take_turn() {
    await_news();
    while (const std::optional<Message> message = receive_message(sockets_.from_sale)) obey(*message);
    std::vector<std::pair<int, Reply>> answered;
    const Steady::time_point now = Steady::now();
    for (auto& [slot, thread] : threads_) {
      if (std::optional<Reply> reply = reply_for(slot, thread.waiting, now))
        answered.emplace_back(slot, std::move(*reply));
    }
    for (const auto& [slot, reply] : answered) resume(slot, reply);
  }

  std::int64_t answer(const Question& question) override {
    const auto reading = [](auto now) { return std::chrono::floor<Millis>(now.time_since_epoch()).count(); };
    switch (question.kind) {
      case Question::Kind::token:
        return token_number(
            sockets_.client < scenario_.clients ? static_cast<ClientId>(sockets_.client) : kSetupClient,
            ++tokens_made_);
      case Question::Kind::wall_clock:
        return reading(std::chrono::system_clock::now());
      case Question::Kind::monotonic_clock:
        return reading(Steady::now());
      case Question::Kind::random:
        return std::uniform_int_distribution(question.first, question.second)(chance_);
      case Question::Kind::user:
        return user_for(running_, scenario_);
      case Question::Kind::product:
        return product_for(running_, scenario_);
      default:
        broken("only an exhaustive search keeps times open");
    }
  }

 private:
  struct ClientThread {
    std::int64_t request = 0;
    Waiting waiting;
  };

  void await_news() {
    constexpr auto kWatchPeriod = 250us;  // a watch fires on the library's own thread
    const Steady::time_point now = Steady::now();
    Steady::time_point until = now + 1h;
    std::vector<pollfd> sockets{{sockets_.from_sale.number(), POLLIN, 0}};
    std::vector<AsyncConnection*> connections;
    for (const auto& [slot, thread] : threads_) {
      const Waiting& waiting = thread.waiting;
      until = std::min(until, waiting.due.value_or(until));
      if (waiting.watches()) until = std::min(until, now + kWatchPeriod);
      if (!waiting.connection) continue;
      if (waiting.connection->has_news()) until = now;
      // Two threads may listen to one subscription, and a second read would block.
      if (waiting.call->service == Service::channel &&
          std::ranges::count(connections, waiting.connection.get()) > 0)
        continue;
      connections.push_back(waiting.connection.get());
      sockets.push_back({waiting.connection->socket(), POLLIN, 0});
    }
    const std::int64_t nanos = std::chrono::nanoseconds(std::max(until, now) - now).count();
    const timespec limit{.tv_sec = nanos / std::nano::den, .tv_nsec = nanos % std::nano::den};
    if (ppoll(sockets.data(), sockets.size(), &limit, nullptr) <= 0) return;
    for (std::size_t place = 0; place < connections.size(); ++place) {
      if (sockets[place + 1].revents != 0) connections[place]->read();
    }
  }

  std::optional<Reply> reply_for(int slot, Waiting& waiting, Steady::time_point now) {
    std::optional<Reply> reply;
    if (waiting.connection) reply = news_on(*waiting.connection, *waiting.call);
    if (waiting.watches() && (!zookeeper_ || zookeeper_->can_answer(zk::request_of(waiting.call->words))))
      reply = ask_zookeeper(slot, zk::request_of(waiting.call->words));
    if (!reply && waiting.due && *waiting.due <= now) reply = waiting.when_due;
    return reply;
  }

  void obey(const Message& message) {
    const Message::Head& head = message.head;
    if (head.kind == Message::Kind::node) {
      pool_.locate(static_cast<NodeId>(head.number), message.words[0]);
    } else if (head.kind == Message::Kind::zookeeper) {
      site_.emplace(message.words[0]);
    } else if (head.kind == Message::Kind::begin) {
      add_thread(head.slot, head.request);
      resume(head.slot, head.request == kSetup ? start_setup() : start_request());
    } else if (Waiting& waiting = threads_.at(head.slot).waiting;
               waiting.to_work && head.reply == Reply::Kind::integer) {
      waiting = after(Millis{head.number});
    } else {
      resume(head.slot, message.reply());
    }
  }

  void add_thread(int slot, std::int64_t request) {
    threads_[slot] = {request};
    ++threads_of_[request];
  }

  // All threads that run in one resume() serve the same request.
  void resume(int slot, const Reply& input) {
    threads_.at(slot).waiting = {};
    running_ = threads_.at(slot).request;
    for (const Action& action : vm_.resume(slot, input, *this)) take(action);
  }

  void take(const Action& action) {
    const auto wait = [&](Waiting waiting) { threads_.at(action.slot).waiting = std::move(waiting); };
    switch (action.kind) {
      case Action::Kind::call:
        return wait(send(action));
      case Action::Kind::sleep:
        return wait(after(action.duration));
      case Action::Kind::ready:
        return wait(after(0ms));
      case Action::Kind::work:
        if (scenario_.faults.empty()) return wait(after(scenario_.work));
        tell(Message::Kind::work, action);
        return wait({.to_work = true});
      case Action::Kind::spawn:
        return add_thread(action.slot, running_);
      case Action::Kind::end:
        return end_thread(action);
      case Action::Kind::enter:
        return tell(Message::Kind::entered, action, {action.text}, action.shared);
      case Action::Kind::leave:
        return tell(Message::Kind::left, action, {action.text});
      case Action::Kind::ask:
      case Action::Kind::grant:
      case Action::Kind::refuse:
      case Action::Kind::release:
      case Action::Kind::log:
      case Action::Kind::breach:
        return;
    }
  }

  void end_thread(const Action& action) {
    threads_.erase(action.slot);
    pool_.end_thread(action.slot, action.slot < scenario_.threads);
    const bool last = --threads_of_[running_] == 0;
    if (last) threads_of_.erase(running_);
    tell(Message::Kind::ended, action, {action.text}, last);
  }

  Waiting send(const Action& action) {
    const Call& call = action.call;
    switch (call.service) {
      case Service::redis:
        // Others could stop the server, or have it dial another.
        if (redis::find_command(call.words) == nullptr) {
          throw DesignMistake(err::kUnmodelledCommand(excerpt(call.words[0]), err::kUseListed()),
                              action.line);
        }
        return {.connection = pool_.send(action.slot, call, action.continues), .call = call};
      case Service::shop:
        tell(Message::Kind::shop, action, call.words);
        return {};
      case Service::channel:
        return use_channel(call);
      case Service::zookeeper:
        return use_zookeeper(action.slot, call);
      default:
        throw InputError(err::kSaleLacksServer(info_of(call.service).name));
    }
  }

  Waiting use_zookeeper(int slot, const Call& call) {
    const zk::Request request = zk::request_of(call.words);
    if (const auto* await = std::get_if<zk::Await>(&request.operation))
      return until_timeout(call, await->limit, Reply::integer(0));
    return after(0ms, ask_zookeeper(slot, request).value_or(Reply{}));
  }

  Waiting use_channel(const Call& call) {
    const redis::ChannelCall asked = redis::channel_call(call.words);
    if (asked.verb == redis::ChannelCall::Verb::unsubscribe) {
      pool_.unsubscribe(call.node, asked);
      return after(0ms, Reply::status("OK"));
    }
    Waiting waiting = until_timeout(call, asked.limit, {});
    waiting.connection = pool_.listen(call.node, asked);
    return waiting;
  }

  // The session is this process's own, so its heartbeats stop when the process does.
  std::optional<Reply> ask_zookeeper(int slot, const zk::Request& request) {
    if (!site_) {
      tell_sale(sockets_, {{Message::Kind::needs_zookeeper}});
      for (;;) pause();
    }
    if (!zookeeper_) zookeeper_.emplace(*site_, "", scenario_.lease);
    std::optional<Reply> reply = zookeeper_->call(request, slot);
    if (zookeeper_->expired()) zookeeper_.reset();
    return reply;
  }

  void tell(Message::Kind kind, const Action& action, Words words = {}, bool flag = false) const {
    tell_sale(sockets_, {{kind, action.slot, running_, flag ? 1 : 0}, std::move(words)});
  }

  const Scenario& scenario_;
  const Sockets& sockets_;
  CompiledDesign design_;
  Vm vm_;
  std::map<int, ClientThread> threads_;  // by slot
  std::map<std::int64_t, int> threads_of_;
  std::int64_t running_ = 0;  // the request
  int tokens_made_ = 0;
  std::mt19937_64 chance_{std::random_device{}()};
  ConnectionPool pool_;
  std::optional<RemoteZooKeeper> site_;
  std::optional<ZooKeeperClient> zookeeper_;
};

}  // namespace

void serve_requests(const Design& design, const Scenario& scenario, Millis retry, const Sockets& sockets) {
  try {
    Client client(design, scenario, retry, sockets);
    for (;;) client.take_turn();
  } catch (const DesignMistake& mistake) {
    tell_sale(sockets, {{.kind = Message::Kind::mistake, .number = mistake.line}, {mistake.what()}});
  } catch (const std::exception& error) {
    tell_sale(sockets, {{Message::Kind::trouble}, {error.what()}});
  } catch (...) {
    _exit(1);  // nothing may unwind into the parent's code
  }
  for (;;) pause();
}

}  // namespace locklab::real::stress
