// The wording of marks.
#pragma once
#include "reports/words/phrase.hpp"

namespace locklab::msg {

inline constexpr Message<> kMarkUnrefuted{
    "Provisional: no run that was tried fails, but the search could not prove it.",
    "暂定得分：试过的运行都没有问题，但搜索无法给出证明。"};
inline constexpr Message<2> kOfWhichProvisional{"{0}, of which {1} provisional", "{0}，其中{1}分为暂定"};
inline constexpr Message<1> kProvisionalCheck{"{0} (provisional)", "{0}（暂定）"};
inline constexpr Message<2> kLookAtLine{"Look at line {0}: {1}", "请看第{0}行：{1}"};
inline constexpr Message<1> kLabsHint{"Hint: {0}", "提示：{0}"};
inline constexpr Message<> kBackToClass{"The class", "全班成绩"};
inline constexpr Message<2> kLostCheck{"Lost: {0} ({1} point{1s})", "未通过：{0}（{1}分）"};
inline constexpr Message<1> kSomeProvisional{
    "There are provisional points in {0} of them, which deserve a look.",
    "其中{0}份含有暂定得分，值得人工看一看。"};
inline constexpr Message<> kSignProved{"proved", "已证明"};
inline constexpr Message<> kSignProvisional{"provisional: no failure was found, but there is no proof",
                                            "暂定：没有发现错误，但也没有证明"};
inline constexpr Message<> kSignLost{"lost; a link leads to the counterexample",
                                     "未通过；点击链接可查看反例"};
inline constexpr Message<> kSignSkipped{"not tried, since a required check failed",
                                        "未检查，因为前面的必过项没有通过"};
inline constexpr Message<> kSortHelp{
    "The numbered columns are the checks above. Click a heading to sort by it.",
    "带编号的列对应上面的检查项。点击表头可以排序。"};
inline constexpr Message<> kMarkUnreached{"There is no run in which this happens.",
                                          "没有任何一种运行能做到这一点。"};
inline constexpr Message<1> kMarkTooSlow{
    "A single run of {0} computes too much to be graded: look for a long loop.",
    "{0}单次运行的计算量太大，无法评分：请检查是否有很长的循环。"};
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
