// What only the pages of a run, a margin and a sale say. The rules of messages.hpp hold here too.
#pragma once
#include "reports/words/phrase.hpp"

namespace locklab::msg {

// ---- A step ----

inline constexpr Message<> kServersHave{"What the servers have", "服务端的状态"};
inline constexpr Message<> kNothingStored{"nothing", "空"};
inline constexpr Message<> kIsNew{"new", "新增"};
inline constexpr Message<> kIsChanged{"changed", "已变"};
inline constexpr Message<> kIsGone{"gone", "已消失"};
inline constexpr Message<> kNoDesignLine{"No line of the design acts here.", "这一步没有执行锁的代码。"};
inline constexpr Message<> kModelSaid{"model", "模型"};
inline constexpr Message<> kRealSaid{"real", "真实的"};
inline constexpr Message<> kSaveTrace{"Save the trace", "保存运行记录"};
inline constexpr Message<> kSaveTimeline{"Save the timeline (SVG)", "保存时间线（SVG）"};

inline constexpr Message<> kTheTable{"Its title, lesson and claims", "标题、要点和结论"};
inline constexpr Message<> kAuthorsNote{"The author's note on this design", "作者对这个设计的说明"};

// ---- Links ----

inline constexpr Message<> kToLadder{"All designs", "全部设计"};
inline constexpr Message<> kToMatrix{"The matrix", "故障矩阵"};
inline constexpr Message<> kToMend{"The mend", "修复方法"};
inline constexpr Message<1> kToNextRung{"Next: {0}", "下一个设计：{0}"};

// ---- The words of the front page ----

inline constexpr Message<> kWordsHeading{"The words on this page", "本页用到的术语"};
inline constexpr Message<> kWordsLink{"What the faults and the properties mean", "各种故障和性质的含义"};
inline constexpr Message<> kKeyWord{"key", "键（key）"};
inline constexpr Message<> kKeyMeans{
    "A name under which Redis keeps a value. The lock is one key: whoever has written it holds the lock.",
    "Redis 里存放一个值的名字。锁就是一个键：谁写入了它，谁就持有锁。"};
inline constexpr Message<> kSetnxMeans{
    "Set if not exists: it writes the key only if nobody has, and says whether it did. SET with NX does the "
    "same.",
    "“不存在才写入”：只有键还不存在时才写入，并告知是否写入成功。带 NX 的 SET 作用相同。"};
inline constexpr Message<> kTtlMeans{
    "Time to live: Redis deletes the key by itself when it runs out. PEXPIRE, or SET with PX, sets it in "
    "milliseconds. A lock's TTL is its lease.",
    "存活时间：时间一到，Redis 就自动删除这个键。PEXPIRE 或带 PX 的 SET 以毫秒为单位设置它。锁的 TTL "
    "也叫租期。"};
inline constexpr Message<> kEvalMeans{
    "It runs a Lua script in Redis as one step, so nobody can come between its commands.",
    "在 Redis 里一次执行完整段 Lua 脚本，别人的命令插不进来。"};
inline constexpr Message<> kTokenWord{"token", "令牌（token）"};
inline constexpr Message<> kTokenMeans{"A value that only one request has, which says whose the key is.",
                                       "每个请求独有的值，用来标明键是谁的。"};
inline constexpr Message<> kReplicaWord{"replica", "从节点"};
inline constexpr Message<> kReplicaMeans{
    "A server that copies the master's writes, a little late, and takes its place if it dies.",
    "复制主节点写入的服务器。复制有延迟；主节点宕机时由它接替。"};

// ---- The mend ----

inline constexpr Message<> kMendHeading{"What mends this failure", "如何修复这个问题"};
inline constexpr Message<4> kMendHolds{
    "With {0}, no schedule violates {1}, for {2} client{2s} and {3}. Nothing is claimed beyond these bounds. "
    "To check it:",
    "改用{0}后，任何调度都不违反{1}（{2}个客户端，{3}）。超出这一范围则不作保证。验证命令："};
inline constexpr Message<> kWithoutFaults{"no fault", "无故障"};
inline constexpr Message<2> kWithFaults{"up to {1} fault{1s} ({0})", "至多{1}次故障：{0}"};
inline constexpr Message<> kMendAvoidsRedis{
    "It keeps no lock in Redis, and the model has no such fault of the database or of ZooKeeper.",
    "它没有把锁放在 Redis 里，而模型中的数据库和 ZooKeeper 不会发生这类故障。"};
inline constexpr Message<1> kMendFails{"{0} has this failure too.", "{0}同样有这个问题。"};
inline constexpr Message<1> kMendUnsettled{"A short search could not decide whether {0} mends it.",
                                           "简短的搜索无法判定{0}能否修复它。"};
inline constexpr Message<> kNoMend{"No built-in design that follows this one was shown to mend it.",
                                   "在它之后的内置方案中，没有一个经验证能修复这个问题。"};
inline constexpr Message<2> kDiffHelp{"Lines with − are only in {0}, and lines with + only in {1}.",
                                      "标有 − 的行只在{0}中，标有 + 的行只在{1}中。"};

// ---- The chart of a margin ----

inline constexpr Message<> kVerdictColumn{"Verdict", "结论"};
inline constexpr Message<> kToScaleColumn{"To scale", "按比例"};
inline constexpr Message<> kStatesColumn{"States", "状态数"};

// ---- The charts of a sale ----

inline constexpr Message<1> kOrdersChart{"Orders so far. The line is the stock of {0}.",
                                         "累计订单数，横线为库存{0}。"};
inline constexpr Message<1> kOversoldAt{"The stock was oversold {0} into the sale (▼). The excess is red.",
                                        "开售后{0}发生超卖（▼），红色部分是超出库存的订单。"};
inline constexpr Message<1> kRequestsChart{"Requests that ended, in each {0}", "每{0}内结束的请求数"};
inline constexpr Message<> kLatencyChart{"Their p99 latency, in ms", "这些请求的 p99 延迟（毫秒）"};
inline constexpr Message<> kStrikesHelp{"A dashed line is a fault.", "虚线表示故障发生的时刻。"};

}  // namespace locklab::msg
