// The explorer's own wording.
#pragma once
#include "reports/words/phrase.hpp"

namespace locklab::msg {

inline constexpr Message<> kYouSchedule{"You are the scheduler", "你来当调度器"};
inline constexpr Message<> kSellTwice{"Sell the last item twice", "把最后一件商品卖出两次"};
inline constexpr Message<1> kBringAbout{"Make this happen: {0}", "让这种情况发生：{0}"};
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
inline constexpr Message<> kCannotWin{"This game cannot be won.", "这一局是赢不了的。"};
inline constexpr Message<2> kGoalHolds{
    "An exhaustive search shows that {0} holds with these clients and faults, at any timing: {1}",
    "穷举搜索表明，在这些客户端和故障下，无论时序如何，{0}都不会发生：{1}"};
inline constexpr Message<2> kNeedsFinerTiming{
    "A run does violate {0}, but it needs a timing or a draw that a game does not offer. This shows it: {1}",
    "确实存在导致{0}的运行，但它需要的时序或随机数是游戏没有提供的。可以这样查看：{1}"};
inline constexpr Message<2> kGoalUnsettled{
    "That is no proof against {0}, since a game tries few timings. This searches them all: {1}",
    "这并不能证明{0}不会发生，因为游戏只尝试了少数时序。可以这样搜索全部时序：{1}"};
inline constexpr Message<> kYouWin{"You broke the lock.", "你攻破了这把锁。"};
inline constexpr Message<1> kGameOver{"The game is over, and this has not come about: {0}.",
                                      "这一局结束了，目标没有达成：{0}。"};
inline constexpr Message<> kSoFar{"The run so far", "到目前为止的经过"};

// ---- Moves ----

inline constexpr Message<1> kTimePassed{"{0} passes", "时间过去了{0}"};
inline constexpr Message<> kNewcomersFail{"no new client ever gets the lock", "新来的客户端永远拿不到锁"};
inline constexpr Message<> kNewcomersPass{"the lock does not stay blocked", "锁并没有一直卡住"};

// ---- Lanes ----

inline constexpr Message<> kLaneAway{"not here yet", "尚未到达"};
inline constexpr Message<> kLaneTries{"outside", "未持有锁"};
inline constexpr Message<> kLaneBelieves{"believes it holds", "自认为持有锁"};
inline constexpr Message<> kLanePaused{"paused", "停顿中"};
inline constexpr Message<> kLaneFinished{"finished", "已结束"};
inline constexpr Message<> kLaneCrashed{"crashed", "已宕机"};
inline constexpr Message<> kLaneInStep{"as its master", "与主节点一致"};
inline constexpr Message<> kLaneBehind{"behind", "已落后"};
inline constexpr Message<> kLaneEmpty{"no key", "没有键"};
inline constexpr Message<1> kLaneLeft{"{0} left", "剩余{0}"};

}  // namespace locklab::msg
