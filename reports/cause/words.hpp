// The clauses of a cause, in the past tense. Those of faults are with their incidents.
#pragma once
#include "reports/words/phrase.hpp"

namespace locklab::msg {

inline constexpr Message<1> kWithNoFault{"with no fault at all, {0}", "没有发生任何故障，{0}"};
inline constexpr Message<2> kWentWrongAt{"It went wrong at line {0}: {1}", "问题出在第{0}行：{1}"};

inline constexpr Message<2> kRanAbandoned{"that {1} ran after {0} had given up on it",
                                          "那条{1}在{0}放弃之后才执行"};
inline constexpr Message<2> kBeforeItRan{"{0} before its {1} could run", "{0}，没来得及执行{1}"};
inline constexpr Message<2> kSoItNeverRan{"{0}, so its {1} never ran", "{0}，{1}因此没有执行"};

// ---- Keys ----

inline constexpr Message<2> kKeyOn{"{0} on {1}", "{1}上{0}"};
inline constexpr Message<1> kExpired{"{0} expired", "{0}过期"};
inline constexpr Message<1> kWasLost{"{0} was lost", "{0}丢失"};
inline constexpr Message<1> kCameBack{"{0} came back", "{0}重新出现"};
inline constexpr Message<2> kWentBack{"{0} went back to {1}", "{0}回退为{1}"};
inline constexpr Message<2> kDeletedBy{"{1} deleted {0}", "{1}删除了{0}"};
inline constexpr Message<2> kOverwrittenBy{"{1} overwrote {0}", "{1}覆盖了{0}"};
inline constexpr Message<5> kWroteBetween{"{0} wrote {1} between {2}'s {3} and {4}",
                                          "在{2}的{3}和{4}之间，{0}写入了{1}"};
inline constexpr Message<4> kWroteAfter{"{0} wrote {1} after {2} had checked it with {3}",
                                        "{2}用{3}检查过之后，{0}才写入{1}"};
inline constexpr Message<3> kWentByAnswer{"{0} went by the answer {2} to its {1}", "{0}依据的是{1}的应答{2}"};
inline constexpr Message<2> kWentOnAfterFailure{"{0} went in though its {1} had failed",
                                                "{0}的{1}失败了，它却照样进入临界区"};
inline constexpr Message<3> kChangedUnentitled{"{0}, which did not hold the lock, changed {2} with {1}",
                                               "没有持有锁的{0}用{1}改动了{2}"};
inline constexpr Message<2> kCallOn{"{0} on {1}", "{1}上的{0}"};
inline constexpr Message<1> kChangedMasters{"{0} went from one to the other", "{0}先后用了这两个主节点"};
inline constexpr Message<1> kTookLock{"{0} took the lock", "{0}拿到了锁"};
inline constexpr Message<2> kUsedOtherMasters{"{0} and {1} used different ones", "{0}和{1}各用了一个"};

// ---- What keeps a lock blocked ----

inline constexpr Message<1> kRequestEnded{"{0}'s request ended", "{0}的请求结束"};
inline constexpr Message<1> kLeftForEver{"{0} stayed with no expiry", "{0}没有过期时间，一直留着"};
inline constexpr Message<1> kBackForGood{"{0} came back with nobody to delete it",
                                         "{0}重新出现，却再也没有人会删除它"};
inline constexpr Message<1> kLeftBehind{"{0} was left behind", "{0}没有被释放"};
inline constexpr Message<2> kKeptAlive{"{1} renewed {0} again and again", "{1}不断地为{0}续期"};
inline constexpr Message<3> kNeverUndone{"what {0}'s {1} did to {2} was never undone",
                                         "{0}的{1}对{2}的改动一直没有被撤销"};

// ---- The shop ----

inline constexpr Message<1> kUnlockedEarly{"{0} released the lock before its commit",
                                           "{0}先解锁、后提交事务"};
inline constexpr Message<2> kReadTooEarly{"{0} read the shop without seeing {1}'s write",
                                          "{0}查询时看不到{1}的写入"};
inline constexpr Message<3> kSoldAfterRead{"{0} sold after {1} had read a stock of {2}",
                                           "{1}读到库存为{2}之后，{0}先下了单"};
inline constexpr Message<3> kOrderedAfterCount{"{0} ordered after {1} had counted {2} order{2s}",
                                               "{1}查到订单数为{2}之后，{0}先下了单"};
inline constexpr Message<> kUnfencedRead{"that read showed no fencing token", "那次读取没有带 fencing token"};
inline constexpr Message<1> kSameFence{"both had the fencing token {0}", "两者的 fencing token 都是{0}"};
inline constexpr Message<1> kWasVictim{"the shop rolled back {0}'s transaction to end a deadlock",
                                       "数据库为解除死锁回滚了{0}的事务"};

}  // namespace locklab::msg
