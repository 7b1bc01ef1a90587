// The one table of faults. Flags, help, completion, refusals and docs/faults.md all follow from it.
#pragma once
#include <algorithm>
#include <array>
#include <string_view>

#include "model/spec/drivers.hpp"
#include "model/support/wording.hpp"

namespace locklab {

// In the order of the table.
enum class Fault : std::uint8_t {
  slow_work,
  crash,
  pause,
  failover,
  restart,
  client_clock,
  server_clock,
  lost_reply,
  delay,
  partition,
  exception,
  eviction,
  split_brain,
  cancel,
};

struct FaultInfo {
  Fault id{};
  std::string_view name;
  Drivers drivers;  // any other refuses it by name
  Wording effect;
};

inline constexpr auto kFaultTable = std::to_array<FaultInfo>({
    {Fault::slow_work,
     "slow-work",
     {Driver::model, Driver::real_replay, Driver::script, Driver::stress},
     {"One `work()` takes longer than `--work`, by any amount. The process's other threads run on.",
      "业务超时：某一次 `work()` 的耗时超过 `--work`，超出多少都有可能。该进程的其他线程照常运行。"}},
    {Fault::crash,
     "crash",
     {Driver::model, Driver::real_replay, Driver::script, Driver::probe, Driver::stress},
     {"A client process dies for good.", "宕机：某个客户端进程永久退出。"}},
    {Fault::pause,
     "pause",
     {Driver::model, Driver::real_replay, Driver::script, Driver::probe, Driver::stress},
     {"A whole process stops for any length of time. Its clocks run on. A call that it was about to send "
      "waits too.",
      "GC 停顿：整个进程停住，时长不限。它的时钟照常走，正要发出的调用也一并等待。"}},
    {Fault::failover,
     "failover",
     {Driver::model, Driver::real_replay, Driver::script, Driver::probe, Driver::stress},
     {"A master's replicas fall behind, each from its own moment. The master dies, any one is promoted, and "
      "it gets fresh replicas.",
      "主从切换：各个从节点先后落后于主节点。主节点宕机，任意一个从节点被提升为主节点，并得到新的从节点。"}},
    {Fault::restart,
     "restart",
     {Driver::model, Driver::real_replay, Driver::script, Driver::probe},
     {"A node restarts, and refuses connections for `--downtime`. By `--persistence` it comes back as it was "
      "at any earlier moment, or empty (`snapshot`), keeps no keys (`none`), may lose the writes of its last "
      "2 s (`everysec`), or keeps all (`always`).",
      "节点重启：在 `--downtime` 内拒绝连接。按 `--persistence` "
      "的设置，它会回到之前任意时刻的状态或变空（`snapshot`）、丢掉所有键（`none`）、可能丢掉最后 2 "
      "秒的写入（`everysec`），或全部保留（`always`）。"}},
    {Fault::client_clock,
     "client-clock",
     {Driver::model, Driver::real_replay, Driver::script},
     {"A client's wall clock jumps by one of the sizes in `--jump`. With `--drift`, it may instead run that "
      "much fast or slow from the start.",
      "客户端时钟跳变：某个客户端的系统时钟按 `--jump` 中的某个幅度跳变。若给了 "
      "`--drift`，它也可能从一开始就偏快或偏慢。"}},
    {Fault::server_clock,
     "server-clock",
     {Driver::model, Driver::real_replay, Driver::script},
     {"The same, of a node's wall clock, which its replicas share.",
      "服务器时钟跳变：同上，但发生在某个节点上。从节点与主节点共用一个时钟。"}},
    {Fault::lost_reply,
     "lost-reply",
     {Driver::model, Driver::real_replay, Driver::script, Driver::probe},
     {"A call runs, but the client sees a time-out.", "回复丢失：调用已经执行，客户端却只看到超时。"}},
    {Fault::delay,
     "delay",
     {Driver::model, Driver::real_replay, Driver::script, Driver::probe},
     {"A call to Redis or ZooKeeper, or its reply, is held up for any length of time. A Redis command may "
      "run after its sender gave up.",
      "网络延迟：与 Redis 或 ZooKeeper 之间的请求或回复被耽搁，时长不限。Redis "
      "命令可能在发送方放弃之后才执行。"}},
    {Fault::partition,
     "partition",
     {Driver::model, Driver::real_replay, Driver::script, Driver::probe},
     {"One client cannot reach some of the nodes, the shop or ZooKeeper, for any length of time. Its calls "
      "there time out. It may begin between a command and its reply.",
      "网络分区：某个客户端连不上部分节点、数据库或 "
      "ZooKeeper，时长不限，发往那里的调用都会超时。分区可能恰好发生在命令与回复之间。"}},
    {Fault::exception,
     "exception",
     {Driver::model, Driver::real_replay, Driver::script, Driver::stress},
     {"`work()` raises. The process lives on.", "业务异常：`work()` 抛出异常，进程继续存活。"}},
    {Fault::eviction,
     "eviction",
     {Driver::model, Driver::real_replay, Driver::script},
     {"Redis drops a key that has a TTL.", "内存淘汰：Redis 丢弃一个带过期时间的键。"}},
    {Fault::split_brain,
     "split-brain",
     {Driver::model, Driver::real_replay, Driver::probe},
     {"A replica is cut off, and promoted while the old master lives on. Any thread may keep using the old "
      "one, for any "
      "length of time. It then becomes a replica, and loses its writes.",
      "脑裂：从节点与主节点失联后被提升为主节点，而旧主节点仍然存活。任何线程都可能继续使用旧主节点，时长不限"
      "。之后它降为从"
      "节点，期间的写入全部丢失。"}},
    {Fault::cancel,
     "cancel",
     {Driver::model, Driver::real_replay, Driver::script},
     {"A request is interrupted where it waits, in `acquire` and `release` too, and that wait raises at "
      "once. A command that it has sent still runs, before its next one. Threads that it started run on.",
      "请求取消：请求在等待处被中断（包括 `acquire` 和 `release` "
      "内部），该等待立即抛出异常。已发出的命令仍会执行，且先于它的下一条命令。它启动的线程继续运行。"}},
});

inline constexpr auto kFaults = [] {
  std::array<Fault, kFaultTable.size()> all{};
  std::ranges::transform(kFaultTable, all.begin(), &FaultInfo::id);
  return all;
}();
static_assert(std::ranges::is_sorted(kFaults) &&
              static_cast<std::size_t>(kFaults.back()) + 1 == kFaults.size());

using Faults = EnumSet<Fault>;

constexpr std::string_view name(Fault fault) { return kFaultTable[static_cast<std::size_t>(fault)].name; }

constexpr Faults faults_of(Driver driver) {
  Faults supported;
  for (const FaultInfo& fault : kFaultTable) {
    if (fault.drivers.has(driver)) supported.add(fault.id);
  }
  return supported;
}

}  // namespace locklab
