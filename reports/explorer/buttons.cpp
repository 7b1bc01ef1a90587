#include "reports/explorer/buttons.hpp"

#include "reports/words/calls.hpp"
#include "reports/words/display_names.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace msg {

constexpr Message<2> kMoveSends{"{0} sends {1}", "{0}发送{1}"};
constexpr Message<2> kMoveArrivesSending{"{0} arrives, and sends {1}", "{0}到达，发送{1}"};
constexpr Message<1> kMoveArrives{"{0} arrives", "{0}到达"};
constexpr Message<1> kMoveWakes{"{0} wakes", "{0}醒来"};
constexpr Message<1> kMoveReceives{"{0} gets its reply", "{0}收到应答"};
constexpr Message<1> kMoveTimesOut{"{0} gives up waiting", "{0}等待超时"};
constexpr Message<1> kMoveFinishes{"{0} finishes its work", "{0}完成业务"};
constexpr Message<1> kMoveSlows{"make the work of {0} slow", "让{0}的业务超时"};
constexpr Message<1> kMoveRaises{"make the work of {0} raise", "让{0}的业务抛出异常"};
constexpr Message<1> kMoveCrashes{"crash {0}", "让{0}宕机"};
constexpr Message<1> kMovePauses{"pause {0}", "让{0}停顿"};
constexpr Message<1> kMoveResumes{"resume {0}", "让{0}恢复运行"};
constexpr Message<2> kMoveJumps{"move the clock of {0} by {1}", "把{0}的时钟拨动{1}"};
constexpr Message<2> kMoveDrifts{"let the clock of {0} drift by {1}", "让{0}的时钟漂移{1}"};
constexpr Message<1> kMoveLags{"let {0} fall behind", "让{0}开始落后"};
constexpr Message<1> kMovePromotes{"fail over to {0}", "主从切换到{0}"};
constexpr Message<1> kMoveLagsDisk{"let the disk of {0} fall behind", "让{0}的磁盘开始落后"};
constexpr Message<1> kMoveRestarts{"restart {0}", "重启{0}"};
constexpr Message<1> kMoveRecovers{"bring {0} back", "让{0}恢复服务"};
constexpr Message<1> kMoveEvicts{"make {0} evict a key", "让{0}淘汰一个键"};
constexpr Message<1> kMoveLosesReply{"run the call of {0}, and lose its reply", "执行{0}的调用，但丢掉应答"};
constexpr Message<1> kMoveDelaysReply{"run the call of {0}, and delay its reply",
                                      "执行{0}的调用，但延迟应答"};
constexpr Message<1> kMoveCutsReply{"run the call of {0}, and then cut it off",
                                    "执行{0}的调用，随即断开它的网络"};
constexpr Message<1> kMoveDelays{"delay the call of {0}", "延迟{0}的调用"};
constexpr Message<> kMoveDelivers{"deliver the delayed request", "送达被延迟的请求"};
constexpr Message<2> kMovePartitions{"cut {0} off from {1}", "断开{0}与{1}的网络"};
constexpr Message<1> kMoveHeals{"connect {0} again", "恢复{0}的网络"};
constexpr Message<1> kMoveExpires{"expire the session of {0}", "让{0}的会话过期"};
constexpr Message<1> kMoveDisconnects{"drop the connection of {0} to ZooKeeper",
                                      "断开{0}与 ZooKeeper 的连接"};
constexpr Message<> kMoveRemovesParent{"let ZooKeeper delete an empty parent", "让 ZooKeeper 删除空的父节点"};
constexpr Message<1> kMoveDrops{"let the shop drop the connection of {0}", "让数据库断开{0}的连接"};
constexpr Message<> kMoveTests{"end all faults, and send in new clients", "结束所有故障，让新的客户端来加锁"};
constexpr Message<2> kCallTo{"{0} to {1}", "{0}给{1}"};
constexpr Message<1> kOutcome{"outcome {0}", "第{0}种结果"};
constexpr Message<1> kMovePasses{"let {0} pass", "让时间过去{0}"};
constexpr Message<1> kMoveCancels{"the request of {0} is cancelled", "{0}的请求被取消"};
constexpr Message<1> kMoveCutsReplica{"cut {0} off from its master", "切断{0}与主节点的联系"};
constexpr Message<1> kMoveSplits{"promote {0} to a second master", "把{0}提升为第二个主节点（脑裂）"};
constexpr Message<1> kMoveRepoints{"a replica leaves {0}", "一个从节点离开{0}"};
constexpr Message<1> kMoveDemotes{"{0} becomes a replica", "{0}降为从节点"};

}  // namespace msg

namespace {

// The call that the turn's own thread gets to its server, with that server if there are several nodes.
std::optional<Phrase> call_in(const Game::Turn& turn, ThreadId thread, const Scenario& scenario) {
  for (const Event& event : turn.events) {
    const auto label = std::visit(
        [&]<class What>(const What& what) -> std::optional<Phrase> {
          if constexpr (requires { what.call; } && !std::is_same_v<What, event::Sent>) {
            const Phrase call = code(call_label(what.call));
            const NodeId server = what.call.server();
            const bool is_one_of_several = is_redis(server) && (scenario.nodes > 1 || is_old_master(server));
            if (what.thread == thread)
              return is_one_of_several ? msg::kCallTo(call, DisplayNames(scenario).name(server)) : call;
          }
          return std::nullopt;
        },
        event.what);
    if (label) return label;
  }
  return std::nullopt;
}

Phrase choice_label(const Game::Turn& turn, const Choice& choice, const Scenario& scenario) {
  const DisplayNames display(scenario);
  const Phrase thread = display.name(choice.thread);
  const Phrase client = DisplayNames::name(choice.thread.client);
  const Phrase node = display.name(choice.node);
  const std::optional<Phrase> call = call_in(turn, choice.thread, scenario);
  const Phrase caller = call && scenario.nodes > 1 ? msg::kAside(thread, *call) : thread;
  // clang-format off
  switch (choice.move) {
    case Move::arrive: return call ? msg::kMoveArrivesSending(thread, *call) : msg::kMoveArrives(thread);
    case Move::execute:
    case Move::wake: return call ? msg::kMoveSends(thread, *call) : msg::kMoveWakes(thread);
    case Move::receive: return msg::kMoveReceives(thread);
    case Move::time_out: return msg::kMoveTimesOut(caller);
    case Move::finish_work: return msg::kMoveFinishes(thread);
    case Move::slow_work: return msg::kMoveSlows(thread);
    case Move::raise: return msg::kMoveRaises(thread);
    case Move::crash: return msg::kMoveCrashes(client);
    case Move::pause: return msg::kMovePauses(client);
    case Move::resume: return msg::kMoveResumes(client);
    case Move::client_clock: return msg::kMoveJumps(client, signed_time(choice.amount));
    case Move::client_drift: return msg::kMoveDrifts(client, plain(drift_text(choice.drift)));
    case Move::lag: return msg::kMoveLags(display.replica(choice.node, choice.replica));
    case Move::promote: return msg::kMovePromotes(display.replica(choice.node, choice.replica));
    case Move::lag_disk: return msg::kMoveLagsDisk(node);
    case Move::restart: return msg::kMoveRestarts(node);
    case Move::recover: return msg::kMoveRecovers(node);
    case Move::server_clock: return msg::kMoveJumps(node, signed_time(choice.amount));
    case Move::server_drift: return msg::kMoveDrifts(node, plain(drift_text(choice.drift)));
    case Move::evict: return msg::kMoveEvicts(node);
    case Move::cancel: return msg::kMoveCancels(thread);
    case Move::cut_replica: return msg::kMoveCutsReplica(display.replica(choice.node, choice.replica));
    case Move::split: return msg::kMoveSplits(display.replica(choice.node, choice.replica));
    case Move::repoint: return msg::kMoveRepoints(display.name(old_master_of(choice.node)));
    case Move::demote: return msg::kMoveDemotes(display.name(old_master_of(choice.node)));
    case Move::lose_reply: return msg::kMoveLosesReply(caller);
    case Move::delay_reply: return msg::kMoveDelaysReply(caller);
    case Move::delay_request: return msg::kMoveDelays(caller);
    case Move::deliver: return msg::kMoveDelivers();
    case Move::partition: return msg::kMovePartitions(client, node);
    case Move::cut_reply: return msg::kMoveCutsReply(caller);
    case Move::heal: return msg::kMoveHeals(client);
    case Move::expire_session: return msg::kMoveExpires(client);
    case Move::drop_connection: return msg::kMoveDisconnects(client);
    case Move::remove_container: return msg::kMoveRemovesParent();
    case Move::close_connection: return msg::kMoveDrops(thread);
    case Move::newcomer: return msg::kMoveTests();
    case Move::stranger:
    case Move::setup:
    case Move::look:
    case Move::recovery:
    case Move::take_turns: break;
  }
  // clang-format on
  broken("a player makes no other move");
}

}  // namespace

Phrase turn_label(const Game::Turn& turn, const Scenario& scenario) {
  const Phrase label =
      capitalised(turn.choice ? choice_label(turn, *turn.choice, scenario) : msg::kMovePasses(turn.passes));
  return turn.outcome > 0 ? msg::kAside(label, msg::kOutcome(turn.outcome)) : label;
}

}  // namespace locklab
