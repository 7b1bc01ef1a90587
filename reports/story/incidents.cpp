#include "reports/story/incidents.hpp"

#include "model/servers/redis/commands/commands.hpp"
#include "model/support/text.hpp"
#include "reports/servers/server_words.hpp"
#include "reports/story/ahead.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace msg {

constexpr Message<2> kWorkSlows{"{0}'s work is slow: it will take longer than {1}",
                                "{0}的业务变慢，耗时将超过{1}"};
constexpr Message<1> kCrashes{"{0} crashes, and never comes back", "{0}宕机，不再恢复"};
constexpr Message<2> kPausesFor{"{0} is paused for {1}, as by a garbage collector",
                                "{0}发生 GC 停顿，持续{1}"};
constexpr Message<1> kPauses{"{0} is paused, as by a garbage collector", "{0}发生 GC 停顿"};
constexpr Message<1> kWorkRaises{"{0}'s work raises an exception", "{0}的业务抛出异常"};
constexpr Message<1> kReplyIsLost{"the answer to {0} is lost on its way", "发给{0}的应答在途中丢失"};
constexpr Message<1> kReplyIsCut{"the partition keeps the answer from {0}", "由于网络分区，应答到不了{0}"};
constexpr Message<1> kReplyIsDelayed{"the answer to {0} is held up in the network",
                                     "发给{0}的应答被网络延迟"};
constexpr Message<3> kRequestIsDelayed{"{0} sends {1} to {2}, but it is held up in the network",
                                       "{0}向{2}发送{1}，但请求被网络延迟"};
constexpr Message<2> kIsCutOff{"a network partition cuts {0} off from {1}", "发生网络分区，{0}连不上{1}"};
constexpr Message<2> kRunsFast{"the clock of {0} begins to run {1} fast", "{0}的时钟开始偏快{1}"};
constexpr Message<2> kRunsSlow{"the clock of {0} begins to run {1} slow", "{0}的时钟开始偏慢{1}"};
constexpr Message<2> kJumpsAhead{"the clock of {0} jumps ahead by {1}", "{0}的时钟向前跳了{1}"};
constexpr Message<2> kJumpsBack{"the clock of {0} jumps back by {1}", "{0}的时钟回拨了{1}"};
constexpr Message<1> kWasSlow{"{0}'s work was slow", "{0}的业务超时"};
constexpr Message<1> kCrashed{"{0} crashed", "{0}宕机"};
constexpr Message<2> kWasPausedFor{"{0} was paused for {1}", "{0}停顿了{1}"};
constexpr Message<2> kJumpedAhead{"the clock of {0} jumped ahead by {1}", "{0}的时钟向前跳了{1}"};
constexpr Message<2> kJumpedBack{"the clock of {0} jumped back by {1}", "{0}的时钟回拨了{1}"};
constexpr Message<2> kRanFast{"the clock of {0} ran {1} fast", "{0}的时钟偏快{1}"};
constexpr Message<2> kRanSlow{"the clock of {0} ran {1} slow", "{0}的时钟偏慢{1}"};
constexpr Message<1> kWorkRaised{"{0}'s work raised an exception", "{0}的业务抛出异常"};
constexpr Message<2> kReplyWasLost{"the answer to {1} from {0} was lost", "{0}的{1}已执行但应答丢失"};
constexpr Message<2> kReplyWasDelayed{"the answer to {1} from {0} was delayed", "{0}的{1}已执行但应答被延迟"};
constexpr Message<2> kRequestWasDelayed{"{1} from {0} was delayed", "{0}的{1}被网络延迟"};
constexpr Message<2> kWasCutOff{"{0} was cut off from {1}", "{0}与{1}之间网络中断"};
constexpr Message<> kSlowMark{"slow work", "业务超时"};
constexpr Message<> kCrashMark{"crash", "宕机"};
constexpr Message<> kPauseMark{"pause", "GC 停顿"};
constexpr Message<> kClockMark{"clock jump", "时钟跳变"};
constexpr Message<> kDriftMark{"clock drift", "时钟漂移"};
constexpr Message<> kRaiseMark{"exception", "业务异常"};
constexpr Message<> kPartitionMark{"partition", "网络分区"};
constexpr Message<> kReplyLostMark{"answer lost", "应答丢失"};
constexpr Message<> kReplyDelayMark{"answer delayed", "应答延迟"};
constexpr Message<> kRequestDelayMark{"request delayed", "请求延迟"};
constexpr Message<1> kIsCancelled{"the request of {0} is cancelled, and its wait raises",
                                  "{0}的请求被取消，正在进行的等待抛出异常"};
constexpr Message<1> kIsCancelledSending{
    "the request of {0} is cancelled, and its wait raises. What it has sent will still run",
    "{0}的请求被取消，正在进行的等待抛出异常。已发出的命令仍会执行"};
constexpr Message<2> kCancelEnds{"{0}. Its connection closes, which ends its {1}",
                                 "{0}。连接随之关闭，它的{1}就此失效"};
constexpr Message<1> kCancelDrops{
    "{0}. Its connection closes, so Redis drops the call rather than block, with any more of its pipeline",
    "{0}。连接随之关闭，Redis 不再为它阻塞，并丢弃管道中其余的命令"};
constexpr Message<2> kCancelEnded{"the request of {0} was cancelled, which ended its {1}",
                                  "{0}的请求被取消，它的{1}随之失效"};
constexpr Message<1> kWasCancelled{"the request of {0} was cancelled", "{0}的请求被取消"};
constexpr Message<> kCancelMark{"cancelled", "取消"};

}  // namespace msg

namespace {

// The faults of clients and of the network.
struct FaultWords {
  using Found = std::optional<Incident>;

  const Scene& scene;
  const std::vector<Event>& events = scene.run.events;
  const DisplayNames& display = scene.display;

  Found operator()(const event::WorkSlowed& it) const {
    const Phrase who = display.name(it.thread);
    return Incident{it.thread, msg::kWorkSlows(who, scene.run.scenario.work), msg::kWasSlow(who),
                    msg::kSlowMark()};
  }

  Found operator()(const event::WorkRaised& it) const {
    const Phrase who = display.name(it.thread);
    return Incident{it.thread, msg::kWorkRaises(who), msg::kWorkRaised(who), msg::kRaiseMark()};
  }

  Found operator()(const event::Crashed& it) const {
    const Phrase who = DisplayNames::name(it.client);
    return Incident{ThreadId{it.client}, msg::kCrashes(who), msg::kCrashed(who), msg::kCrashMark()};
  }

  Found operator()(const event::Paused& it) const {
    const Phrase who = DisplayNames::name(it.client);
    const auto length = time_until(events, scene.at, &event::Resumed::client, it.client);
    if (!length)
      return Incident{ThreadId{it.client}, msg::kPauses(who), msg::kWasPaused(who), msg::kPauseMark()};
    return Incident{ThreadId{it.client}, msg::kPausesFor(who, *length), msg::kWasPausedFor(who, *length),
                    msg::kPauseMark(), as_phrase(*length)};
  }

  Found operator()(const event::Cancelled& it) const {
    const Phrase who = display.name(it.thread);
    const bool left_call =
        scene.at > 0 && std::holds_alternative<event::Abandoned>(events[scene.at - 1].what);
    Incident incident{it.thread, (left_call ? msg::kIsCancelledSending : msg::kIsCancelled)(who),
                      msg::kWasCancelled(who), msg::kCancelMark()};
    if (!it.node) return incident;
    if (const std::string open = open_transaction_of(it.thread, *it.node); !open.empty()) {
      incident.line = msg::kCancelEnds(incident.line, code(open));
      incident.cause = msg::kCancelEnded(who, code(open));
    } else if (const Call* call = call_under_way(events, scene.at, it.thread);
               call != nullptr && may_block(call->words)) {
      incident.line = msg::kCancelDrops(msg::kIsCancelled(who));
    }
    return incident;
  }

  // WATCH or MULTI, if the thread's connection is inside one.
  [[nodiscard]] std::string open_transaction_of(ThreadId thread, NodeId node) const {
    for (std::size_t at = scene.at; at-- > 0;) {
      const auto* answered = std::get_if<event::Answered>(&events[at].what);
      if (answered == nullptr || answered->thread != thread || node_of(answered->call.server()) != node)
        continue;
      const std::string name = folded(answered->call.words.front());
      if (name == "watch" || name == "multi") return name == "watch" ? "WATCH" : "MULTI";
      if (name == "exec" || name == "discard" || name == "unwatch") break;
    }
    return {};
  }

  Found operator()(const event::ClientClockJumped& it) const {
    return clock_jump(ThreadId{it.client}, DisplayNames::name(it.client), it.amount);
  }

  Found operator()(const event::ClientClockDrifted& it) const {
    return clock_drift(ThreadId{it.client}, DisplayNames::name(it.client), it.drift);
  }

  Found operator()(const event::ReplyLost& it) const {
    const Phrase who = display.name(it.thread);
    if (it.by_partition)
      return Incident{.where = it.thread,
                      .line = msg::kReplyIsCut(who),
                      .mark = msg::kReplyLostMark(),
                      .is_fault = false};
    return Incident{it.thread, msg::kReplyIsLost(who), about_call(msg::kReplyWasLost, it.thread),
                    msg::kReplyLostMark()};
  }

  Found operator()(const event::ReplyDelayed& it) const {
    return Incident{it.thread, msg::kReplyIsDelayed(display.name(it.thread)),
                    about_call(msg::kReplyWasDelayed, it.thread), msg::kReplyDelayMark()};
  }

  Found operator()(const event::RequestDelayed& it) const {
    return Incident{.where = it.thread,
                    .line = msg::kRequestIsDelayed(display.name(it.thread), code(call_text(it.call)),
                                                   display.name(it.call.server())),
                    .cause = about_call(msg::kRequestWasDelayed, it.thread),
                    .mark = msg::kRequestDelayMark(),
                    .design_line = it.line};
  }

  Found operator()(const event::Partitioned& it) const {
    return Incident{ThreadId{it.client}, msg::kIsCutOff(DisplayNames::name(it.client), display.name(it.node)),
                    partition_cause(it.client), msg::kPartitionMark()};
  }

  Found operator()(const auto& /*no_fault*/) const { return std::nullopt; }

  // One clause names all the servers of one partition.
  [[nodiscard]] Phrase partition_cause(ClientId client) const {
    if (last_event(events, scene.at, &event::Partitioned::client, client) >
        last_event(events, scene.at, &event::Healed::client, client))
      return {};
    const std::size_t end =
        next_event(events, scene.at, &event::Healed::client, client).value_or(events.size());
    std::vector<Phrase> servers;
    for (std::size_t i = scene.at; i < end; ++i) {
      const auto* more = std::get_if<event::Partitioned>(&events[i].what);
      if (more != nullptr && more->client == client) servers.push_back(display.name(more->node));
    }
    return msg::kWasCutOff(DisplayNames::name(client), join(servers, msg::kListComma, msg::kListAnd));
  }

  [[nodiscard]] Phrase about_call(const Message<2>& wording, ThreadId thread) const {
    const Call* call = call_under_way(events, scene.at, thread);
    return call != nullptr ? wording(display.name(thread), code(call_name(*call))) : Phrase{};
  }
};

}  // namespace

std::optional<Incident> incident_at(const Scene& scene) {
  std::optional<Incident> found = std::visit(FaultWords{scene}, scene.event().what);
  for (const WordedServer& server : kWordedServers) {
    if (!found) found = server.words().incident(scene);
  }
  return found;
}

Incident clock_jump(Incident::Where where, const Phrase& whose, Millis amount) {
  const bool back = amount < Millis{0};
  return {where, (back ? msg::kJumpsBack : msg::kJumpsAhead)(whose, abs(amount)),
          (back ? msg::kJumpedBack : msg::kJumpedAhead)(whose, abs(amount)), msg::kClockMark(),
          signed_time(amount)};
}

Incident clock_drift(Incident::Where where, const Phrase& whose, Drift rate) {
  const bool slow = rate < Drift{};
  return {where, (slow ? msg::kRunsSlow : msg::kRunsFast)(whose, rate),
          (slow ? msg::kRanSlow : msg::kRanFast)(whose, rate), msg::kDriftMark(), plain(drift_text(rate))};
}

}  // namespace locklab
