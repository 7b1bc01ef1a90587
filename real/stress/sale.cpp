#include "real/stress/sale.hpp"

#include <algorithm>

#include "model/support/error.hpp"
#include "real/stress/checker.hpp"
#include "real/stress/fault_plan.hpp"
#include "real/stress/masters.hpp"
#include "real/stress/timings.hpp"
#include "real/stress/workers.hpp"
#include "real/zookeeper/client.hpp"
#include "sim/random/random_search.hpp"
#include "sim/survey/lock_lifetime.hpp"
#include "sim/survey/survey.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kSetupNeverEnds{"setup() does not end", "setup() 没有结束"};
constexpr DiagnosticId<> kSaleNeedsReplica{"a failover needs a replica to promote: add --replicas 1",
                                           "主从切换需要有从节点可以提升：请加上 --replicas 1"};
constexpr DiagnosticId<> kSaleNeedsClients{
    "a crash would leave no client to go on with the sale: give --clients and --concurrency of 2 or more",
    "宕机之后就没有客户端继续秒杀了：请把 --clients 和 --concurrency 设为 2 或更大"};
constexpr DiagnosticId<1> kSaleTooConcurrent{
    "a client process serves at most {0} requests at once: lower --concurrency, or raise --clients",
    "一个客户端进程最多同时处理 {0} 个请求：请降低 --concurrency，或提高 --clients"};
constexpr DiagnosticId<2> kLockLivesTooLong{
    "a fault must outlast the design's lock, which lives for {0}, and a sale waits for {1} at most: give the "
    "lock "
    "lock.ttl as its TTL, or use locklab test",
    "故障必须比设计的锁持续得更久，而这把锁的有效期是 {0}，压测最多只等 {1}：请把锁的过期时间写成 "
    "lock.ttl，或改用 locklab test"};
constexpr DiagnosticId<3> kSessionNotGranted{
    "ZooKeeper would not grant a session of {0}, so the sale would not have that lease: give a --lease from "
    "{1} to {2}",
    "ZooKeeper 不会批准 {0} 的会话超时，秒杀用的就不是这个过期时间了：请把 --lease 设在 {1} 到 {2} 之间"};

}  // namespace locklab::err

namespace locklab::real::stress {
namespace {

constexpr int kMostAtOnce =
    500;  // in one client: a mutex wakes all who wait, and a step's actions are limited

struct NeedsZooKeeper {};

struct OwnTimes {
  Millis lifetime{};  // of the lock
  Millis longest{};   // of all that a request may be waiting out
};

// It deals the requests, serves the shop and strikes the faults, all on one thread.
class Sale {
 public:
  Sale(const Design& design, const Scenario& scenario, const SaleOptions& options, OwnTimes times,
       bool with_zookeeper)
      : result_{design, scenario, options.load, times.lifetime},
        longest_wait_(times.longest),
        scenario_(scenario),
        options_(options),
        workers_(design, scenario, options.load.retry),
        masters_({find_server(options.server), kServerTimeout}, scenario),
        checker_(scenario, options.database,
                 [this](const Message::Head& caller, const Reply& reply) {
                   workers_.send(caller.client, Message::answer(caller.slot, reply));
                 }),
        plan_(scenario, times.lifetime, options.load.requests) {
    for (int node = 0; node < scenario.nodes; ++node) announce(static_cast<NodeId>(node));
    if (with_zookeeper)
      workers_.send_to_all({{Message::Kind::zookeeper}, {zookeeper_.emplace(kServerTimeout).address()}});
    for (int place = 0; place < options.load.concurrency; ++place)
      free_.push_back({place % scenario.clients, place / scenario.clients});
  }

  StressResult run() {
    set_up();
    prepare_fault();
    start_ = std::chrono::steady_clock::now();
    while (result_.requests.ended + result_.requests.lost < result_.load.requests && !stands_still()) {
      follow_plan();
      deal();
      listen();
      if (options_.progress) options_.progress(result_.requests.ended);
    }
    result_.duration = now();
    if (is_jammed()) result_.jammed = result_.load.requests - result_.requests.ended - result_.requests.lost;
    if (!stands_still() && turned_away_ > 0 && can_jam()) result_.jammed = turned_away_;
    return close();
  }

 private:
  struct Place {
    int client = 0;
    int slot = 0;
  };
  struct Running {
    int client = 0;
    Micros began{};
    bool granted = false;
  };

  // It stands at zero during setup().
  [[nodiscard]] Micros now() const {
    return start_ ? std::chrono::ceil<Micros>(std::chrono::steady_clock::now() - *start_) : Micros{};
  }

  void announce(NodeId node) {
    workers_.send_to_all({{.kind = Message::Kind::node, .number = static_cast<std::int64_t>(index(node))},
                          {masters_.address(node)}});
  }

  void set_up() {
    const int client = scenario_.clients;
    running_[kSetup] = {client};
    workers_.send(client, {{.kind = Message::Kind::begin, .request = kSetup}});
    while (!running_.empty()) {
      if (stands_still()) throw InputError(describe(DesignMistake(err::kSetupNeverEnds()), result_.design));
      listen();
    }
    workers_.kill(client);
    checker_.client_died(client, now());
  }

  void deal() {
    const std::int64_t admitted = plan_.admitted(now());
    for (std::size_t left = free_.size(); left > 0 && begun_ < admitted; --left) {
      const Place place = free_.front();
      free_.pop_front();
      if (place.client == stopped_) {
        free_.push_back(place);
        continue;
      }
      running_[++begun_] = {place.client, now()};
      workers_.send(place.client, {{Message::Kind::begin, place.slot, begun_}});
    }
  }

  void listen() {
    constexpr Millis kTick{5};
    constexpr Millis kLongestTurn{100};  // so that Ctrl-Z is not taken for a sale that stands still
    constexpr Millis kCheckPeriod{500};
    constexpr int kMessagesATurn = 32;
    const auto began = std::chrono::steady_clock::now();
    workers_.await(kTick);
    for (int count = 0; count < kMessagesATurn; ++count) {
      const std::optional<Message> message = workers_.receive();
      if (!message) break;
      hear(*message);
    }
    checker_.end_waits(now());
    const auto ended = std::chrono::steady_clock::now();
    quiet_ += std::min<Micros>(std::chrono::ceil<Micros>(ended - began), kLongestTurn);
    if (ended < next_check_) return;
    masters_.check();
    next_check_ = ended + kCheckPeriod;
  }

  [[nodiscard]] Millis patience() const {
    return 2 * result_.lifetime + longest_wait_ + scenario_.work + scenario_.attempts * result_.load.retry +
           Millis{2'000};
  }
  [[nodiscard]] bool stands_still() const { return quiet_ > patience(); }

  // A request that hangs once it has left the lock, or that takes it again and again, jams nothing.
  [[nodiscard]] bool is_jammed() const {
    const bool is_wanted = checker_.is_anybody_inside() ||
                           std::ranges::any_of(running_, [](const auto& it) { return !it.second.granted; });
    return stands_still() && is_wanted && now() - last_entry_ > result_.lifetime;
  }

  // Requests that do without the lock may only have found all sold, so the model must know of a jam too.
  [[nodiscard]] bool can_jam() const {
    constexpr std::uint64_t kRuns = 1'000;
    Scenario small = scenario_to_search(result_.design, scenario_);
    small.faults = scenario_.faults;
    small.properties = {Property::stuck};
    return first_violation(random_search(result_.design, small, {.runs = kRuns})) != nullptr;
  }

  void hear(const Message& message) {
    switch (message.head.kind) {
      case Message::Kind::shop:
        return checker_.shop(message, now());
      case Message::Kind::work:
        return begin_work(message.head);
      case Message::Kind::entered:
        running_.at(message.head.request).granted = true;
        last_entry_ = now();
        turned_away_ = 0;
        return checker_.entered(message);
      case Message::Kind::left:
        return checker_.left(message);
      case Message::Kind::ended:
        if (message.head.slot < scenario_.threads) end_request(message);
        return checker_.ended(message, now());
      case Message::Kind::mistake:
        throw InputError(describe(
            DesignMistake(Diagnostic::verbatim(message.words[0]), static_cast<int>(message.head.number)),
            result_.design));
      case Message::Kind::trouble:
        throw InputError(Diagnostic::verbatim(message.words[0]));
      case Message::Kind::needs_zookeeper:
        throw NeedsZooKeeper{};
      case Message::Kind::node:
      case Message::Kind::zookeeper:
      case Message::Kind::begin:
      case Message::Kind::answer:
        broken("a client gives no orders");
    }
  }

  void end_request(const Message& message) {
    const Running request = running_.extract(message.head.request).mapped();
    quiet_ = {};
    if (message.head.request == kSetup) return;
    const Micros at = now();
    timed_.push_back({at, at - request.began});
    ++result_.requests.ended;
    if (request.granted) ++result_.requests.granted;
    if (!request.granted && request.began - last_entry_ > result_.lifetime && !checker_.is_anybody_inside())
      ++turned_away_;
    if (!message.words[0].empty()) ++result_.requests.failed;
    free_.push_back({message.head.client, message.head.slot});
  }

  // Faults strike as work() begins, since that is when a lock is held.
  void begin_work(const Message::Head& worker) {
    Reply reply = Reply::integer(scenario_.work.count());
    std::optional<Fault> fault;
    if (start_) {
      fault = plan_.due();
    }
    if (fault == Fault::crash && crashed_ + 1 == scenario_.clients) fault.reset();
    if (fault == Fault::slow_work) reply.number += plan_.length().count();
    if (fault == Fault::exception) reply = Reply::failure("work() raised an exception");
    if (fault == Fault::pause) workers_.stop(stopped_ = worker.client);
    if (fault == Fault::crash) crash(worker.client);
    if (fault == Fault::failover) {
      fail_over();
    } else if (fault) {
      record({.fault = *fault, .client = static_cast<ClientId>(worker.client)});
    }
    workers_.send(worker.client, Message::answer(worker.slot, reply));
  }

  void record(StressResult::Strike strike) {
    strike.at = std::chrono::floor<Millis>(now());
    result_.strikes.push_back(strike);
    plan_.strike(now());
  }

  void crash(int client) {
    workers_.kill(client);
    ++crashed_;
    checker_.client_died(client, now());
    std::erase_if(free_, [&](const Place& place) { return place.client == client; });
    result_.requests.lost += static_cast<std::int64_t>(
        std::erase_if(running_, [&](const auto& entry) { return entry.second.client == client; }));
  }

  [[nodiscard]] NodeId doomed_node() const { return static_cast<NodeId>(failovers_ % scenario_.nodes); }

  void prepare_fault() {
    if (plan_.due() == Fault::failover) masters_.lag(doomed_node());
  }

  void fail_over() {
    const NodeId node = doomed_node();
    ++failovers_;
    record({.fault = Fault::failover, .node = node});
    masters_.fail_over(node);
    announce(node);
  }

  void follow_plan() {
    const Micros at = now();
    if (plan_.in_force(at)) {
      quiet_ = {};
      return;
    }
    if (stopped_ != kNone) workers_.resume(std::exchange(stopped_, kNone));
    // No work came. A design that uses WAIT lets none begin while a replica lags.
    if (plan_.due() && running_.empty() && begun_ == plan_.admitted(at))
      plan_.due() == Fault::failover ? fail_over() : plan_.pass_over();
    if (plan_.advance(at, begun_)) prepare_fault();
  }

  // Clients take a dead server for a fault, so a sale that outlived one has no result.
  StressResult close() {
    for (int client = 0; client < scenario_.clients; ++client) workers_.kill(client);
    masters_.check();
    if (zookeeper_) {
      const ZooKeeperClient proof_of_life(*zookeeper_, "");
      result_.zookeeper_version = zookeeper_->version();
    }
    result_.server_name = masters_.first().name();
    result_.server_version = masters_.first().version();
    result_.requests.unfinished = result_.load.requests - result_.requests.ended - result_.requests.lost;
    checker_.close(result_);
    add_timings(result_, timed_, checker_.order_times());
    return std::move(result_);
  }

  static constexpr int kNone = -1;

  StressResult result_;
  Millis longest_wait_;
  const Scenario& scenario_;
  const SaleOptions& options_;
  Workers workers_;
  Masters masters_;
  std::optional<ZooKeeperServer> zookeeper_;
  SaleChecker checker_;
  FaultPlan plan_;

  std::optional<std::chrono::steady_clock::time_point> start_;
  std::chrono::steady_clock::time_point next_check_;
  Micros quiet_{};  // since a request ended or a fault was in force
  Micros last_entry_{};
  std::int64_t turned_away_ = 0;  // requests that began a lease after that, and ended without the lock
  std::deque<Place> free_;
  std::map<std::int64_t, Running> running_;
  std::int64_t begun_ = 0;
  std::vector<Timed> timed_;
  int stopped_ = kNone;
  int crashed_ = 0;
  int failovers_ = 0;
};

// The model tells a mistake with the steps that led there, and stops an endless script, which would hang a
// real server.
void dry_run(const Design& design, const Scenario& sale) {
  Scenario scenario = scenario_to_search(design, sale);
  scenario.faults = {};
  scenario.properties = {Property::oversell};
  sweep(design, scenario, {.runs = 10});
}

OwnTimes own_times(const Design& design, const Scenario& sale) {
  constexpr Millis kLongestWait = std::chrono::minutes{5};
  Scenario small = scenario_to_search(design, sale);
  small.lease = sale.lease;
  small.work = sale.work;
  small = fit_to_design(design, small);
  OwnTimes times{lock_lifetime(design, small), sale.lease};
  for (const Millis own : small.durations) {
    if (own <= kLongestWait) times.longest = std::max(times.longest, own);
  }
  if (times.lifetime <= std::max(kLongestWait, sale.lease)) return times;
  if (sale.faults.meets({Fault::slow_work, Fault::crash, Fault::pause}))
    throw InputError(err::kLockLivesTooLong(duration_text(times.lifetime), duration_text(kLongestWait)));
  return {times.longest, times.longest};
}

void require_possible(const Scenario& scenario) {
  require_faults(Driver::stress, scenario.faults);
  if (scenario.faults.has(Fault::failover) && scenario.replicas == 0)
    throw InputError(err::kSaleNeedsReplica());
  if (scenario.faults.has(Fault::crash) && scenario.clients == 1) throw InputError(err::kSaleNeedsClients());
  if (scenario.threads > kMostAtOnce) {
    throw InputError(err::kSaleTooConcurrent(kMostAtOnce));
  }
}

}  // namespace
}  // namespace locklab::real::stress

namespace locklab {

StressResult hold_sale(const Design& design, Scenario scenario, const SaleOptions& options) {
  using real::stress::Sale;
  real::stress::dry_run(design, scenario);
  const real::stress::OwnTimes times = real::stress::own_times(design, scenario);
  scenario.clients = std::min(scenario.clients, options.load.concurrency);
  scenario.threads = (options.load.concurrency + scenario.clients - 1) / scenario.clients;
  real::stress::require_possible(scenario);
  real::allow_many_descriptors();
  try {
    return Sale(design, scenario, options, times, false).run();
  } catch (const real::stress::NeedsZooKeeper&) {
    constexpr Millis kShortest = real::ZooKeeperServer::kShortestSession;
    constexpr Millis kLongest = real::ZooKeeperServer::kLongestSession;
    if (scenario.lease < kShortest || scenario.lease > kLongest)
      throw InputError(err::kSessionNotGranted(duration_text(scenario.lease), duration_text(kShortest),
                                               duration_text(kLongest)));
    // It takes seconds to start, which must not count as latency, so the sale begins afresh.
    return Sale(design, scenario, options, times, true).run();
  }
}

}  // namespace locklab
