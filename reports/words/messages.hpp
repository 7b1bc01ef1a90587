// The words that reports share, in English and Chinese. Those of one server or of one fault are beside their
// use. A clause starts in lower case and has no full stop, so that it can be joined to others; sentence()
// finishes it.
#pragma once
#include "reports/words/phrase.hpp"

namespace locklab::msg {

// ---- Punctuation ----

inline constexpr Message<1> kFullStop{"{0}.", "{0}。"};
inline constexpr Message<2> kNextSentence{"{0} {1}", "{0}{1}"};
inline constexpr Message<2> kComma{"{0}, {1}", "{0}，{1}"};
inline constexpr Message<2> kCommaAnd{"{0}, and {1}", "{0}，{1}"};
inline constexpr Message<2> kListComma{"{0}, {1}", "{0}、{1}"};
inline constexpr Message<2> kListAnd{"{0} and {1}", "{0}和{1}"};
inline constexpr Message<2> kListOr{"{0} or {1}", "{0}或{1}"};

inline constexpr Message<2> kSemicolon{"{0}; {1}", "{0}；{1}"};
inline constexpr Message<2> kColon{"{0}: {1}", "{0}：{1}"};
inline constexpr Message<2> kAside{"{0} ({1})", "{0}（{1}）"};

inline constexpr Message<2> kTagged{"[{0}] {1}", "【{0}】{1}"};
inline constexpr Message<1> kCrossed{"✗ {0}", "✗ {0}"};
inline constexpr Message<1> kIntroduces{"{0}:", "{0}："};

// ---- Who is who ----

inline constexpr Message<1> kClient{"client {0}", "客户端{0}"};
inline constexpr Message<1> kThread{"thread {0}", "线程{0}"};
inline constexpr Message<1> kBackgroundThread{"{0}'s extra thread", "{0}的子线程"};
inline constexpr Message<> kSetup{"the setup code", "初始化代码"};
inline constexpr Message<1> kOnlyReplica{"the replica of {0}", "{0}的从节点"};
inline constexpr Message<2> kReplica{"replica {0} of {1}", "{1}的{0}号从节点"};
inline constexpr Message<1> kOnNodes{"on {0}", "节点{0}"};
inline constexpr Message<2> kKey{"the {0} {1}", "{0}{1}"};
inline constexpr Message<3> kKeyOf{"{0}'s {1} {2}", "{0}的{1}{2}"};
inline constexpr Message<1> kUser{"user {0}", "用户{0}"};
inline constexpr Message<1> kProduct{"product {0}", "商品{0}"};
inline constexpr Message<1> kLoner{"{0} (exclusive)", "{0}（独占）"};
inline constexpr Message<1> kSharer{"{0} (shared)", "{0}（共享）"};
inline constexpr Message<> kAnother{"another request", "另一个请求"};

// ---- The story: calls ----

inline constexpr Message<3> kBlocked{"{0} sends {1} to {2}, and waits", "{0}向{2}发送{1}，然后等待"};
inline constexpr Message<4> kCallFails{"{0} sends {1} to {2}, and the call fails: {3}",
                                       "{0}向{2}发送{1}，调用失败：{3}"};
inline constexpr Message<4> kCallRefused{"{0} calls {1}, and {2} refuses: {3}", "{0}调用{1}，被{2}拒绝：{3}"};
inline constexpr Message<3> kCallsWithAnswer{"{0} calls {1}, and the answer is {2}", "{0}调用{1}，应答为{2}"};
inline constexpr Message<2> kCalls{"{0} calls {1}", "{0}调用{1}"};
inline constexpr Message<3> kWaitEnds{"{0}'s wait ends: {1} gives {2}", "{0}等待结束，{1}返回{2}"};
inline constexpr Message<4> kArrivesLate{"{0}'s delayed {1} reaches {2} only now, and the answer is {3}",
                                         "{0}被延迟的{1}此时才到达{2}，应答为{3}"};
inline constexpr Message<4> kArrivesAbandoned{
    "{0}'s delayed {1} reaches {2} and runs, though its sender has given up. The answer, {3}, goes to nobody",
    "{0}被延迟的{1}此时到达{2}并执行，而发送方早已放弃，应答{3}无人接收"};
inline constexpr Message<2> kTimesOut{"{0} waits no longer: {1} has timed out", "{0}不再等待，{1}调用超时"};
inline constexpr Message<> kStillTravels{"the request is still on its way", "该请求仍在途中"};
inline constexpr Message<1> kRanUnbeknown{"{0} cannot know that it ran", "{0}无从知道它其实已经执行"};
inline constexpr Message<1> kIsolationIs{"isolation {0}", "隔离级别 {0}"};
inline constexpr Message<> kRunsReadCommitted{"in this run the shop's transactions are read committed",
                                              "本次运行中，事务的隔离级别是读已提交"};
inline constexpr Message<> kRunsRepeatableRead{"in this run the shop's transactions are repeatable read",
                                               "本次运行中，事务的隔离级别是可重复读"};
inline constexpr Message<1> kSeesSnapshot{"that is its transaction's snapshot, and the newest value is {0}",
                                          "这是事务快照里的旧值，最新值是{0}"};
inline constexpr Message<1> kReadSnapshot{"{0} read an old snapshot under repeatable read",
                                          "在可重复读下，{0}读到了旧的快照"};
inline constexpr Message<1> kDeadlockVictim{
    "the shop finds a deadlock, and rolls back the transaction of {0}", "数据库发现死锁，回滚了{0}的事务"};
inline constexpr Message<2> kNameFreed{"the named lock {1} of {0} goes with its connection",
                                       "{0}的命名锁{1}随连接一起释放"};
inline constexpr Message<1> kRollsBack{"{0}'s transaction is rolled back", "{0}的事务回滚"};
inline constexpr Message<> kUncommitted{"this is not committed yet, so nobody else sees it",
                                        "这次写入尚未提交，别人还看不到"};
inline constexpr Message<> kStillUncommitted{"its write is still not committed", "它的写入仍未提交"};
inline constexpr Message<2> kUnseenWrite{"{0} does not see {1}'s write, which is not committed",
                                         "{1}的写入尚未提交，{0}看不到"};
inline constexpr Message<2> kLateReply{"only now does {0} see the answer, {1}", "{0}直到此时才收到应答{1}"};

// ---- The story: what servers have ----

inline constexpr Message<3> kKeySet{"{0} now has {1} for {2}", "{0}上现在有{1}，{2}后过期"};
inline constexpr Message<2> kKeySetForEver{"{0} now has {1}, with no expiry", "{0}上现在有{1}，永不过期"};
inline constexpr Message<2> kKeyMade{"{0} now has {1}", "{0}中现在有{1}"};
inline constexpr Message<2> kKeyHolding{"{0} = {1}", "{0} = {1}"};
inline constexpr Message<2> kKeyNowHolds{"{0} is now {1}", "{0}的值变为{1}"};
inline constexpr Message<2> kKeyReverts{"{0} goes back to {1}", "{0}回退为{1}"};
inline constexpr Message<2> kKeyIsBack{"{0} is back on {1}", "{0}在{1}上重新出现"};
inline constexpr Message<2> kKeyRenewed{"{0} now expires in {1}", "{0}改为{1}后过期"};
inline constexpr Message<1> kKeyPersists{"{0} no longer expires", "{0}不再过期"};
inline constexpr Message<1> kKeyDeleted{"{0} is deleted", "{0}被删除"};
inline constexpr Message<1> kKeyLost{"{0} is lost", "{0}丢失"};
inline constexpr Message<2> kKeyExpires{"{0} expires on {1}", "{0}在{1}上过期"};
inline constexpr Message<1> kShopHasOrders{"the shop now has {0} order{0s}", "此时订单数为{0}"};
inline constexpr Message<2> kShopHas{"the shop now has {0} in stock and {1} order{1s}",
                                     "此时库存为{0}，订单数为{1}"};

// ---- The story: clients ----

inline constexpr Message<1> kBelieves{"{0} believes that it holds the lock", "{0}认为自己持有锁"};
inline constexpr Message<1> kBelievesShared{"{0} believes that it holds the lock, shared",
                                            "{0}认为自己以共享方式持有锁"};
inline constexpr Message<1> kAlsoInside{"also inside: {0}", "同在临界区的还有{0}"};
inline constexpr Message<1> kBeginsRequest{"{0} begins a request", "{0}开始处理一个请求"};
inline constexpr Message<2> kBeginsRequestFor{"{0} begins a request for {1}", "{0}开始处理一个请求（{1}）"};
inline constexpr Message<1> kSoDoes{"so does {0}", "{0}也这样认为"};
inline constexpr Message<1> kSoDo{"so do {0}", "{0}也都这样认为"};
inline constexpr Message<1> kStillBelieves{"{0} still believes that it holds the lock",
                                           "{0}仍认为自己持有锁"};
inline constexpr Message<2> kAlreadyLost{"{0} does not know that a {1} it wrote is gone",
                                         "{0}并不知道自己写入的{1}已经没了"};
inline constexpr Message<1> kRefused{"{0} does not get the lock", "{0}加锁失败"};
inline constexpr Message<1> kLeaves{"{0} leaves the critical section", "{0}离开临界区"};
inline constexpr Message<1> kNewcomer{"a newcomer, {0}, arrives, with no fault from here on",
                                      "新来的{0}前来加锁，此后不再有故障"};
inline constexpr Message<> kThePath{"The path that leads to the loop", "进入循环之前的路径"};
inline constexpr Message<> kTheLoop{"The loop, which repeats for ever", "此后永远重复的循环"};
inline constexpr Message<2> kWorks{"{0} begins work that ends {1} later", "{0}开始处理业务，{1}后结束"};
inline constexpr Message<1> kBeginsWork{"{0} begins its work", "{0}开始处理业务"};
inline constexpr Message<2> kSleeps{"{0} sleeps for {1}", "{0}休眠{1}"};
inline constexpr Message<1> kOversleeps{"{0} wakes only now: one that holds nothing may be late",
                                        "{0}此时才醒来：不持有任何锁的客户端可能迟到"};
inline constexpr Message<1> kThreadEnds{"{0} ends", "{0}结束"};
inline constexpr Message<1> kEndsLeaving{"its request ends, and {0} is still there",
                                         "请求就此结束，而{0}还留着"};
inline constexpr Message<2> kLogs{"{0} logs {1}", "{0}输出日志{1}"};
inline constexpr Message<2> kEndsInError{"{0} stops with the error {1}", "{0}因错误{1}而结束"};
inline constexpr Message<4> kRepeats{"the same as {0}, {1} more time{1s} ({2}), until {3}",
                                     "{0}又重复{1}次（{2}），直到{3}"};
inline constexpr Message<1> kOneStep{"step {0}", "第{0}步"};
inline constexpr Message<2> kSteps{"steps {0} to {1}", "第{0}至{1}步"};
inline constexpr Message<3> kNotesRepeat{"the last {0} line{0s} again, {1} more time{1s}, until {2}",
                                         "以上{0}行又重复{1}次，直到{2}"};

// ---- The story: faults ----

inline constexpr Message<1> kWasPaused{"{0} was paused", "{0}发生 GC 停顿"};
inline constexpr Message<1> kResumes{"{0} runs on, unaware of the pause", "{0}恢复运行，并不知道自己停顿过"};
inline constexpr Message<1> kRecovers{"{0} is back", "{0}恢复服务"};
inline constexpr Message<3> kRequestIsCut{"{0} sends {1}, but the partition keeps it from {2}",
                                          "{0}发送{1}，但由于网络分区，请求到不了{2}"};
inline constexpr Message<1> kHeals{"{0}'s partition ends", "{0}的网络恢复"};

// ---- Violations ----

inline constexpr Message<2> kWentInUnasked{"{0} joined {1} in the critical section without asking any server",
                                           "{0}没有询问任何服务器，就与{1}同时进入了临界区"};
inline constexpr Message<2> kDoubleHold{"{0} took the lock while {1} was still inside",
                                        "{0}在{1}还没离开临界区时拿到了锁"};
inline constexpr Message<2> kDoubleHoldMany{"{0} took the lock while {1} were still inside",
                                            "{0}在{1}都还没离开临界区时拿到了锁"};
inline constexpr Message<1> kHoldersAllowed{"{0} are allowed", "最多允许{0}个持有者"};
inline constexpr Message<2> kDuplicateOrder{"{0} placed a second order for {1}", "{0}为{1}下了第二单"};
inline constexpr Message<3> kOversell{"{0}'s sale made {1} order{1s} from a stock of {2}",
                                      "{0}下单后订单数达到{1}，而库存原本只有{2}"};
inline constexpr Message<2> kLostUpdate{"{0} overwrote {1}'s change to the stock without having read it",
                                        "{0}没有读到{1}对库存的修改，就把它覆盖了"};
inline constexpr Message<> kInvariantBroke{"the invariant broke", "不变量被打破"};
inline constexpr Message<2> kForeignRelease{"{0}'s release deleted {1}'s key", "{0}解锁时误删了{1}的锁"};
inline constexpr Message<1> kStuck{"{0} could try for ever and never get the lock, though nobody was at work",
                                   "没有人在处理业务，{0}却永远拿不到锁"};
inline constexpr Message<1> kWaitsForEver{"{0} waited for the lock for ever, and nothing was left to wake it",
                                          "{0}永远在等锁，再也没有什么能唤醒它"};
inline constexpr Message<2> kStillBlocked{
    "{0} found the lock blocked after {1} with no fault and nobody inside",
    "已有{1}既无故障也无人持锁，{0}却仍不能立即拿到锁"};
inline constexpr Message<1> kNeverEnds{"{0}'s request never ended, though it had no rival",
                                       "{0}没有竞争者，它的请求却永远不会结束"};
inline constexpr Message<1> kLoopRepeats{"the loop repeats every {0}", "循环每{0}重复一次"};
inline constexpr Message<1> kNoProgress{"{0} did not get the lock at once, though it had no rival",
                                        "{0}没有竞争者，却没能立即拿到锁"};

// ---- Properties and verdicts ----

inline constexpr Message<> kDoubleHoldMeans{"two hold the lock at once", "锁被同时持有"};
inline constexpr Message<> kOversellMeans{"more orders than stock", "超卖"};
inline constexpr Message<> kLostUpdateMeans{"one sale overwrites another", "更新丢失"};
inline constexpr Message<> kDuplicateOrderMeans{"one user has two orders", "一人多单"};
inline constexpr Message<> kInvariantMeans{"a rule of its own is broken", "自定的不变量不成立"};
inline constexpr Message<> kForeignReleaseMeans{"one deletes another's lock", "误删别人的锁"};
inline constexpr Message<> kStuckMeans{"the lock stays blocked with nobody at work",
                                       "没人处理业务，却一直拿不到锁"};
inline constexpr Message<> kNoProgressMeans{"the lock fails with no rival", "无人竞争也拿不到锁"};

inline constexpr Message<1> kInSteps{"in {0} step{0s}", "反例共{0}步"};
inline constexpr Message<1> kNotInRuns{"not seen in {0} random run{0s}", "{0}次随机运行中未发现"};
inline constexpr Message<> kNotInThisRun{"not seen in this run", "本次运行中未发现"};
inline constexpr Message<1> kInNoState{"no violation in {0} state{0s}, within these bounds",
                                       "上述范围内的{0}个状态均不违反"};
inline constexpr Message<> kNoProof{
    "not-found is no proof: a run that was not tried may still break the lock.",
    "“未发现”（not-found）不是证明：没有试过的运行仍可能让锁失效。"};
inline constexpr Message<1> kCutRuns{
    "{0} run{0s} reached the limit on a run's length: what would have happened after it was not judged.",
    "有{0}次运行达到长度上限而被截断，其后会发生什么未作判断。"};
inline constexpr Message<> kNothingViolated{"This run violates nothing that was judged.",
                                            "本次运行没有违反所检查的任何性质。"};

// ---- The search ----

inline constexpr Message<> kBounds{"Bounds", "范围"};
inline constexpr Message<> kTimes{"Times", "时间"};
inline constexpr Message<> kFaults{"Faults", "故障"};
inline constexpr Message<> kSearch{"Search", "搜索"};
inline constexpr Message<7> kBoundsAre{
    "{0} client{0s}, {1} thread{1s} each, {2} request{2s} a thread, {3} attempt{3s} a request; "
    "{4} Redis node{4s}, {5} replica{5s} each; stock {6}",
    "{0}个客户端，各{1}个线程，每线程{2}次请求，每次请求尝试{3}次；{4}个 Redis 节点，各{5}个从节点；库存{6}"};
inline constexpr Message<4> kTimesAre{"lease {0}, work up to {1}, latency up to {2}, time-out {3}",
                                      "过期时间{0}，业务最长{1}，网络延迟最长{2}，调用超时{3}"};
inline constexpr Message<1> kRecoveryIs{"recovery within {0}", "须在{0}内恢复"};
inline constexpr Message<3> kTimesBesideLease{"work up to {0}, latency up to {1}, time-out {2}",
                                              "业务最长{0}，网络延迟最长{1}，调用超时{2}"};
inline constexpr Message<1> kOwnTimes{"the design's own times are {0}", "设计自带的时长为{0}"};
inline constexpr Message<1> kStocksUpTo{"0 to {0}", "0 至{0}"};
inline constexpr Message<1> kFromStock{"from a stock of {0}", "初始库存为{0}"};
inline constexpr Message<1> kUsersAre{"{0} user{0s}", "{0}个用户"};
inline constexpr Message<1> kProductsAre{"{0} product{0s}", "{0}种商品"};
inline constexpr Message<1> kHoldersAre{"up to {0} holder{0s} of a lock", "每把锁最多{0}个持有者"};
inline constexpr Message<2> kRestartTerms{"a restart has persistence {0} and downtime {1}",
                                          "重启时持久化方式为{0}，停机{1}"};
inline constexpr Message<1> kJumpTerms{"a clock may jump by {0}", "时钟可跳变{0}"};
inline constexpr Message<> kNoJumpTerms{"no clock jumps", "时钟不跳变"};
inline constexpr Message<1> kDriftTerms{"a clock may run {0} fast or slow", "时钟可偏快或偏慢{0}"};
inline constexpr Message<> kNoDriftTerms{"no clock drifts", "时钟不漂移"};
inline constexpr Message<> kNoFault{"no fault", "无故障"};
inline constexpr Message<2> kFaultsAre{"{0} (at most {1} a run)", "{0}（每次运行最多{1}次）"};
inline constexpr Message<2> kSearchWas{"{0} random run{0s} with seed {1}", "随机运行{0}次，种子{1}"};
inline constexpr Message<2> kAndThen{"{0}, and then {1}", "{0}，随后{1}"};
inline constexpr Message<> kOneSavedRun{"none: one saved run was replayed", "无，只重放了一次已保存的运行"};

// ---- Exhaustive search ----

inline constexpr Message<2> kStatesSearched{"{0} state{0s}, at a time resolution of {1}",
                                            "{0}个状态，时间精度{1}"};
inline constexpr Message<3> kCheckProgress{"{0} state{0s}, {1} a second, {2} MB",
                                           "{0}个状态，每秒{1}个，{2} MB"};
inline constexpr Message<1> kLeftOut{"The model leaves out {0}.", "模型未涵盖：{0}。"};
inline constexpr Message<> kNoMonotonicError{"a monotonic clock that errs", "有误差的单调时钟"};
inline constexpr Message<> kHoldsMeans{
    "holds covers every order of events and every timing in whole milliseconds, within the bounds above. "
    "It says nothing of more clients, attempts or faults, or of other times.",
    "“成立”（holds）涵盖上述范围内的所有事件顺序，以及精确到毫秒的所有时序；"
    "客户端、尝试次数或故障更多，或时间参数不同时，结论未必成立。"};
inline constexpr Message<> kCaveats{"Note", "说明"};
inline constexpr Message<1> kNeverRan{"The verdicts say nothing of {0} line{0s} of the design that never ran",
                                      "设计中有{0}行代码从未执行，上述结论与它们无关"};
inline constexpr Message<1> kLineNeverRan{"Line {0} never ran", "第{0}行从未执行"};

inline constexpr Message<1> kStateLimit{"the search reached its state limit, after {0} state{0s}",
                                        "搜索了{0}个状态后达到状态数上限"};
inline constexpr Message<1> kTimeLimit{"the search reached its time limit, after {0} state{0s}",
                                       "搜索了{0}个状态后达到时间上限"};
inline constexpr Message<1> kMemoryLimit{"the search reached its memory limit, after {0} state{0s}",
                                         "搜索了{0}个状态后达到内存上限"};
inline constexpr Message<1> kInterrupted{"the search was interrupted, after {0} state{0s}",
                                         "搜索了{0}个状态后被中断"};
inline constexpr Message<1> kDesignDoes{"the design {0}", "该设计{0}"};
inline constexpr Message<2> kDesignLineDoes{"line {0} of the design {1}", "该设计的第{0}行{1}"};

inline constexpr Message<1> kNoEntry{"no request was seen to enter through {0}", "未见任何请求通过{0}拿到锁"};
inline constexpr Message<3> kEnterThroughAcquire{
    "A hold lasts from a true value of {0} until {1}, so nothing was put to the test. Have {2} take the lock "
    "through the first and give it back through the second, and see that the first can succeed.",
    "持锁从{0}返回真值算起，到{1}为止，所以互斥没有受到任何检验。请让{2}"
    "通过前者加锁、通过后者解锁，并确认加锁能够成功。"};
inline constexpr Message<1> kCoveredClients{
    "it holds for up to {0} client{0s}, and no proof for every number was found",
    "客户端不超过 {0} 个时成立，但没有找到对任意数量都成立的证明"};
inline constexpr Message<2> kCoverMoreClients{
    "A proof for every number needs a lock in Redis whose keys do not grow with the clients and hold no "
    "clock reading, and clients that keep no token but their own. Raise {0} or {1} to cover more clients.",
    "要证明对任意数量都成立，锁必须放在 Redis "
    "里，键不随客户端增多而增长，也不保存时钟读数，并且客户端只保留自己的标识。调高{0}或{1}"
    "可以覆盖更多客户端。"};
inline constexpr Message<> kForAnyClients{"for any number of clients", "对任意数量的客户端都成立"};
inline constexpr Message<1> kWithFewestClients{"with {0} client{0s}, and no fewer", "至少需要 {0} 个客户端"};
inline constexpr Message<> kAnyNumber{"any number of", "任意多"};
inline constexpr Message<> kAnyStock{"up to the number of requests", "不超过请求数"};
inline constexpr Message<1> kFaultLengthIs{
    "no pause, delay, partition, split brain or excess of work lasts over {0}",
    "停顿、延迟、分区、脑裂和业务超出的时间都不超过{0}"};
inline constexpr Message<> kNoRivals{"no two requests were seen to want the same lock",
                                     "未见两个请求争用同一把锁"};
inline constexpr Message<4> kShareALock{
    "With no rival, nothing was put to the test. Let requests share a {0}: give {1} for a lock of each user, "
    "fewer {2}, or more {3}.",
    "没有竞争，互斥就没有受到任何检验。请让多个请求使用同一个{0}：按用户加锁时加上{1}，或减少{2}，或增加{3}"
    "。"};
inline constexpr Message<> kTooFewRivals{"no more requests were seen to want a lock than may hold it",
                                         "争用同一把锁的请求数从未超过允许的持有者数"};
inline constexpr Message<2> kOutnumberHolders{
    "With room for all, nothing was put to the test. Give more {0} than {1}.",
    "人人都有名额，互斥就没有受到任何检验。请让{0}大于{1}。"};
inline constexpr Message<> kNeverOrders{"only because no run places an order", "只因为没有任何运行下过单"};
inline constexpr Message<1> kNeverCalls{"only because no run calls {0}", "只因为没有任何运行调用过{0}"};
inline constexpr Message<1> kNeverReleases{"only because no run makes a call from {0}",
                                           "只因为没有任何运行在{0}中发出过调用"};
inline constexpr Message<2> kSettled{"settled: {0} {1}", "已有结论：{0} {1}"};
inline constexpr Message<> kUnknownIsNoProof{
    "unknown is no proof: what was not searched may still break the lock.",
    "“未知”（unknown）不是证明：没有搜索到的部分仍可能让锁失效。"};
inline constexpr Message<6> kRaiseOrNarrow{
    "Raise {0}, or ask less: fewer {1} or {2}, or one of {3} or {4} at a time. {5} searches any size at "
    "random.",
    "可以调高{0}，或缩小问题：减少{1}或{2}，或每次只选一种{3}或{4}。{5}能对任意规模做随机搜索。"};
inline constexpr Message<2> kLetItFinish{
    "Let the search finish, or ask less: fewer {0}, or one of {1} at a time.",
    "可以等搜索结束，或缩小问题：减少{0}，或每次只选一种{1}。"};

inline constexpr Message<2> kSearchedAtRandom{
    "The exhaustive search cannot follow this design, so {0} random run{0s} were tried instead. Try more "
    "with {1}.",
    "穷举搜索无法精确地表示该设计，因此改做了{0}次随机运行。可用{1}多试几次。"};

// ---- Margins ----

inline constexpr Message<2> kMarginIs{"The margin of {0} is {1}.", "{0}的临界值是{1}。"};
inline constexpr Message<3> kMarginBetween{
    "The margin of {0} lies between {1} and {2}: an unknown verdict keeps it from being narrowed.",
    "{0}的临界值在{1}和{2}之间：其间有取值的结论未知，无法继续缩小。"};
inline constexpr Message<4> kFlipSides{
    "With {0} no schedule violates {1}. With {2} there is a counterexample to {3}.",
    "取{0}时，任何调度都不违反{1}；取{2}时，{3}存在反例。"};
inline constexpr Message<1> kMarginUnknown{
    "The margin of {0} is not known: an unknown verdict stands in the way.",
    "未能确定{0}的临界值：有取值的结论未知。"};
inline constexpr Message<4> kNoFlip{
    "No flip was found for {0} from {1} to {2}: at every value checked, the verdict is {3}.",
    "{0}从{1}到{2}未发现结论翻转：检查过的取值，结论都是{3}。"};
inline constexpr Message<1> kValuesChecked{"Checked {0} value{0s}:", "共检查了{0}个取值："};
inline constexpr Message<> kOneFlipAssumed{
    "Values between these were not checked: the flip is assumed to be the only one among them.",
    "这些取值之间的值没有检查，这里假定其间只有这一处翻转。"};
inline constexpr Message<> kNoFlipAssumed{
    "Values between these were not checked: the verdict could flip and flip back there.",
    "这些取值之间的值没有检查，结论仍可能在其间翻转后又翻转回来。"};
inline constexpr Message<> kNothingBeyond{
    "Nothing is known of lower or higher values, or beyond the other bounds below.",
    "更小或更大的取值，以及超出下列范围的情形，结论不详。"};
inline constexpr Message<1> kWorkStayed{"The work stayed at up to {0}, whatever the lease.",
                                        "无论过期时间取多少，业务最长都保持{0}。"};
inline constexpr Message<1> kAnyPropertyCounts{
    "A value counts as violated if any property is: add {0} for the margin of one.",
    "只要有一条性质被违反，该取值就记为“违反”；要看单条性质的临界值，请加上{0}。"};
inline constexpr Message<2> kUnknownAt{"With {0}, {1}.", "取{0}时，{1}。"};
inline constexpr Message<1> kPastTheMargin{"Past the margin, with {0}:", "越过临界值，取{0}时："};
inline constexpr Message<1> kAtTheStart{"At the first value checked, {0}:", "最先检查的取值{0}："};

// ---- The script of a run ----

inline constexpr Message<> kScriptDoes{
    "This script starts its own servers in a temporary folder, sends them the commands of one run with "
    "redis-cli, and checks each reply. The clients' own code does not run: what they decided is in the "
    "comments. Set REDIS_SERVER or REDIS_CLI to choose the programs.",
    "本脚本在临时目录中启动自己的服务器，用 redis-cli "
    "发送一次运行中的全部命令，并核对每个回复。客户端自身的代码"
    "不会执行，它们的决定写在注释里。可用 REDIS_SERVER 和 REDIS_CLI 指定程序。"};
inline constexpr Message<> kScriptTime{
    "It does not wait for a lease to end. Each command goes out as the client sent it. The script then "
    "checks "
    "the TTL and holds it, and lets the key expire at the step where the run's time, or a jump of the "
    "server's "
    "clock, passes it.",
    "脚本不会真的等到租期结束。每条命令都按客户端的原样发送；随后脚本核对 TTL "
    "并将其冻结，到运行中的时间（或服务器"
    "时钟的跳变）越过它的那一步，再让键过期。"};
inline constexpr Message<> kScriptEnds{
    "It exits 0 if the run was reproduced, 1 if a reply differs, and 2 if a server fails. The run is at the "
    "end of this file.",
    "复现成功时退出码为 0，回复不符时为 1，服务器出错时为 2。运行过程在本文件末尾。"};
inline constexpr Message<> kScriptRun{"---- The run ----", "---- 运行过程 ----"};
inline constexpr Message<> kScriptAgreed{"Every reply was as expected.", "每个回复都与预期一致。"};

// ---- Real servers ----

inline constexpr Message<1> kConfirmed{"confirmed on real {0}", "已在真实的{0}上确认"};
inline constexpr Message<3> kRealAgreed{
    "Real {0} replayed {1} run{1s} ({2} command{2s}), and agreed with the model.",
    "真实的{0}重放了{1}次运行（{2}条命令），结果与模型一致。"};
inline constexpr Message<2> kRealDisagreed{"real {0} disagreed with the model {1} time{1s}",
                                           "真实的{0}与模型有{1}处不一致"};
inline constexpr Message<3> kSentinelPromoted{
    "A real Sentinel noticed that the master was killed, and promoted its replica in {0}. The run went in "
    "real "
    "time, with a lease of {1} for the trace's {2}.",
    "真实的 "
    "Sentinel（哨兵）发现主节点被杀死，用时{0}完成了主从切换。这次运行按真实时间进行，租期为{1}（原记录为{2}"
    "）。"};
inline constexpr Message<> kNotReplayed{"not replayed on real Redis", "未在真实的 Redis 上重放"};
inline constexpr Message<> kNothingToReplay{
    "Nothing was replayed on real Redis: only a counterexample can be, and there is none.",
    "没有反例，因此没有在真实的 Redis 上重放任何运行。"};
inline constexpr Message<1> kHowToConfirm{
    "This is the model's word alone. Add {0} to replay it on real Redis.",
    "以上只是模型的结果。加上{0}可在真实的 Redis 上重放。"};

// ---- Headings and labels ----

inline constexpr Message<2> kCounterexample{"Counterexample to {0}, in {1} step{1s}", "{0}的反例，共{1}步"};
inline constexpr Message<1> kOthersToo{"For another property's counterexample, add {0}.",
                                       "要看其他性质的反例，请加上{0}。"};
inline constexpr Message<> kReproduce{"To get this run again", "重现这次运行"};
inline constexpr Message<> kFaultLabel{"FAULT", "故障"};
inline constexpr Message<> kLoopLabel{"LOOP", "循环"};
inline constexpr Message<> kViolatedLabel{"VIOLATED", "违反"};
inline constexpr Message<> kLesson{"Lesson", "要点"};
inline constexpr Message<> kTimeline{"Timeline", "时间线"};
inline constexpr Message<> kTimelineHelp{
    "Time passes only in the shaded columns, which are not to scale. Click a step, or use the arrow keys or "
    "PageDown.",
    "时间只在灰色竖条中流逝，宽度不按比例。点击某一步，或用左右方向键、翻页键逐步查看。"};
inline constexpr Message<> kStepByStep{"Step by step", "逐步经过"};
inline constexpr Message<> kDesign{"The design", "锁的代码"};
inline constexpr Message<> kStepColumn{"Step", "步"};
inline constexpr Message<> kTimeColumn{"Time", "时刻"};
inline constexpr Message<> kEventColumn{"What happens", "发生了什么"};
inline constexpr Message<> kBeliefColumn{"Believes it holds", "自认为持锁"};
inline constexpr Message<> kKeysColumn{"Servers have", "服务端实际有"};
inline constexpr Message<> kPrevious{"Back", "上一步"};
inline constexpr Message<> kNext{"Next", "下一步"};
inline constexpr Message<> kOtherLanguage{"中文", "English"};

// ---- The timeline ----

inline constexpr Message<1> kReplicaLane{"↳ replica {0}", "↳ 从节点{0}"};
inline constexpr Message<> kBackgroundLane{"↳ thread", "↳ 子线程"};
inline constexpr Message<1> kBeliefBar{"{0} believes it holds the lock", "{0}认为自己持有锁"};
inline constexpr Message<2> kStaleBar{"{0} believes it, but lost a {1}", "{0}的{1}已丢，仍认为持有锁"};
inline constexpr Message<> kWorkBar{"work", "业务"};
inline constexpr Message<> kSleepBar{"sleep", "休眠"};
inline constexpr Message<> kLagBar{"gets no writes", "收不到写入"};
inline constexpr Message<2> kShopBar{"stock {0}, orders {1}", "库存{0}，订单{1}"};
inline constexpr Message<1> kTtl{"TTL {0}", "TTL {0}"};
inline constexpr Message<> kNoTtl{"no TTL", "无 TTL"};
inline constexpr Message<> kExpiresMark{"expires", "过期"};
inline constexpr Message<> kFailsMark{"fails", "失败"};
inline constexpr Message<> kDiskBar{"writes reach no disk", "写入未落盘"};
inline constexpr Message<> kAwayBar{"away", "停机"};
inline constexpr Message<1> kCutBar{"cut off from {0}", "连不上{0}"};
inline constexpr Message<> kUnreachedMark{"never arrives", "未能送达"};
inline constexpr Message<> kTimeOutMark{"time-out", "调用超时"};
inline constexpr Message<1> kTravelBar{"{0} is on its way", "{0}仍在途中"};
inline constexpr Message<> kReplyTravelBar{"the answer is on its way", "应答仍在途中"};
inline constexpr Message<> kInVainBar{"waits in vain", "等不到应答"};
inline constexpr Message<> kWaitBar{"waits", "等待"};
inline constexpr Message<> kTransactionBar{"transaction", "事务"};
inline constexpr Message<> kUncommittedBar{"written, not committed", "已写入，未提交"};
inline constexpr Message<> kRollbackMark{"rollback", "回滚"};
inline constexpr Message<1> kSharedBar{"{0} believes it shares the lock", "{0}认为自己共享持有锁"};
inline constexpr Message<1> kRepeatMark{"{0} more time{0s}", "再重复{0}次"};

// ---- The matrix ----

inline constexpr Message<> kMatrixTitle{"Designs against faults", "各种设计在各种故障下的表现"};
inline constexpr Message<> kMatrixIntro{
    "Each cell is one design under one kind of fault. A property in red is violated, and leads to its "
    "counterexample.",
    "每一格是一种设计遇到一种故障的结果。红色的性质会被违反，点击可查看反例。"};
inline constexpr Message<> kMatrixLink{"See every design against every fault",
                                       "查看各种设计在各种故障下的表现"};
inline constexpr Message<> kDesignColumn{"Design", "设计"};
inline constexpr Message<> kAllHold{"holds", "成立"};
inline constexpr Message<> kRestHold{"the rest hold", "其余成立"};
inline constexpr Message<1> kTheseHold{"holds: {0}", "成立：{0}"};
inline constexpr Message<1> kTheseNotFound{"not-found: {0}", "未发现：{0}"};
inline constexpr Message<3> kCellBounds{"for {0} client{0s}, {1} attempt{1s}, {2} fault{2s}",
                                        "限{0}个客户端、{1}次尝试、{2}次故障"};
inline constexpr Message<1> kCellExhaustive{"exhaustive: {0} state{0s}", "穷举{0}个状态"};
inline constexpr Message<1> kCellRandom{"random: {0} run{0s}", "随机运行{0}次"};
inline constexpr Message<1> kCellDeadLines{"{0} line{0s} never ran", "{0}行代码未执行"};
inline constexpr Message<> kMarkHolds{"the property holds: an exhaustive search found no violation",
                                      "该性质成立：穷举搜索没有发现违反"};
inline constexpr Message<> kMarkNotFound{"not-found: a random search saw no violation, which is no proof",
                                         "not-found：随机搜索没有发现违反，但这不是证明"};
inline constexpr Message<> kMarkRandom{
    "the cell was searched at random too; the others were searched exhaustively",
    "该格还做了随机搜索；其余各格均为穷举搜索"};
inline constexpr Message<> kMarksAre{"A cell has one mark for each property. A letter is a violation",
                                     "每格中每条性质占一个符号，字母表示该性质被违反"};
inline constexpr Message<> kMatrixKeys{"The arrow keys move from link to link.",
                                       "可用方向键在链接之间移动。"};
inline constexpr Message<> kFaultsHeading{"The faults", "各种故障"};
inline constexpr Message<> kPropertiesHeading{"The properties", "各条性质"};
inline constexpr Message<> kBoundsHeading{"The bounds", "搜索范围"};
inline constexpr Message<1> kBoundsOf{"For {0}", "{0}的范围"};
inline constexpr Message<> kJudged{"Judged", "性质"};
inline constexpr Message<1> kColumnsFault{"that of the column, at most {0} a run",
                                          "该列的故障，每次运行最多{0}次"};
inline constexpr Message<> kRandomHeading{"Where the exhaustive search did not end",
                                          "穷举搜索未能完成的格子"};
inline constexpr Message<2> kCellName{"{0}, fault {1}", "{0}，故障{1}"};
inline constexpr Message<1> kCheckOneCell{"{0} searches one cell with far higher limits, and gives advice.",
                                          "{0}能以高得多的上限搜索单个格子，并给出建议。"};

// ---- The catalogue ----

inline constexpr Message<> kLadderGroup{"The ladder: each answers a flaw of an earlier one",
                                        "进阶之路：每种设计都在修补前面某种设计的漏洞"};
inline constexpr Message<> kTutorialsGroup{"From tutorials and libraries", "来自教程和开源库"};
inline constexpr Message<> kSharingGroup{"Locks with several holders", "允许多个持有者的锁"};
inline constexpr Message<> kIncidentsGroup{"Real incidents, broken and mended", "真实事故及其修复"};
inline constexpr Message<1> kHowToShow{"{0} prints a design, with its claims and its code.",
                                       "用{0}可查看某种设计的结论和代码。"};
inline constexpr Message<> kSourceLabel{"Source", "出处"};
inline constexpr Message<> kIncidentLabel{"Incident", "事故"};
inline constexpr Message<> kMendedLabel{"Mended by", "修复方案"};
inline constexpr Message<> kClaims{"What the lesson claims, and the commands that check it",
                                   "要点所依据的结论，以及验证它们的命令"};
inline constexpr Message<1> kClaimViolated{"violated: {0}", "违反：{0}"};

// ---- The ladder ----

inline constexpr Message<> kLadderTitle{"How distributed locks fail", "分布式锁是怎样失效的"};
inline constexpr Message<> kLadderIntro{
    "A shop has little stock and several buyers, and a lock in Redis should let them in one at a time. "
    "Each design below answers a failure of an earlier one. For each, locklab tried many orders of events, "
    "and shrank one that goes wrong until it can be read.",
    "库存很少，买家却有好几个，Redis 里的一把锁本应让他们逐个下单。下面每种设计都在修补前面某种设计的漏洞。"
    "locklab 为每种设计尝试了大量事件顺序，再把出错的那一次缩减到一眼能看懂。"};
inline constexpr Message<1> kUnder{"under {0}", "故障为{0}时"};
inline constexpr Message<> kUnderNoFault{"with no fault", "无故障时"};
inline constexpr Message<1> kFound{"found {0}", "发现{0}"};
inline constexpr Message<1> kSeeTheRun{"See the run, in {0} step{0s}", "查看反例（共{0}步）"};
inline constexpr Message<3> kLadderTotals{
    "{0} design{0s}, {1} counterexample{1s}, {2} confirmed on real servers.",
    "共{0}种设计、{1}个反例，其中{2}个已在真实的服务器上确认。"};
inline constexpr Message<> kNotSeenIsNoProof{"What a random search has not seen may still happen.",
                                             "随机搜索未发现，不等于不会发生。"};
inline constexpr Message<1> kOpenIndex{"Open {0} in a browser.", "请用浏览器打开{0}。"};

}  // namespace locklab::msg
