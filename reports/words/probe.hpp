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
inline constexpr Message<1> kUnnamedTasks{
    "a client printed {0} while inside, and that may have been another task",
    "某个客户端在持锁期间又输出了{0}，这有可能是另一个任务"};
inline constexpr Message<2> kNameTasks{"Print {0} and {1}, with a name of its own for each task.",
                                       "请输出{0}和{1}，并给每个任务起一个不同的名字。"};
inline constexpr Message<> kWaitedOutside{
    "a client waited for something other than Redis, for longer than time can stand still",
    "某个客户端等待 Redis 以外的服务太久，时间不能一直为它静止"};
inline constexpr Message<1> kEndOutsideWait{"Take that call out, or add {0}.", "请去掉那个调用，或加上{0}。"};
inline constexpr Message<> kNoLockKey{"no key keeps a rival out", "没有哪个键能挡住竞争者"};
inline constexpr Message<1> kNameKey{"If one is meant to, name it with {0}.",
                                     "如果某个键本应起这个作用，请用{0}指明。"};
inline constexpr Message<> kLongRuns{"its runs are too long to follow to their end",
                                     "运行太长，无法跟踪到结束"};
inline constexpr Message<> kShortenRuns{"Let the program poll less often, or give it a shorter lease.",
                                        "请降低程序轮询的频率，或缩短过期时间。"};
inline constexpr Message<> kTheLock{"Lock", "锁"};
inline constexpr Message<1> kKeysFound{"{0}, found by experiment", "{0}（由实验得出）"};
inline constexpr Message<1> kKeysGiven{"{0}, as given", "{0}（由参数指定）"};
inline constexpr Message<2> kClientsDied{
    "In {0} run{0s} a client died of an error, before any fault. The first {1}.",
    "有{0}次运行中，客户端在没有任何故障时因错误而退出。第一个：{1}。"};
inline constexpr Message<1> kItsOutputEnds{"Its output ends: {0}", "它最后的输出是：{0}"};
inline constexpr Message<1> kProgramRan{"The program itself ran, against real {0}.",
                                        "运行的是程序本身，连接的是真实的{0}。"};
inline constexpr Message<1> kRanOn{"ran on real {0}", "在真实的{0}上运行"};
inline constexpr Message<> kTheProgram{"The program", "被测程序"};
inline constexpr Message<> kNoProgramLine{"locklab sees only what the program sends and prints.",
                                          "locklab 只能看到程序发出的命令和它的输出。"};

}  // namespace locklab::msg
