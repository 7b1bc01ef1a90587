// The wording of a probe's results, where it differs from a design's.
#pragma once
#include "reports/words/phrase.hpp"

namespace locklab::msg {

inline constexpr Message<3> kProbeBounds{"{0} client{0s}; {1} Redis node{1s}, {2} replica{2s} each",
                                         "{0}个客户端；{1}个 Redis 节点，各{2}个从节点"};
inline constexpr Message<3> kProbeTimes{"lease {0}, {1} inside the lock, on {2}",
                                        "过期时间{0}，持锁{1}，使用{2}"};
inline constexpr Message<> kVirtualClock{"a virtual clock", "虚拟时钟"};
inline constexpr Message<> kRealClock{"the real clock", "真实时钟"};
inline constexpr Message<2> kRepeated{"repeated {0} time{0s} in {1}", "重跑{1}次，复现{0}次"};
inline constexpr Message<1> kNotRepeated{
    "it was violated once, and not again in {0} repeats of that schedule",
    "出现过一次违反，但按同一调度重跑{0}次都没有复现"};
inline constexpr Message<> kUnsteady{
    "The program does not behave alike from run to run. Do not take its lock for safe: try more runs.",
    "这个程序每次运行的表现不一样。请不要认为它的锁是安全的，并增加运行次数。"};
inline constexpr Message<1> kProgramRan{"The program itself ran, against real {0}.",
                                        "运行的是程序本身，连接的是真实的{0}。"};
inline constexpr Message<1> kRanOn{"ran on real {0}", "在真实的{0}上运行"};
inline constexpr Message<> kTheProgram{"The program", "被测程序"};
inline constexpr Message<> kNoProgramLine{"locklab sees only what the program sends and prints.",
                                          "locklab 只能看到程序发出的命令和它的输出。"};

}  // namespace locklab::msg
