// The wording of a flash sale's result.
#pragma once
#include "reports/words/phrase.hpp"

namespace locklab::msg::sale {

inline constexpr Message<> kLoad{"Load", "负载"};
inline constexpr Message<5> kLoadIs{
    "{0} request{0s}, {1} at once, from {2} client{2s}; {3} attempt{3s} a request; stock {4}",
    "{0}个请求，并发{1}，来自{2}个客户端；每个请求尝试{3}次；库存{4}"};
inline constexpr Message<3> kTimesAre{"lease {0}, work {1}, retries {2} apart",
                                      "过期时间{0}，业务耗时{1}，重试间隔{2}"};
inline constexpr Message<> kServers{"Servers", "服务器"};
inline constexpr Message<4> kServersAre{"{0}: {1} node{1s}, {2} replica{2s} each; the shop on {3}",
                                        "{0}：{1}个节点，各有{2}个从节点；商店数据库为 {3}"};
inline constexpr Message<3> kStruckClient{"{0} in client {1} at {2}", "{2}时客户端{1}发生{0}"};
inline constexpr Message<3> kStruckNode{"{0} of node {1} at {2}", "{2}时节点{1}发生{0}"};
inline constexpr Message<1> kMissed{"{0} fault{0s} found no moment to strike", "{0}次故障没有等到注入的时机"};

inline constexpr Message<> kOrders{"Orders", "订单"};
inline constexpr Message<2> kOrdersAre{"{0} order{0s}; final stock {1}", "{0}笔订单，最终库存{1}"};
inline constexpr Message<> kRequests{"Requests", "请求"};
inline constexpr Message<3> kRequestsAre{"{0} ended, of which {1} got the lock and {2} raised an error",
                                         "{0}个已结束，其中{1}个拿到了锁，{2}个抛出了错误"};
inline constexpr Message<1> kLost{"{0} lost in a crash", "{0}个随进程崩溃而丢失"};
inline constexpr Message<> kSpeed{"Speed", "吞吐量"};
inline constexpr Message<2> kSpeedIs{"{0} request{0s} a second, for {1}", "每秒{0}个请求，历时{1}"};
inline constexpr Message<> kLatency{"Latency", "延迟"};
inline constexpr Message<4> kLatencyIs{"p50 {0}, p90 {1}, p99 {2}, longest {3}",
                                       "p50 {0}，p90 {1}，p99 {2}，最长{3}"};

inline constexpr Message<> kNotInThisSale{"not in this sale", "本次压测中未出现"};
inline constexpr Message<1> kSoManyTimes{"{0} time{0s}", "共{0}次"};
inline constexpr Message<1> kTooMany{"by {0}", "多卖了{0}件"};
inline constexpr Message<1> kStoodStill{
    "The sale stood still and was stopped, with {0} request{0s} unfinished.",
    "压测停滞不前，已被终止，还有{0}个请求没有完成。"};
inline constexpr Message<> kJammed{"The lock is jammed.", "锁已经卡死。"};
inline constexpr Message<> kNotJammed{
    "They were not waiting for the lock, and what they would have done is unknown.",
    "它们并不是在等锁，它们之后会做什么无从得知。"};
inline constexpr Message<1> kNotJudged{"A load test cannot judge these: {0}.", "压测无法判定这些性质：{0}。"};
inline constexpr Message<> kCannotShow{
    "not-found is no proof. A load test sees only the schedules that this machine happened to make. It "
    "cannot "
    "show what a pause, a crash or a failover does at the one moment when it hurts. This command searches "
    "for "
    "that moment:",
    "not-found "
    "不是证明。压测只能看到这台机器碰巧产生的调度，看不到停顿、崩溃或主从切换恰好发生在最要命的时刻会怎样。"
    "下面的命令专门寻找这样的时刻："};
inline constexpr Message<> kSeeTheSteps{
    "A load test shows that a lock fails, but not how. This command searches for a short run that does:",
    "压测只能说明锁失效了，说明不了是怎样失效的。下面的命令会寻找一个简短的反例："};

}  // namespace locklab::msg::sale
