// The wording of marks.
#pragma once
#include "reports/words/phrase.hpp"

namespace locklab::msg {

inline constexpr Message<> kMarkUnrefuted{
    "No run that was tried fails, though the lock is too intricate for a proof.",
    "试过的运行都没有问题，但这把锁过于复杂，无法给出证明。"};
inline constexpr Message<> kMarkUnreached{"There is no run in which this happens.",
                                          "没有任何一种运行能做到这一点。"};
inline constexpr Message<1> kMarkTooSlow{"{0} computes too much to be graded: look for a long loop.",
                                         "{0}的计算量太大，无法评分：请检查是否有很长的循环。"};
inline constexpr Message<> kMarkSkipped{"Not tried: mend the check above first.",
                                        "未检查：请先通过上面的那一项。"};
inline constexpr Message<1> kMarkLost{"{0} could not be graded. To see why, run locklab test on it.",
                                      "{0}无法评分。请对它运行 locklab test 查看原因。"};
inline constexpr Message<2> kLabHeading{"Lab {0}: {1}", "实验{0}：{1}"};
inline constexpr Message<3> kClassSummary{
    "{0} submission{0s}, of which {1} earned full marks. The median is {2}.",
    "共{0}份作业，其中{1}份满分，中位数为{2}。"};
inline constexpr Message<> kSubmissionColumn{"Submission", "作业"};
inline constexpr Message<> kScoreColumn{"Score", "得分"};
inline constexpr Message<> kCheckColumn{"Check", "检查项"};
inline constexpr Message<> kPointsColumn{"Points", "分值"};
inline constexpr Message<> kPassedColumn{"Passed by", "通过人数"};

}  // namespace locklab::msg
