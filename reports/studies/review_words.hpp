// The words of a review.
#pragma once
#include "reports/words/phrase.hpp"

namespace locklab::msg {

inline constexpr Message<1> kReviewOf{"Review of {0}", "{0}的评审"};
inline constexpr Message<> kSurvivesHeading{"It survives", "它能承受"};
inline constexpr Message<> kBreaksHeading{"It breaks", "它会失效"};
inline constexpr Message<> kUnsettledHeading{"Not settled", "尚无定论"};
inline constexpr Message<> kBoundariesHeading{"Its margins", "它的余量"};
inline constexpr Message<> kAnyClientsHeading{"With any number of clients", "客户端数量任意时"};
inline constexpr Message<> kAlternativesHeading{"Built-in designs that do better", "表现更好的内置设计"};
inline constexpr Message<> kScopeHeading{"What was searched", "检查的范围"};
inline constexpr Message<> kFaultless{"no fault", "无故障"};

inline constexpr Message<> kSurvivesNothing{"None of the faults that were tried.", "试过的故障都不能承受。"};
inline constexpr Message<1> kSameFailure{"{0}, as with no fault.", "{0}，与没有故障时相同。"};
inline constexpr Message<1> kSeeItWith{"To see it: {0}", "查看：{0}"};
inline constexpr Message<2> kOpenBecause{"{0}: {1}, and random runs found no violation.",
                                         "{0}：{1}；随机运行也没有发现违反。"};

inline constexpr Message<> kShortestLease{"Shortest safe lease", "最短的安全租约"};
inline constexpr Message<> kLongestPause{"Longest safe pause", "最长的安全停顿"};
inline constexpr Message<> kLongestBlock{"A crash blocks it", "宕机后的阻塞时间"};
inline constexpr Message<3> kLeaseIsAt{"{0}, for work of up to {1} and no fault. A shorter one violates {2}.",
                                       "{0}（业务最长{1}，且没有故障）。再短就会违反{2}。"};
inline constexpr Message<> kEveryLeaseIsSafe{"Any: no lease is too short, with no fault.",
                                             "任意：没有故障时，租约再短也安全。"};
inline constexpr Message<1> kNoLeaseIsSafe{"None: no lease keeps {0}.",
                                           "不存在：任何租约都无法保证不违反{0}。"};
inline constexpr Message<2> kPauseIsAt{"{0}. A longer one violates {1}.", "{0}。再长就会违反{1}。"};
inline constexpr Message<1> kEveryPauseIsSafe{"Any: no pause violates {0}.", "任意：停顿再长也不会违反{0}。"};
inline constexpr Message<1> kNoPauseIsSafe{"None: even the shortest violates {0}.",
                                           "不存在：再短的停顿也会违反{0}。"};
inline constexpr Message<1> kBlockIsAt{"For up to {0}.", "最长{0}。"};
inline constexpr Message<> kNeverBlocks{"Not at all.", "不会阻塞。"};
inline constexpr Message<> kBlocksForEver{"For ever.", "永远阻塞。"};
inline constexpr Message<> kBlocksUnbounded{
    "Not for ever, but the first request after it can be refused, however late it comes.",
    "不会永远阻塞，但之后的第一个请求无论来得多晚，都可能被拒绝。"};
inline constexpr Message<1> kBoundaryUnknown{"Unknown: a search gave no verdict. {0} says why.",
                                             "未知：有一次搜索没有结论。可以用{0}查看原因。"};
inline constexpr Message<> kBoundaryNoMatter{"It does not apply, or was not searched.",
                                             "不适用，或没有检查。"};

inline constexpr Message<1> kUnderFaults{"under {0}", "故障为{0}"};
inline constexpr Message<> kNothingToScale{
    "Neither double-hold nor foreign-release was proved even for these few.",
    "即使只有这几个客户端，double-hold 和 foreign-release 也都没有得到证明。"};
inline constexpr Message<2> kAlsoKeeps{"{0} also keeps {1}", "{0}还能保证不违反{1}"};
inline constexpr Message<2> kButBreaks{"{0}, but breaks under {1}", "{0}，但会因{1}失效"};
inline constexpr Message<1> kOneKindAtATime{"one kind at a time, at most {0} a run",
                                            "每次只试一种，每次运行最多{0}次"};
inline constexpr Message<> kNoAlternative{"none was proved to", "没有证明出更好的设计"};
inline constexpr Message<> kBoundariesAssume{
    "A margin is found by halving, which assumes that the verdict flips once.",
    "余量用二分法求得，前提是结论只翻转一次。"};

}  // namespace locklab::msg
