#include "reports/words/vocabulary.hpp"

#include "model/servers/shop/calls.hpp"

namespace locklab {
namespace {

// The Chinese of a fault's effect begins with its name, and this.
constexpr std::string_view kChineseColon = "：";

constexpr std::array<std::string_view, kProperties.size()> kPropertiesInChinese{
    "同时持锁", "超卖", "更新丢失", "一人多单", "误删锁", "锁卡死", "无法推进", "不变量被打破"};

// In the order of the table of properties. docs/world.md has them in full.
constexpr std::array<Wording, kProperties.size()> kDefinitions{{
    {"Two requests are between `acquire` and `release` of one lock at once.",
     "两个请求同时处在同一把锁的 `acquire` 和 `release` 之间。"},
    {"The shop has more orders than it had stock.", "订单数超过了最初的库存。"},
    {"One sale writes a stock that it read before another sale.",
     "一次售出用过时的库存数覆盖了另一次售出的结果。"},
    {"One user has two orders of a product. It needs `users`.",
     "同一个用户对同一件商品下了两单。需要设置 `users`。"},
    {"`release` deletes the lock that another has taken. A delete from elsewhere is not judged.",
     "`release` 删掉了别人持有的锁。在别处发出的删除不算在内。"},
    {"The faults are over and nobody is at work, yet a newcomer cannot get the lock.",
     "故障已经结束，也没有人在处理业务，新来的请求却一直拿不到锁。"},
    {"A request that has no rival does not get the lock.", "没有任何竞争者，请求却拿不到锁。"},
    {"The design's own `invariant(world)` is false. It needs that function.",
     "设计自己定义的 `invariant(world)` 不成立。需要先写出这个函数。"},
}};

constexpr auto kSettingsInChinese = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"clients", "客户端进程数；穷举检查时也可以写 any，表示任意多个"},
    {"threads", "每个客户端里处理请求的线程数"},
    {"rounds", "每个线程处理的请求数"},
    {"attempts", "每个请求尝试加锁的次数"},
    {"nodes", "互相独立的 Redis 主节点数"},
    {"replicas", "每个主节点的从节点数"},
    {"stock", "每种商品的初始库存"},
    {"users", "用户数，请求轮流分给他们；0 表示每个请求各有一个用户"},
    {"products", "商品种数，请求轮流分给它们"},
    {"holders", "允许同时持有同一把锁的请求数"},
    {"lease", "锁的过期时间，即代码里的 lock.ttl"},
    {"work", "业务正常情况下的最长耗时；不填则为过期时间的三分之二"},
    {"latency", "一条消息的最长传输时间"},
    {"timeout", "一次调用等待多久算超时"},
    {"persistence", "节点重启后保留什么：snapshot、none、everysec 或 always"},
    {"wait-scope", "WAIT 等待谁的写入：own（自己的）、all（所有人的，Redis 7.0）或 either（都有可能）"},
    {"downtime", "节点重启时停机多久"},
    {"jump", "系统时钟跳变的幅度，例如 5s,-30s；或写 none"},
    {"drift", "有故障的系统时钟最多偏快或偏慢多少"},
    {"isolation", "数据库事务可能采用的隔离级别"},
    {"recovery", "锁被占住多久算卡死；不填则不限"},
    {"fault-length", "停顿、延迟、分区、脑裂的最长持续时间，以及业务最多超时多久"},
    {"budget", "一次运行中最多发生几次故障"},
    {"faults", "可能发生的故障，例如 crash,pause；或写 none、all"},
    {"property", "要检查的性质，例如 double-hold,oversell；或写 all"},
});

constexpr auto kModelErrors = std::to_array<Wording>({
    {"the call timed out", "调用超时"},
    {"the request was cancelled", "请求被取消"},
    {"work() raised an exception", "work() 抛出了异常"},
    {"the connection to Redis was lost", "与 Redis 的连接已断开"},
    {"Redis refused the connection", "Redis 拒绝连接"},
    {"the connection to ZooKeeper was lost", "与 ZooKeeper 的连接已断开"},
    {"the ZooKeeper session has expired", "ZooKeeper 会话已过期"},
    {shop::kDeadlock, "死锁：事务已回滚"},
    {shop::kNamesDeadlock, "死锁：命名锁被拒绝"},
    {shop::kDuplicateOrder, "唯一键冲突：该用户已有订单"},
    {shop::kDisconnected, "与数据库的连接已断开"},
    {"is stale: the shop has seen", "已过时：数据库见过的最大值是"},
});

std::string with_code_marks(std::string_view text) {
  std::string marked(text);
  bool inside = false;
  for (char& byte : marked) {
    if (byte == '`') byte = std::exchange(inside, !inside) ? kCodeEnds : kCodeBegins;
  }
  return marked;
}

}  // namespace

Phrase label(Fault fault) {
  const std::string_view effect = kFaultTable[static_cast<std::size_t>(fault)].effect.zh;
  return {std::string(name(fault)), std::string(effect.substr(0, effect.find(kChineseColon)))};
}

Phrase label(Property property) {
  return {std::string(name(property)), std::string(kPropertiesInChinese[static_cast<std::size_t>(property)])};
}

Phrase label(Verdict verdict) {
  const auto in_chinese = [verdict](const char* word) { return Phrase{std::string(name(verdict)), word}; };
  switch (verdict) {
    case Verdict::holds:
      return in_chinese("成立");
    case Verdict::violated:
      return in_chinese("违反");
    case Verdict::not_found:
      return in_chinese("未发现");
    case Verdict::unknown:
      return in_chinese("未知");
  }
  broken("every verdict has a label");
}

Phrase effect(Fault fault) {
  const auto& [en, zh] = kFaultTable[static_cast<std::size_t>(fault)].effect;
  return {with_code_marks(en), with_code_marks(zh.substr(zh.find(kChineseColon) + kChineseColon.size()))};
}

Phrase definition(Property property) {
  const auto& [en, zh] = kDefinitions.at(static_cast<std::size_t>(property));
  return {with_code_marks(en), with_code_marks(zh)};
}

Phrase help(const SettingInfo& setting) {
  for (const auto& [setting_name, chinese] : kSettingsInChinese) {
    if (setting_name == setting.name) return {std::string(setting.help), std::string(chinese)};
  }
  broken("every setting has its Chinese");
}

Phrase with_errors_translated(Phrase text) {
  for (const auto& [en, zh] : kModelErrors) {
    if (const std::size_t at = text.zh.find(en); at != std::string::npos) text.zh.replace(at, en.size(), zh);
  }
  return text;
}

}  // namespace locklab
