// The explorer's own wording.
#pragma once
#include "reports/words/phrase.hpp"

namespace locklab::msg {

inline constexpr Message<> kYouSchedule{"You are the scheduler", "你来当调度器"};
inline constexpr Message<> kSellTwice{"Sell the last item twice", "把最后一件商品卖出两次"};
inline constexpr Message<1> kBringAbout{"Bring this about: {0}", "让这种情况发生：{0}"};
inline constexpr Message<> kHowToPlay{
    "Choose what happens next. Time can pass only while nobody has a step that is due, so a pause is what "
    "stops a client for long.",
    "选择接下来发生什么。只有在没有人必须立刻行动时，时间才能流逝；想让客户端长时间不动，就得让它停顿。"};
inline constexpr Message<> kNextMoves{"What happens next?", "接下来发生什么？"};
inline constexpr Message<> kClientMoves{"A client moves", "客户端行动"};
inline constexpr Message<> kTimeMoves{"Time passes", "时间流逝"};
inline constexpr Message<> kFaultMoves{"Faults", "故障"};
inline constexpr Message<> kTimeStands{"Not now: a step is due, or nothing waits for time.",
                                       "现在不行：有人必须先行动，或者没有什么在等待时间。"};
inline constexpr Message<> kUndo{"Undo", "撤销"};
inline constexpr Message<> kStartAgain{"Start again", "重新开始"};
inline constexpr Message<> kHint{"Hint", "提示"};
inline constexpr Message<> kHinted{"Try the marked move. Turns to go:", "试试标出的那一步。还需要的步数："};
inline constexpr Message<> kUndoToWin{"There is no way to win from here. Turns to undo:",
                                      "从这里已经赢不了了。需要撤销的步数："};
inline constexpr Message<> kCannotWin{
    "No order of these moves wins. That is no proof, since a game tries few timings: use locklab check.",
    "这些走法无论怎样排列都赢不了。这不是证明，因为游戏只尝试了少数时序：请使用 locklab check。"};
inline constexpr Message<> kYouWin{"You broke the lock.", "你攻破了这把锁。"};
inline constexpr Message<> kGameOver{"Nothing more can happen, and the lock has held.",
                                     "不会再发生什么了，这一次锁没有出问题。"};
inline constexpr Message<> kSoFar{"The run so far", "到目前为止的经过"};

// ---- Moves ----

inline constexpr Message<2> kMoveSends{"{0} sends {1}", "{0}发送{1}"};
inline constexpr Message<2> kMoveArrivesSending{"{0} arrives, and sends {1}", "{0}到达，发送{1}"};
inline constexpr Message<1> kMoveArrives{"{0} arrives", "{0}到达"};
inline constexpr Message<1> kMoveWakes{"{0} wakes", "{0}醒来"};
inline constexpr Message<1> kMoveReceives{"{0} gets its reply", "{0}收到应答"};
inline constexpr Message<1> kMoveTimesOut{"{0} gives up waiting", "{0}等待超时"};
inline constexpr Message<1> kMoveFinishes{"{0} finishes its work", "{0}完成业务"};
inline constexpr Message<1> kMoveSlows{"make the work of {0} slow", "让{0}的业务超时"};
inline constexpr Message<1> kMoveRaises{"make the work of {0} raise", "让{0}的业务抛出异常"};
inline constexpr Message<1> kMoveCrashes{"crash {0}", "让{0}宕机"};
inline constexpr Message<1> kMovePauses{"pause {0}", "让{0}停顿"};
inline constexpr Message<1> kMoveResumes{"resume {0}", "让{0}恢复运行"};
inline constexpr Message<2> kMoveJumps{"move the clock of {0} by {1}", "把{0}的时钟拨动{1}"};
inline constexpr Message<2> kMoveDrifts{"let the clock of {0} drift by {1}", "让{0}的时钟漂移{1}"};
inline constexpr Message<1> kMoveLags{"let {0} fall behind", "让{0}开始落后"};
inline constexpr Message<1> kMovePromotes{"fail over to {0}", "主从切换到{0}"};
inline constexpr Message<1> kMoveLagsDisk{"let the disk of {0} fall behind", "让{0}的磁盘开始落后"};
inline constexpr Message<1> kMoveRestarts{"restart {0}", "重启{0}"};
inline constexpr Message<1> kMoveRecovers{"bring {0} back", "让{0}恢复服务"};
inline constexpr Message<1> kMoveEvicts{"make {0} evict a key", "让{0}淘汰一个键"};
inline constexpr Message<1> kMoveLosesReply{"run the call of {0}, and lose its reply",
                                            "执行{0}的调用，但丢掉应答"};
inline constexpr Message<1> kMoveDelaysReply{"run the call of {0}, and delay its reply",
                                             "执行{0}的调用，但延迟应答"};
inline constexpr Message<1> kMoveCutsReply{"run the call of {0}, and then cut it off",
                                           "执行{0}的调用，随即断开它的网络"};
inline constexpr Message<1> kMoveDelays{"delay the call of {0}", "延迟{0}的调用"};
inline constexpr Message<> kMoveDelivers{"deliver the delayed request", "送达被延迟的请求"};
inline constexpr Message<2> kMovePartitions{"cut {0} off from {1}", "断开{0}与{1}的网络"};
inline constexpr Message<1> kMoveHeals{"connect {0} again", "恢复{0}的网络"};
inline constexpr Message<1> kMoveExpires{"expire the session of {0}", "让{0}的会话过期"};
inline constexpr Message<1> kMovePasses{"let {0} pass", "让时间过去{0}"};
inline constexpr Message<1> kTimePassed{"{0} passes", "时间过去了{0}"};

// ---- Lanes ----

inline constexpr Message<> kLaneAway{"not here yet", "尚未到达"};
inline constexpr Message<> kLaneTries{"outside", "未持有锁"};
inline constexpr Message<> kLaneBelieves{"believes it holds", "自认为持有锁"};
inline constexpr Message<> kLanePaused{"paused", "停顿中"};
inline constexpr Message<> kLaneGone{"gone", "已结束"};
inline constexpr Message<> kLaneEmpty{"no key", "没有键"};
inline constexpr Message<1> kLaneLeft{"{0} left", "剩余{0}"};
inline constexpr Message<2> kLaneShop{"stock {0}, sold {1}", "库存{0}，已售{1}"};

}  // namespace locklab::msg
