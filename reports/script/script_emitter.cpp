#include "reports/script/script_emitter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <concepts>
#include <utility>

#include "model/servers/redis/commands/table.hpp"
#include "model/servers/shop/calls.hpp"
#include "model/support/error.hpp"
#include "model/support/overloaded.hpp"
#include "model/support/text.hpp"
#include "reports/script/spelling.hpp"
#include "reports/words/display_names.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kCannotScript{"a script cannot express {0}: {1}", "脚本无法表达{0}：{1}"};
constexpr DiagnosticId<> kUseReal{"locklab replay --real runs it on real servers",
                                  "可用 locklab replay --real 在真实服务器上运行"};
constexpr DiagnosticId<> kASubscription{"a subscription", "订阅"};
constexpr DiagnosticId<1> kAShortKey{
    "a key with only {0} to live, which may run out between two of its commands",
    "只剩 {0} 的键，它可能在两条命令之间过期"};
constexpr DiagnosticId<> kLongerLease{"search with a longer --lease, or use locklab replay --real",
                                      "请用更长的 --lease 搜索，或改用 locklab replay --real"};
constexpr DiagnosticId<1> kABlockingCall{"a {0} that blocks", "会阻塞的 {0}"};
constexpr DiagnosticId<> kADrift{"a server's clock drift", "服务器的时钟漂移"};
constexpr DiagnosticId<> kNoScript{"leave out --script", "请去掉 --script"};
constexpr DiagnosticId<1> kManyConnections{"over {0} connections and servers", "超过 {0} 个连接和服务器"};
constexpr DiagnosticId<1> kServersClock{"{0}, which goes by the server's own clock",
                                        "依赖服务器自身时钟的 {0}"};
constexpr DiagnosticId<1> kUnorderedReply{"the reply of {0}, which has no fixed order",
                                          "顺序不固定的 {0} 的回复"};
constexpr DiagnosticId<> kNestedError{"an error inside a reply", "回复里嵌套的错误"};
constexpr DiagnosticId<1> kAnAbandonedCall{"a {0} whose sender has given up", "发送方已经放弃的 {0}"};
constexpr DiagnosticId<1> kWithTransactions{"{0} in a run with transactions", "含事务的运行里的 {0}"};
constexpr DiagnosticId<1> kAShopCall{"the shop's db.{0}", "商店的 db.{0}"};
constexpr DiagnosticId<> kWaitCountsLagging{"a WAIT that counts a replica which has begun to lag",
                                            "把已落后的从节点算在内的 WAIT"};
constexpr DiagnosticId<1> kLongWait{"a WAIT that blocks for over {0}", "阻塞超过 {0} 的 WAIT"};
constexpr DiagnosticId<> kVaryingWait{"a WAIT for fewer replicas than have the write, whose reply may vary",
                                      "所等从节点少于已收到写入的从节点的 WAIT，它的回复不固定"};
constexpr DiagnosticId<1> kACallTo{"a call to {0}", "对 {0} 的调用"};
constexpr DiagnosticId<> kVersionedWait{"a WAIT whose reply depends on the server's version",
                                        "回复取决于服务器版本的 WAIT"};
constexpr DiagnosticId<> kHastyWait{"a WAIT in a transaction or a script, whose reply may vary",
                                    "事务或脚本里的 WAIT，它的回复不固定"};

}  // namespace locklab::err

namespace locklab {
namespace {

constexpr Millis kShortestTtl{1'000};
constexpr Millis kHeldTtl{400'000'000'000};  // tools.sh takes a longer one for one that it has held already
constexpr Millis kLongestWait{5'000};
constexpr int kMostNames = 200;  // each is a process with two pipes

template <class Kind, class... Kinds>
concept AnyOf = (std::same_as<Kind, Kinds> || ...);

[[noreturn]] void cannot_script(const Diagnostic& what, const Diagnostic& cure = err::kUseReal()) {
  throw InputError(err::kCannotScript(what, cure));
}

void require_scriptable(Service service) {
  if (service == Service::channel) cannot_script(err::kASubscription());
  const std::optional<NodeId> server = info_of(service).server;
  if (server && server != kShop) cannot_script(err::kACallTo(DisplayNames({}).name(*server).en));
}

void require_time_to_act(Millis ttl) {
  if (ttl >= kShortestTtl) return;
  cannot_script(err::kAShortKey(duration_text(ttl)), err::kLongerLease());
}

// The first of `names` that is the command, one of its options, or a quoted word of its script.
std::optional<std::string_view> first_used(const Words& words, const std::string& loaded_scripts,
                                           std::initializer_list<std::string_view> names) {
  const std::string command = folded(words[0]);
  const bool has_options = command == "set" || command == "getex" || command.ends_with("expire");
  std::string script = command == "evalsha" ? loaded_scripts : "";
  if (command == "eval" && words.size() > 1) script = folded(words[1]);
  for (const std::string_view name : names) {
    const std::string word = folded(name);
    const auto is_word = [&](const std::string& given) { return folded(given) == word; };
    const auto is_quoted = [&](char quote) { return script.find(quote + word + quote) != std::string::npos; };
    const std::size_t first_option = std::min<std::size_t>(command == "getex" ? 2 : 3, words.size());
    if (command == word || is_quoted('\'') || is_quoted('"') ||
        (has_options && std::ranges::any_of(std::span(words).subspan(first_option), is_word)))
      return name;
  }
  return std::nullopt;
}

bool holds_error(const Reply& reply) {
  return std::ranges::any_of(
      reply.items, [](const Reply& item) { return item.kind == Reply::Kind::error || holds_error(item); });
}

std::string thread_name(ThreadId thread) {
  if (thread.client == kSetupClient) return "setup";
  return letter(thread.client) + (thread.slot > 0 ? std::to_string(thread.slot + 1) : "");
}

}  // namespace

std::string ScriptEmitter::begin() {
  write({"start", "shop"});
  for (int product = 1; product <= scenario_.products; ++product)
    write({"look", "shop", "\"OK\"", fmt::format("SET stock:{} {}", product, scenario_.stock)});
  buyers_[{kSetupClient}] = {1, scenario_.users > 0 ? 1 : 0};
  for (int number = 0; number < scenario_.nodes; ++number) {
    nodes_.push_back({.server = server_name("redis", static_cast<NodeId>(number)),
                      .replicas = std::vector<ReplicaPlan>(scenario_.replicas)});
    write({"start", nodes_.back().server});
  }
  return std::exchange(lines_, {});
}

std::string ScriptEmitter::lines_for(const Event& event) {
  now_ = event.at;
  act_on(event.what);
  if (!std::holds_alternative<event::KeyChanged>(event.what))
    after_call_ = std::holds_alternative<event::Answered>(event.what);
  return std::exchange(lines_, {});
}

// A connection that the run closes is just never used again.
void ScriptEmitter::act_on(const Event::What& what) {
  using namespace event;
  std::visit(Overloaded{
                 [&](const Arrived& request) {
                   ++requests_;
                   buyers_[request.thread] = {request.product, request.user > 0 ? request.user : requests_};
                 },
                 [&](const Spawned& child) { buyers_[child.thread] = buyers_.at(child.parent); },
                 [&](const Ended& ended) {
                   std::erase_if(connections_,
                                 [&](const auto& entry) { return entry.first.first == ended.thread; });
                 },
                 [&](const Blocked& blocked) {
                   require_scriptable(blocked.call.service);
                   if (!as_wait(blocked.call.words))
                     cannot_script(err::kABlockingCall(cli_word(blocked.call.words[0])));
                 },
                 [&](const Answered& answered) {
                   require_scriptable(answered.call.service);
                   answered.call.service == Service::shop ? call_shop(answered) : call_redis(answered);
                 },
                 [&]<AnyOf<Failed, TimedOut> Loss>(const Loss& loss) {
                   connections_.erase({loss.thread, loss.call.server()});
                 },
                 [&](const Reconnected& anew) { connections_.erase({anew.thread, anew.node}); },
                 [&](const Cancelled& cancel) {
                   if (cancel.node) connections_.erase({cancel.thread, *cancel.node});
                 },
                 [](const WaitScoped&) { cannot_script(err::kVersionedWait()); },
                 [&](const Abandoned& late) {
                   const auto used = connections_.extract({late.thread, late.node});
                   abandoned_[late.message] = used ? used.mapped() : connection_name(late.thread, late.node);
                 },
                 [&](const KeyChanged& change) { check_key(change); },
                 [&](const KeyExpired& expiry) {
                   NodePlan& node = nodes_.at(index(expiry.node));
                   node.keys.erase(expiry.key);
                   write({"expire", node.server, cli_word(expiry.key)});
                 },
                 [&](const ShopChanged& shop) {
                   write({"ask", "script", "shop", fmt::format(R"("{}","{}")", shop.stock, shop.orders),
                          fmt::format("MGET stock:{0} orders:{0}", shop.product)});
                 },
                 [&](const ReplicaLagged& lagged) { lag(lagged.node, lagged.replica); },
                 [&](const Promoted& promotion) { promote(promotion.node, promotion.replica); },
                 [&](const DiskLagged& lagged) {
                   NodePlan& node = nodes_.at(index(lagged.node));
                   node.disk = node.keys;
                   node.saved_by = node.server;
                   write({"save_to_disk", node.server});
                 },
                 [&](const Restarted& restarted) { restart(restarted.node); },
                 [&](const Evicted& eviction) {
                   write({"ask", "script", nodes_.at(index(eviction.node)).server, "1",
                          cli_line({"DEL", eviction.key})});
                 },
                 [&](const ServerClockJumped& jump) { jump_clock(jump.node, jump.amount); },
                 [](const ServerClockDrifted&) { cannot_script(err::kADrift(), err::kNoScript()); },
                 // The others show only in which commands reach a server, and when.
                 [](const auto&) {},
             },
             what);
}

void ScriptEmitter::write(std::initializer_list<std::string_view> words) {
  Words quoted;
  std::ranges::transform(words, std::back_inserter(quoted), bash_word);
  lines_ += fmt::format("{}\n", fmt::join(quoted, " "));
}

std::string ScriptEmitter::fresh_name(const std::string& base) {
  if (++named_ > kMostNames) cannot_script(err::kManyConnections(kMostNames));
  const int count = ++names_[base];
  return count == 1 ? base : fmt::format("{}.{}", base, count);
}

std::string ScriptEmitter::server_name(std::string_view role, NodeId node) {
  return fresh_name(scenario_.nodes > 1 ? fmt::format("{}{}", role, index(node) + 1) : std::string(role));
}

// "A" for the thread's first connection to each node, then "A.2".
std::string ScriptEmitter::connection_name(ThreadId thread, NodeId node) {
  const std::string unique = fresh_name(fmt::format("{}@{}", index(node), thread_name(thread)));
  return unique.substr(unique.find('@') + 1);
}

std::string ScriptEmitter::connection(const event::Answered& answered) {
  if (answered.message) return abandoned_.at(*answered.message);
  std::string& name = connections_[{answered.thread, answered.call.node}];
  if (name.empty()) name = connection_name(answered.thread, answered.call.node);
  return name;
}

// ---- Calls ----

void ScriptEmitter::call_redis(const event::Answered& answered) {
  const Words& words = answered.call.words;
  const Reply& reply = answered.reply;
  const std::string command = folded(words[0]);
  if (command == "eval" || command == "script") scripts_ += folded(fmt::format("{}", fmt::join(words, " ")));
  has_transactions_ = has_transactions_ || command == "watch" || command == "multi";

  if (const auto name = first_used(words, scripts_, {"TIME", "EXPIREAT", "PEXPIREAT", "EXAT", "PXAT"}))
    cannot_script(err::kServersClock(*name));
  if (const redis::Command* known = redis::find_command(words);
      known != nullptr && !known->traits.ordered && reply.items.size() > 1)
    cannot_script(err::kUnorderedReply(known->name));
  if (first_used(words, scripts_, {"WAIT"}) && (!as_wait(words) || reply.kind == Reply::Kind::status))
    cannot_script(err::kHastyWait());
  if (holds_error(reply)) cannot_script(err::kNestedError());
  if (answered.message && (as_wait(words) || command.starts_with('b')))
    cannot_script(err::kAnAbandonedCall(cli_word(words[0])));
  if (const auto wait = as_wait(words); wait && reply.kind == Reply::Kind::integer)
    prepare_wait(answered, *wait);

  const auto reader = first_used(words, scripts_, {"TTL", "PTTL", "GT", "LT"});
  // To age a key would fail a WATCH of it, and a queued command reads the TTL later.
  if (reader && has_transactions_) cannot_script(err::kWithTransactions(*reader));
  if (reader) age_keys(answered);
  const bool runs_down = reader && reply.kind == Reply::Kind::integer && reply.number > 1;
  write({"ask", connection(answered), nodes_.at(index(answered.call.node)).server,
         (runs_down ? "~" : "") + cli_reply(reply), cli_line(words)});
}

void ScriptEmitter::call_shop(const event::Answered& answered) {
  const Words& words = answered.call.words;
  const shop::Statement statement = shop::statement_of(words);
  const auto* read = std::get_if<shop::ReadStock>(&statement);
  const auto* sell = std::get_if<shop::Sell>(&statement);
  if (!(read != nullptr && !read->for_update) && !(sell != nullptr && !sell->version) &&
      !shop::is_any<shop::Decrement, shop::AddOrder, shop::CountOrders>(statement))
    cannot_script(err::kAShopCall(words[0]));
  const auto [product, user] = buyers_.at(answered.thread);
  const Reply reply = answered.reply.kind == Reply::Kind::failure ? Reply::error("STALE") : answered.reply;
  write({"shop", thread_name(answered.thread), cli_reply(reply),
         fmt::format("{} {} {}", product, user, cli_line(words))});
}

// A WAIT that blocks is sent when it gives up, and takes its real time.
void ScriptEmitter::prepare_wait(const event::Answered& answered, const WaitRequest& wait) {
  attach_replicas(answered.call.node);
  const auto connected = std::ranges::count_if(nodes_.at(index(answered.call.node)).replicas,
                                               [](const ReplicaPlan& replica) { return !replica.behind; });
  if (answered.reply.number > connected) cannot_script(err::kWaitCountsLagging());
  if (answered.was_blocked && wait.limit > kLongestWait)
    cannot_script(err::kLongWait(duration_text(kLongestWait)));
  // WAIT returns as soon as enough replicas have answered, and then counts any number of the rest.
  if (answered.reply.number > wait.replicas) cannot_script(err::kVaryingWait());
}

void ScriptEmitter::age_keys(const event::Answered& answered) {
  const NodePlan& node = nodes_.at(index(answered.call.node));
  for (const auto& [key, expiry] : node.keys) {
    const Millis left = expiry - now_;
    if (left < kShortestTtl && std::ranges::count(answered.call.words, key) == 0) continue;
    require_time_to_act(left);
    write({"age", node.server, cli_word(key), std::to_string(left.count())});
  }
}

void ScriptEmitter::check_key(const event::KeyChanged& change) {
  NodePlan& node = nodes_.at(index(change.node));
  const auto before = node.keys.extract(change.key);
  const std::string key = cli_word(change.key);
  if (!change.value) return write({"look", node.server, "0", "EXISTS " + key});
  if (change.type == KeyType::string)
    write({"look", node.server, cli_reply(Reply::text(*change.value)), "GET " + key});
  if (!change.expires) return write({"look", node.server, "-1", "TTL " + key});
  node.keys[change.key] = *change.expires;
  if (!after_call_ || (before && before.mapped() == *change.expires)) return;
  const Millis ttl = *change.expires - now_;
  require_time_to_act(ttl);
  if (ttl < kHeldTtl) write({"lease", node.server, key, std::to_string(ttl.count())});
}

// ---- Faults of a node ----

// Replicas that keep up hold just what the master holds, so they start when the run first needs them.
void ScriptEmitter::attach_replicas(NodeId node) {
  for (ReplicaPlan& replica : nodes_.at(index(node)).replicas) {
    if (!replica.server.empty()) continue;
    replica.server = server_name("replica", node);
    write({"replicate", replica.server, nodes_[index(node)].server});
  }
}

void ScriptEmitter::lag(NodeId node, int replica) {
  NodePlan& plan = nodes_.at(index(node));
  if (plan.replicas.at(replica).behind) return;
  attach_replicas(node);
  plan.replicas[replica].behind = plan.keys;
  write({"cut_off", plan.replicas[replica].server, plan.server});
}

// Replicas go before their master, so that none dials a port which has been given up.
void ScriptEmitter::promote(NodeId node, int replica) {
  lag(node, replica);
  NodePlan& plan = nodes_.at(index(node));
  const ReplicaPlan heir = std::exchange(plan.replicas.at(replica), {});
  for (ReplicaPlan& other : plan.replicas) {
    if (!other.server.empty()) write({"kill_server", std::exchange(other, {}).server});
  }
  write({"kill_server", plan.server});
  take_over(plan, heir.server, heir.behind.value_or(Expiries{}));
}

void ScriptEmitter::restart(NodeId node) {
  NodePlan& plan = nodes_.at(index(node));
  const bool has_journal =
      scenario_.persistence == Persistence::everysec || scenario_.persistence == Persistence::always;
  const bool persistent = has_journal || plan.disk;
  if (persistent && !plan.disk) write({"save_to_disk", plan.saved_by = plan.server});
  for (ReplicaPlan& replica : plan.replicas) {
    if (!replica.server.empty() && !replica.behind) write({"kill_server", std::exchange(replica, {}).server});
  }
  write({"kill_server", plan.server});
  const std::string successor = server_name("redis", node);
  persistent ? write({"start", successor, plan.saved_by}) : write({"start", successor});
  take_over(plan, successor, persistent ? plan.disk.value_or(plan.keys) : Expiries{});
  plan.disk.reset();
}

// No event tells of the keys that expired in a copy while it was not in use.
void ScriptEmitter::take_over(NodePlan& node, std::string server, const Expiries& kept) {
  for (const auto& [key, expiry] : kept) {
    if (expiry < now_) write({"expire", server, cli_word(key)});
  }
  node.server = std::move(server);
  if (scenario_.persistence != Persistence::snapshot) node.disk.reset();
}

// Events follow for the master's own keys.
void ScriptEmitter::jump_clock(NodeId node, Millis amount) {
  const auto shift = [&](std::optional<Expiries>& copy) {
    if (!copy) return;
    for (auto& [key, expiry] : *copy) expiry -= amount;
  };
  shift(nodes_.at(index(node)).disk);
  for (ReplicaPlan& replica : nodes_[index(node)].replicas) shift(replica.behind);
}

}  // namespace locklab
