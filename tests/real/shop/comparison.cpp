#include "tests/real/shop/comparison.hpp"

#include <fmt/format.h>

#include <random>

#include "model/servers/shop/shop.hpp"
#include "model/world/model_context.hpp"
#include "real/replay/replies.hpp"
#include "real/shop/mariadb_shop.hpp"
#include "tests/support/designs.hpp"

namespace locklab::real {
namespace {

constexpr int kConnections = 4;
constexpr int kUsers = 3;
constexpr int kSequence = 60;

// Gives every list of draws in turn.
struct NoAnswers final : Answerer {
  std::int64_t answer(const Question& /*question*/) override { broken("times are known"); }
};

class EveryVictim final : public KnownTimeline {
 public:
  std::int64_t draw(std::int64_t low, std::int64_t high) override {
    if (used_ == draws_.size()) draws_.emplace_back(low, high);
    return draws_[used_++].first;
  }
  bool next() {
    used_ = 0;
    while (!draws_.empty() && draws_.back().first == draws_.back().second) draws_.pop_back();
    if (!draws_.empty()) ++draws_.back().first;
    return !draws_.empty();
  }

 private:
  std::vector<std::pair<std::int64_t, std::int64_t>> draws_;
  std::size_t used_ = 0;
};

using Answers = std::map<int, Reply>;

struct Outcome {
  Shop shop;
  std::map<int, Words> blocked;
  Answers answers;
  bool operator==(const Outcome&) const = default;
};

std::string answers_text(const Answers& answers) {
  std::string text;
  for (const auto& [connection, reply] : answers)
    text += fmt::format(" {}={}", connection, reply_text(reply));
  return text;
}

class ShopSequence final : EventSink {
 public:
  ShopSequence(Database& real, ModelContext& context, std::mt19937_64& random, ShopComparison& totals)
      : real_(real), context_(context), random_(random), totals_(totals) {}

  void run(Isolation isolation) {
    outcomes_.emplace_back().shop.begin(context_.scenario);
    real_.reset(context_.scenario.products, context_.scenario.stock);
    real_.set_isolation(isolation);
    if (below(2) == 0) send(kConnections, {"unique_orders"});
    if (auto* server = dynamic_cast<MariaDbShop*>(&real_)) server->put_off_purge();
    send(kConnections, {"add_order"});
    send(kConnections, {"insert_lock", "b", "nobody"});
    for (int connection = 0; connection < kConnections; ++connection) deal(connection);
    for (int& weight : weights_) weight = below(4);
    for (int step = 0; step < kSequence && totals_.difference.empty(); ++step) take_step(below(kConnections));
  }

 private:
  int below(int count) { return static_cast<int>(random_() % count); }
  void deal(int connection) { deals_[connection] = kUsers * below(2) + (below(3) == 0 ? 2 : 0); }
  void tell(Event::What what) override { saw_snapshot_ |= std::holds_alternative<event::SnapshotRead>(what); }

  void take_step(int connection) {
    const auto& blocked = outcomes_.front().blocked;
    if (refused_.erase(connection) > 0 || below(40) == 0) return close(connection);
    if (!blocked.contains(connection)) return send(connection, some_statement(connection));
    if (blocked.at(connection)[0] == "get_lock" && below(3) == 0) give_up(connection);
  }

  Words some_statement(int connection) {
    const bool inside = real_.is_in_transaction(connection);
    if (below(inside ? 5 : 2) == 0)
      return {inside == (below(20) > 0) ? (below(2) == 0 ? "commit" : "rollback") : "begin"};
    if (inside && below(4) == 0) return {std::array{"stock", "version", "orders"}[below(3)]};
    const std::string key = below(3) == 0 ? "a" : "c";
    const auto number = [this] { return std::to_string(below(3)); };
    const std::vector<std::vector<Words>> kinds{
        {{"stock"}, {"stock"}, {"version"}, {"orders"}, {"add_order"}},
        {{"stock", number()},
         {"stock_for_update"},
         {"sell", number()},
         {"sell", number(), number()},
         {"sell_if_version", number(), number()},
         {"decrement"},
         {"decrement_if_positive"}},
        {{"insert_lock", key, number()},
         {"insert_lock", key, number()},
         {"delete_lock", key},
         {"delete_lock", key, number()}},
        {{"get_lock", key, "1000"}, {"get_lock", key, "0"}, {"release_lock", key}}};
    const int kind = below(std::ssize(kinds));
    if (below(4) > weights_[kind]) return some_statement(connection);
    const Words& chosen = kinds[kind][below(std::ssize(kinds[kind]))];
    return chosen[0] == "delete_lock" && may_await_purge(key) ? Words{"stock"} : chosen;
  }

  [[nodiscard]] bool may_await_purge(const std::string& key) const {
    const Shop& shop = outcomes_.front().shop;
    const auto deletes_it = [&](const ShopConnection& it) {
      return std::ranges::count(it.transaction.locks, key, &LockRow::key) > 0;
    };
    const auto count = deletions_.find(key);
    return count != deletions_.end() &&
           (count->second > 1 || std::ranges::none_of(shop.connections, deletes_it) ||
            ended_since_.contains(key));
  }

  // ---- Steps ----

  void send(int connection, const Words& words) {
    log_ += fmt::format("{} (deal {}): {} ->", connection, deals_[connection], fmt::join(words, " "));
    ++totals_.statements;
    sent_[connection] = words;
    const Scenario& scenario = context_.scenario;
    real_.send({words,
                {connection, connection == kConnections ? "setup" : "A", scenario.user_of(deals_[connection]),
                 scenario.product_of(deals_[connection]) + 1}});
    saw_snapshot_ = false;
    judge([&](Outcome& outcome, CallContext& context) {
      outcome.blocked[connection] = words;
      serve(outcome, connection, context);
    });
    totals_.snapshot_reads += saw_snapshot_ ? 1 : 0;
    totals_.waits += outcomes_.front().blocked.contains(connection) ? 1 : 0;
  }

  void close(int connection) {
    log_ += fmt::format("{}: close ->", connection);
    real_.close(connection);
    judge([&](Outcome& outcome, CallContext& context) {
      outcome.blocked.erase(connection);
      outcome.shop.on_thread_end(thread_of(connection), context);
    });
    deal(connection);
  }

  void give_up(int connection) {
    log_ += fmt::format("{}: time is up ->", connection);
    real_.stop_waiting(connection);
    judge([&](Outcome& outcome, CallContext& context) { serve(outcome, connection, context, true); });
  }

  // ---- The model ----

  using Step = std::function<void(Outcome&, CallContext&)>;

  static ThreadId thread_of(int connection) {
    return {connection == kConnections ? kSetupClient : static_cast<ClientId>(connection)};
  }

  void serve(Outcome& outcome, int connection, CallContext& context, bool time_is_up = false) {
    const ThreadId thread = thread_of(connection);
    const Sender sender{.thread = thread,
                        .connection = thread,
                        .request = {thread.client},
                        .deal = static_cast<std::uint16_t>(deals_[connection]),
                        .time_is_up = time_is_up};
    const Served served =
        outcome.shop.serve({Service::shop, {}, outcome.blocked.at(connection)}, sender, context);
    if (!served.reply) return;
    outcome.blocked.erase(connection);
    outcome.answers[connection] = *served.reply;
  }

  std::vector<Outcome> after(const Outcome& start, const Step& step) {
    std::vector<Outcome> all;
    EveryVictim draws;
    SymbolTable symbols;
    NoAnswers no_answers;
    do {
      CallContext context{{context_.scenario, draws, this},
                          context_.approximation,
                          symbols,
                          context_.scripts,
                          no_answers,
                          context_.guards,
                          context_.writes_seen,
                          context_.keys_seen};
      step(all.emplace_back(start), context);
    } while (draws.next());
    return all;
  }

  void wake_in_any_order(const Outcome& start, std::vector<Outcome>& settled) {
    bool moved = false;
    for (const auto& entry : start.blocked) {
      for (const Outcome& next :
           after(start, [&](Outcome& it, CallContext& context) { serve(it, entry.first, context); })) {
        if (next == start) continue;
        moved = true;
        wake_in_any_order(next, settled);
      }
    }
    if (!moved && std::ranges::count(settled, start) == 0) settled.push_back(start);
  }

  // ---- Comparing ----

  Answers real_answers() {
    Answers answers;
    for (auto& [number, reply] : real_.collect()) {
      const auto connection = static_cast<int>(number);
      totals_.deadlocks += reply.bytes.starts_with("deadlock") ? 1 : 0;
      if (reply.bytes == shop::kNamesDeadlock) refused_.insert(connection);
      totals_.duplicates += reply.bytes == shop::kDuplicateOrder ? 1 : 0;
      if (sent_[connection][0] == "delete_lock" && reply.number == 1) ++deletions_[sent_[connection][1]];
      answers[connection] = std::move(reply);
    }
    return answers;
  }

  void judge(const Step& step) {
    std::vector<Outcome> settled;
    for (Outcome start : outcomes_) {
      start.answers.clear();
      for (const Outcome& next : after(start, step)) wake_in_any_order(next, settled);
    }
    const Answers real = real_answers();
    log_ += answers_text(real) + "\n";
    const auto products = real_.products();
    const auto locks = real_.locks();
    const auto agrees = [&](const Outcome& it) {
      const auto same_answer = [](const auto& mine, const auto& other) {
        return mine.first == other.first &&
               (mine.second == other.second ||
                (mine.second.kind == Reply::Kind::error && other.second.kind == Reply::Kind::error));
      };
      std::map<std::string, std::string> rows;
      for (const LockRow& row : it.shop.locks) rows[row.key] = row.owner.value_or("");
      return std::ranges::equal(it.answers, real, same_answer) && rows == locks &&
             std::ranges::all_of(products, [&](const event::ShopChanged& row) {
               return it.shop.products[row.product - 1].stock == row.stock &&
                      it.shop.orders_for(row.product - 1) == row.orders;
             });
    };
    if (std::ranges::none_of(settled, agrees)) {
      totals_.difference = log_;
      for (const Outcome& it : settled)
        totals_.difference += "the model has:" + answers_text(it.answers) + "\n";
      return;
    }
    outcomes_.clear();
    std::ranges::copy_if(settled, std::back_inserter(outcomes_), agrees);
    for (const auto& entry : deletions_) {
      if (may_await_purge(entry.first)) ended_since_.insert(entry.first);
    }
  }

  Database& real_;
  ModelContext& context_;
  std::mt19937_64& random_;
  ShopComparison& totals_;
  std::vector<Outcome> outcomes_;                           // that agree with all so far
  std::array<int, kConnections + 1> deals_{0, 0, 0, 0, 1};  // setup() is the user in the middle
  std::array<Words, kConnections + 1> sent_;
  std::array<int, 4> weights_{};  // of each kind of statement, in this sequence
  std::map<std::string, int> deletions_;
  std::set<std::string> ended_since_;  // the keys whose deleter's transaction is over
  std::set<int> refused_;              // in a deadlock of names
  bool saw_snapshot_ = false;
  std::string log_;
};

}  // namespace

ShopComparison compare_shops(Database& real, Isolation isolation, std::int64_t statements,
                             std::uint64_t seed) {
  const Design design = testing::built_in("none");
  ModelContext context(design, make_scenario({{"users", std::to_string(kUsers)},
                                              {"products", "2"},
                                              {"stock", "2"},
                                              {"isolation", std::string(name(isolation))}}));
  std::mt19937_64 random(seed);
  ShopComparison totals;
  while (totals.statements < statements && totals.difference.empty())
    ShopSequence(real, context, random, totals).run(isolation);
  return totals;
}

}  // namespace locklab::real
