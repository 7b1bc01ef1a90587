#include "model/support/obstacles.hpp"

#include <algorithm>
#include <array>

namespace locklab {
namespace {

constexpr Cure kUseSums{{"For a proof, use times only in sums and comparisons, as with {0}.",
                         "若要得到证明，请只对时间做加减和比较，例如使用{0}。"},
                        "stopwatch()"};
constexpr Cure kUseTtl{{"For a proof, let Redis measure the time with a TTL, as with {0}.",
                        "若要得到证明，请用 TTL 让 Redis 计时，例如使用{0}。"},
                       "PEXPIRE"};
constexpr Cure kStoreWhole{{"For a proof, store a time as it is, and read all of it back with {0}.",
                            "若要得到证明，请原样保存时间，再用{0}完整读回。"},
                           "tonumber"};
constexpr Cure kSeparate{
    {"For a proof, write no fixed dates, and put a separator such as {0} between a number and a time.",
     "若要得到证明，请不要写固定的日期，并在数字与时间之间加上分隔符，例如{0}。"},
    "':'"};
constexpr Cure kWholeMillis{{"For a proof, add only whole milliseconds to a time: round them first with {0}.",
                             "若要得到证明，请先用{0}取整，只给时间加上整数毫秒。"},
                            "math.floor"};
constexpr Cure kDrawLess{{"For a proof, give {0} a small range, and use times only in sums and comparisons.",
                          "若要得到证明，请缩小{0}的范围，并只对时间做加减和比较。"},
                         "random"};
constexpr Cure kNoDrift{{"For a proof with a clock that only jumps, leave out {0}.",
                         "去掉{0}，可以在时钟只跳变、不漂移的前提下得到证明。"},
                        "--drift"};
constexpr Cure kForget{{"For a proof, drop what {0} and clocks gave once it is no longer needed.",
                        "若要得到证明，请及时丢弃不再需要的{0}结果和时钟读数。"},
                       "uuid()"};
constexpr Cure kAskLess{{"For a proof, have fewer keys with a TTL, fewer threads or fewer {0}.",
                         "若要得到证明，请减少带 TTL 的键、线程或{0}。"},
                        "--clients"};
constexpr Cure kLeaveNoMark{
    {"For a proof, let a failed try leave everything as it was, or judge the properties other than {0}.",
     "若要得到证明，请让失败的尝试不留下任何变化，或只检查{0}以外的性质。"},
    "stuck"};
constexpr Cure kNoRecovery{{"There is then no promptness to compare with, so leave out {0}.",
                            "这样就无从判断加锁是否及时，请去掉{0}。"},
                           "--recovery"};

constexpr auto kObstacles = std::to_array<ObstacleInfo>({
    {"exact-clock", {"needs the exact reading of a wall clock", "需要系统时钟的精确读数"}, kUseSums},
    {"fixed-date", {"compares a wall clock with a fixed date", "把系统时钟与固定的日期作比较"}, kUseSums},
    {"clock-in-setup",
     {"uses a clock reading in setup() in a way that needs its exact value",
      "在 setup() 中用到了时钟读数的精确值"},
     kUseSums},
    {"fine-timing",
     {"depends on timings more finely than the search can follow", "对时序的依赖过于精细，搜索无法跟踪"},
     kUseSums},
    {"server-clock", {"uses a server's wall clock", "用到了服务器的系统时钟"}, kUseTtl},
    {"part-of-time",
     {"makes a number of part of a stored time", "把所存时间的一部分转成了数字"},
     kStoreWhole},
    {"digits-of-time", {"looks at the digits of a stored time", "查看了所存时间的各位数字"}, kStoreWhole},
    {"look-alike-digits",
     {"has digits in a text that could be taken for a clock reading", "文本中有可能被当成时钟读数的数字"},
     kSeparate},
    {"rounding",
     {"depends on how a fraction of a time is rounded", "依赖于时间的小数部分如何舍入"},
     kWholeMillis},
    {"exact-value",
     {"uses a clock reading or a random number in a way that needs its exact value",
      "用到了时钟读数或随机数的精确值"},
     kDrawLess},
    {"many-values",
     {"needs the exact value of a time or a random number that may have many",
      "需要某个时间或随机数的精确值，而可能的取值太多"},
     kDrawLess},
    {"vast-range", {"draws from a vast range of random numbers", "所取随机数的范围过大"}, kDrawLess},
    {"drifting-clock", {"reads a wall clock that runs fast or slow", "读取了偏快或偏慢的系统时钟"}, kNoDrift},
    {"ever-more-symbols",
     {"keeps ever more tokens or clock readings", "保存的标识或时钟读数越来越多"},
     kForget},
    {"too-many-timers",
     {"has over 250 timers and TTLs at once", "同时存在的定时器和 TTL 超过 250 个"},
     kAskLess},
    {"many-orders",
     {"lists over 8 znodes, which may come in any order", "列出的子节点超过 8 个，而它们的顺序是任意的"},
     kAskLess},
    {"endless-change",
     {"changes something with every try, such as a counter", "每次尝试都会改变某些状态，例如计数器"},
     kLeaveNoMark},
    {"fails-when-idle",
     {"can fail to get the lock even on an idle system", "即使系统空闲也可能拿不到锁"},
     kNoRecovery},
});
static_assert(kObstacles.size() == static_cast<std::size_t>(Obstacle::fails_when_idle) + 1);

}  // namespace

const ObstacleInfo& info_of(Obstacle obstacle) { return kObstacles.at(static_cast<std::size_t>(obstacle)); }

std::optional<Obstacle> obstacle_named(std::string_view name) {
  const auto found = std::ranges::find(kObstacles, name, &ObstacleInfo::name);
  return found == kObstacles.end() ? std::nullopt
                                   : std::optional(static_cast<Obstacle>(found - kObstacles.begin()));
}

}  // namespace locklab
