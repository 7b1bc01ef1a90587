#include "reports/words/vocabulary.hpp"

#include "model/servers/shop/calls.hpp"

namespace locklab {
namespace {

// The Chinese of a fault's effect begins with its name, and this.
constexpr std::string_view kChineseColon = "：";

constexpr std::array<std::string_view, kProperties.size()> kPropertiesInChinese{
    "同时持锁", "超卖", "更新丢失", "一人多单", "误删锁", "锁卡死", "无法推进", "不变量被打破"};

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

Phrase with_errors_translated(Phrase text) {
  for (const auto& [en, zh] : kModelErrors) {
    if (const std::size_t at = text.zh.find(en); at != std::string::npos) text.zh.replace(at, en.size(), zh);
  }
  return text;
}

}  // namespace locklab
