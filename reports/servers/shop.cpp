// How reports speak of the shop.
#include <fmt/format.h>

#include "model/servers/shop/calls.hpp"
#include "model/support/overloaded.hpp"
#include "reports/servers/server_words.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace msg {

constexpr Message<> kShop{"the shop", "数据库"};
constexpr Message<> kLockRow{"lock row", "锁记录"};
constexpr Message<2> kAwaitsRow{"{0} calls {1}, and waits for a row that another transaction has locked",
                                "{0}调用{1}，该行被另一个事务锁住，只好等待"};
constexpr Message<1> kBeginsTransaction{"{0} begins a transaction", "{0}开启事务"};
constexpr Message<1> kCommits{"{0} commits its transaction", "{0}提交事务"};
constexpr Message<2> kCountsOrders{"{0} counts its user's orders, and finds {1}",
                                   "{0}查询该用户的订单，查到{1}条"};
constexpr Message<1> kDecrements{"{0} sells one, and decrements the stock", "{0}卖出一件，把库存减一"};
constexpr Message<1> kFindsNoStock{"{0} tries to take one off the stock, but none is left",
                                   "{0}尝试扣减库存，但库存已空"};
constexpr Message<1> kAddsOrder{"{0} adds an order", "{0}新增一条订单"};
constexpr Message<2> kReadsStock{"{0} reads the stock, which is {1}", "{0}读到库存为{1}"};
constexpr Message<2> kSells{"{0} sells one, and sets the stock to {1}", "{0}卖出一件，把库存写为{1}"};
constexpr Message<2> kAwaitsName{"{0} calls {1}, and waits for the connection that has that lock",
                                 "{0}调用{1}，该锁被另一个连接持有，只好等待"};
constexpr Message<2> kLocksStock{"{0} locks the product's row and reads the stock, which is {1}",
                                 "{0}锁住商品行（FOR UPDATE），读到库存为{1}"};
constexpr Message<2> kReadsVersion{"{0} reads the version, which is {1}", "{0}读到版本号为{1}"};
constexpr Message<1> kVersionHolds{"the version is still {0}", "版本号仍为{0}"};
constexpr Message<2> kVersionMoved{"{0} tries to sell one, but the version is no longer {1}",
                                   "{0}尝试卖出一件，但版本号已不是{1}"};
constexpr Message<1> kIndexesOrders{"{0} makes a unique index on the orders' users",
                                    "{0}给订单表的用户列建立唯一索引"};
constexpr Message<1> kDropsConnection{"the shop hears nothing of {0}, and drops its connection",
                                      "数据库收不到{0}的消息，断开了它的连接"};
constexpr Message<1> kDroppedConnection{"the shop dropped the connection of {0}", "数据库断开了{0}的连接"};
constexpr Message<> kReplacedSilently{"its pool will replace it without a word",
                                      "连接池会悄悄换上一条新连接"};
constexpr Message<> kDropMark{"disconnected", "连接断开"};
constexpr Message<1> kFence{"with fence {0}", "令牌为{0}"};
constexpr Message<> kShopLane{"Shop", "数据库"};
constexpr Message<2> kLaneShop{"stock {0}, sold {1}", "库存{0}，已售{1}"};
constexpr Message<> kNoShopFailure{"a crash or failover of the database", "数据库的宕机或主从切换"};
constexpr Message<> kNoRowWaitLimit{"the limit on a wait for a row", "等待行锁的超时"};

}  // namespace msg

namespace {

Phrase signed_number(std::int64_t number) { return plain(std::to_string(number)); }

Phrase fenced(const Phrase& clause, std::optional<std::int64_t> fence) {
  return fence ? msg::kAside(clause, msg::kFence(signed_number(*fence))) : clause;
}

bool is_named(const Call& call) {
  return shop::is_any<shop::InsertLock, shop::DeleteLock, shop::GetLock, shop::ReleaseLock>(
      shop::statement_of(call.words));
}

Phrase sale_clause(const Phrase& who, const shop::Sell& sell, const Reply& reply) {
  const Phrase sells = msg::kSells(who, signed_number(sell.left));
  if (!sell.version) return fenced(sells, sell.fence);
  const Phrase version = signed_number(*sell.version);
  return reply.number == 1 ? msg::kAside(sells, msg::kVersionHolds(version))
                           : msg::kVersionMoved(who, version);
}

class ShopWords final : public ServerWords {
 public:
  [[nodiscard]] Phrase name(NodeId /*server*/, const Scenario& /*scenario*/) const override {
    return msg::kShop();
  }
  [[nodiscard]] Phrase heading(NodeId /*server*/, const Scenario& /*scenario*/) const override {
    return msg::kShopLane();
  }
  [[nodiscard]] std::vector<Phrase> left_out(const Design& design) const override {
    const bool locks_there =
        has_word(design, "begin") || has_word(design, "insert_lock") || has_word(design, "get_lock");
    if (!locks_there) return {};
    return {msg::kNoShopFailure(), msg::kNoRowWaitLimit()};
  }
  [[nodiscard]] Phrase kind_of_key() const override { return msg::kLockRow(); }
  [[nodiscard]] std::string real_name(const RealStats& real) const override { return real.database; }
  [[nodiscard]] Phrase figures(const Description& described) const override {
    return msg::kLaneShop(signed_number(described.figures.at(0)),
                          static_cast<std::uint64_t>(described.figures.at(1)));
  }

  // A statement's words are its function's name and arguments.
  [[nodiscard]] LuaCall lua_call(const Call& call) const override {
    LuaCall made{"db.", call.words.front()};
    for (const std::string& word : std::span(call.words).subspan(1))
      made.arguments.push_back(is_named(call) && (key_of(call) || made.arguments.empty()) ? lua_string(word)
                                                                                          : word_text(word));
    return made;
  }

  [[nodiscard]] std::string call_label(const Call& call) const override {
    const LuaCall made = lua_call(call);
    if (!shop::is_any<shop::ReadStock, shop::Sell>(shop::statement_of(call.words))) return made.name;
    return shortened(fmt::format("{}({})", made.name, fmt::join(made.arguments, ", ")), kLabelRoom);
  }

  [[nodiscard]] std::string answer_text(const Call& call, const Reply& reply) const override {
    const shop::Statement statement = shop::statement_of(call.words);
    if (shop::is_any<shop::ReadStock, shop::ReadVersion, shop::CountOrders>(statement))
      return reply_text(reply);
    const auto* decrement = std::get_if<shop::Decrement>(&statement);
    return decrement != nullptr && !decrement->if_positive ? "" : ServerWords::answer_text(call, reply);
  }

  [[nodiscard]] std::optional<std::string> key_of(const Call& call) const override {
    return std::visit(
        [](const auto& statement) -> std::optional<std::string> {
          if constexpr (requires { statement.key; }) return std::string(statement.key);
          return std::nullopt;
        },
        shop::statement_of(call.words));
  }

  [[nodiscard]] Phrase blocked_clause(const Phrase& who, const Call& call,
                                      const Phrase& /*server*/) const override {
    const bool of_name = shop::is_any<shop::GetLock>(shop::statement_of(call.words));
    return (of_name ? msg::kAwaitsName : msg::kAwaitsRow)(who, code(call_text(call)));
  }

  [[nodiscard]] std::optional<Incident> incident(const Scene& scene) const override {
    const auto* drop = std::get_if<event::ConnectionClosed>(&scene.event().what);
    if (drop == nullptr) return std::nullopt;
    const Phrase line = msg::kDropsConnection(scene.display.name(drop->thread));
    return Incident{.where = kShop,
                    .line = drop->unnoticed ? msg::kAside(line, msg::kReplacedSilently()) : line,
                    .cause = msg::kDroppedConnection(scene.display.name(drop->thread)),
                    .mark = msg::kDropMark(),
                    .detail = scene.display.tag(drop->thread),
                    .is_fault = false};
  }

  [[nodiscard]] Phrase answered_clause(const Phrase& who, const event::Answered& answered,
                                       const Phrase& /*server*/) const override {
    const Reply& reply = answered.reply;
    if (reply.kind != Reply::Kind::integer && reply.kind != Reply::Kind::status) return {};
    return std::visit(
        Overloaded{
            [&](const shop::ReadStock& it) {
              return fenced(
                  (it.for_update ? msg::kLocksStock : msg::kReadsStock)(who, signed_number(reply.number)),
                  it.fence);
            },
            [&](const shop::Sell& it) { return sale_clause(who, it, reply); },
            [&](const shop::ReadVersion&) { return msg::kReadsVersion(who, signed_number(reply.number)); },
            [&](const shop::IndexOrders&) { return msg::kIndexesOrders(who); },
            [&](const shop::Decrement&) {
              return (reply.number == 1 ? msg::kDecrements : msg::kFindsNoStock)(who);
            },
            [&](const shop::AddOrder&) { return msg::kAddsOrder(who); },
            [&](const shop::CountOrders&) { return msg::kCountsOrders(who, signed_number(reply.number)); },
            [&](const shop::Begin&) { return msg::kBeginsTransaction(who); },
            [&](const shop::Commit&) { return msg::kCommits(who); },
            [&](const shop::Rollback&) { return msg::kRollsBack(who); },
            [](const auto&) { return Phrase{}; },
        },
        shop::statement_of(answered.call.words));
  }
};

}  // namespace

const ServerWords& shop_words() {
  static const ShopWords words;
  return words;
}

}  // namespace locklab
