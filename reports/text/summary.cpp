#include "reports/text/summary.hpp"

#include <algorithm>
#include <utility>

#include "model/support/error.hpp"
#include "model/support/text.hpp"
#include "reports/servers/server_words.hpp"
#include "reports/text/unknown_reason.hpp"
#include "reports/words/calls.hpp"
#include "reports/words/characters.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/probe.hpp"
#include "reports/words/vocabulary.hpp"

namespace locklab {
namespace msg {

constexpr Message<> kHoldsForAnyMeans{
    "holds covers every number of clients, every order of events and every timing in whole milliseconds, "
    "within "
    "the other bounds above. It says nothing of more threads, attempts or faults, or of other times.",
    "“成立”（holds）涵盖任意数量的客户端，以及上述其他范围内的所有事件顺序和精确到毫秒的所有时序；"
    "线程、尝试次数或故障更多，或时间参数不同时，结论未必成立。"};
constexpr Message<1> kWaitScopeIs{"scope of WAIT {0}", "WAIT 的范围为{0}"};
constexpr Message<> kNoServerTookPart{"this run calls no server, so no real one could confirm it",
                                      "这次运行没有调用任何服务器，所以无从在真实的服务器上确认"};
constexpr Message<1> kOtherOrder{"not confirmed: it needs an order of children that real {0} did not give",
                                 "未能确认：它依赖的子节点顺序与真实的{0}这次给出的不同"};
constexpr Message<2> kOtherOrderAccount{
    "Real {0} agreed with the model, but listed a znode's children in another order than the counterexample "
    "to "
    "{1} needs, so that is not confirmed. ZooKeeper promises no order: other names or sequence numbers give "
    "others.",
    "真实的{0}与模型一致，但它列出子节点的顺序不是{1}的反例所依赖的那一种，所以该反例未能确认。ZooKeeper "
    "不保证顺序：节点名或序号不同，顺序也会不同。"};

}  // namespace msg

namespace {

Phrase search_account(const Result& result) {
  const Phrase states = msg::kStatesSearched(result.stats.states, kTimeResolution);
  switch (result.method) {
    case Method::test:
      return runs_account(result);
    case Method::check:
      return result.seed ? msg::kAndThen(states, runs_account(result)) : states;
    case Method::replay:
      return msg::kOneSavedRun();
  }
  broken("every method has an account");
}

std::vector<Fact> probe_facts(const ClientProgram& program, const Scenario& scenario) {
  const std::array counts{msg::kProbeBounds(scenario.clients, scenario.nodes, scenario.replicas),
                          scenario.holders > 1 ? msg::kHoldersAre(scenario.holders) : Phrase{}};
  const Phrase clock = program.real_time ? msg::kRealClock() : msg::kVirtualClock();
  std::vector<Fact> facts{{msg::kBounds(), join(counts, msg::kSemicolon)},
                          {msg::kTimes(), msg::kProbeTimes(scenario.lease, scenario.work, clock)}};
  if (!program.keys) return facts;
  std::vector<Phrase> keys;
  for (const std::string& key : *program.keys) keys.push_back(code(word_text(key)));
  const auto& known = program.keys_are_given ? msg::kKeysGiven : msg::kKeysFound;
  facts.push_back({msg::kTheLock(),
                   keys.empty() ? msg::kNoLockKey() : known(join(keys, msg::kListComma, msg::kListAnd))});
  return facts;
}

Phrase errors_account(const ClientErrors& errors) {
  constexpr int kLineRoom = 200;
  const Phrase died = msg::kClientsDied(errors.runs, plain(errors.ending));
  std::vector<Phrase> lines;
  for (const std::string& line : errors.last_lines)
    lines.push_back(code(shortened(one_line(line), kLineRoom)));
  return lines.empty() ? died : msg::kNextSentence(died, msg::kItsOutputEnds(join(lines, msg::kListComma)));
}

Phrase times_account(const Scenario& scenario) {
  if (scenario.lease_is_read)
    return msg::kTimesAre(scenario.lease, scenario.work, scenario.latency, scenario.timeout);
  std::vector<Phrase> own;
  for (const Millis duration : scenario.durations) own.push_back(as_phrase(duration));
  return join(std::array{msg::kTimesBesideLease(scenario.work, scenario.latency, scenario.timeout),
                         own.empty() ? Phrase{} : msg::kOwnTimes(join(own, msg::kListComma, msg::kListAnd))},
              msg::kSemicolon);
}

Phrase stocks_account(const Scenario& scenario) {
  if (!scenario.any_stock) return as_phrase(scenario.stock);
  if (scenario.any_clients) return msg::kAnyStock();
  std::vector<Phrase> stocks{msg::kStocksUpTo(scenario.requests())};
  for (const int stock : scenario.larger_stocks) stocks.push_back(as_phrase(stock));
  return join(stocks, msg::kListComma);
}

bool took_part(const ServerWords& server, const Trace& run) {
  return std::ranges::any_of(run.events, [&](const Event& event) {
    const auto* answered = std::get_if<event::Answered>(&event.what);
    return answered != nullptr && &words_of(answered->call.server()) == &server;
  });
}

// In the run, or else in any.
Phrase servers_that_took_part(const RealStats& real, const Trace* run) {
  if (run == nullptr) return server_names(real);
  std::vector<Phrase> names;
  for (const WordedServer& server : kWordedServers) {
    if (took_part(server.words(), *run)) names.push_back(plain(one_line(server.words().real_name(real))));
  }
  return join(names, msg::kListComma, msg::kListAnd);
}

// Where the search chose it, and it is not the usual one.
Phrase chosen_stock(const Trace& run, const Result& result) {
  const bool chosen = result.scenario.any_stock && run.scenario.stock != result.scenario.stock;
  return chosen ? msg::kFromStock(run.scenario.stock) : Phrase{};
}

}  // namespace

Phrase design_heading(const Design& design) {
  const bool titled = !design.title.en.empty() && design.title.en != design.name;
  return titled ? msg::kAside(plain(design.title), plain(design.name)) : plain(design.name);
}

std::vector<Fact> size_facts(const Scenario& scenario) {
  const std::array counts{
      msg::kBoundsAre(scenario.any_clients ? msg::kAnyNumber() : as_phrase(scenario.clients),
                      scenario.threads, scenario.rounds, scenario.attempts, scenario.nodes, scenario.replicas,
                      stocks_account(scenario)),
      scenario.users > 0 ? msg::kUsersAre(scenario.users) : Phrase{},
      scenario.products > 1 ? msg::kProductsAre(scenario.products) : Phrase{},
      scenario.holders > 1 ? msg::kHoldersAre(scenario.holders) : Phrase{},
      scenario.isolations == Scenario{}.isolations
          ? Phrase{}
          : msg::kIsolationIs(
                plain(name(scenario.isolations.has(Isolation::read_committed) ? Isolation::read_committed
                                                                              : Isolation::repeatable_read))),
      scenario.wait_scope == WaitScope::either ? Phrase{}
                                               : msg::kWaitScopeIs(plain(name(scenario.wait_scope)))};
  return {
      {msg::kBounds(), join(counts, msg::kSemicolon)},
      {msg::kTimes(), join(std::array{times_account(scenario),
                                      scenario.recovery ? msg::kRecoveryIs(*scenario.recovery) : Phrase{}},
                           msg::kSemicolon)},
  };
}

Fact faults_fact(const Phrase& faults, const Scenario& scenario) {
  std::vector<Phrase> terms{faults};
  if (scenario.fault_length) terms.push_back(msg::kFaultLengthIs(*scenario.fault_length));
  if (scenario.faults.has(Fault::restart))
    terms.push_back(msg::kRestartTerms(plain(name(scenario.persistence)), scenario.downtime));
  if (scenario.faults.meets({Fault::client_clock, Fault::server_clock})) {
    std::vector<Phrase> jumps;
    std::ranges::transform(scenario.jumps, std::back_inserter(jumps), signed_time);
    terms.push_back(jumps.empty() ? msg::kNoJumpTerms()
                                  : msg::kJumpTerms(join(jumps, msg::kListComma, msg::kListOr)));
    terms.push_back(scenario.drift == Drift{} ? msg::kNoDriftTerms() : msg::kDriftTerms(scenario.drift));
  }
  return {msg::kFaults(), join(terms, msg::kSemicolon)};
}

std::vector<Fact> search_facts(const Result& result) {
  const Scenario& scenario = result.scenario;
  const Phrase faults = fault_names(scenario);
  std::vector<Fact> facts =
      result.design.program ? probe_facts(*result.design.program, scenario) : size_facts(scenario);
  facts.push_back(faults.empty() ? Fact{msg::kFaults(), msg::kNoFault()}
                                 : faults_fact(msg::kFaultsAre(faults, scenario.budget), scenario));
  facts.push_back({msg::kSearch(), search_account(result)});
  return facts;
}

Phrase property_names(Properties properties) {
  std::vector<Phrase> names;
  for (const Property property : kProperties) {
    if (properties.has(property)) names.push_back(term(property));
  }
  return join(names, msg::kListComma);
}

Phrase runs_account(const Result& result) {
  return msg::kSearchWas(result.stats.runs, plain(std::to_string(result.seed.value_or(0))));
}

Phrase fault_names(const Scenario& scenario) {
  std::vector<Phrase> names;
  for (const Fault fault : kFaults) {
    if (scenario.budget > 0 && scenario.faults.has(fault)) names.push_back(term(fault));
  }
  return join(names, msg::kListComma);
}

Phrase meaning(Property property) {
  switch (property) {
    case Property::double_hold:
      return msg::kDoubleHoldMeans();
    case Property::oversell:
      return msg::kOversellMeans();
    case Property::lost_update:
      return msg::kLostUpdateMeans();
    case Property::duplicate_order:
      return msg::kDuplicateOrderMeans();
    case Property::invariant:
      return msg::kInvariantMeans();
    case Property::foreign_release:
      return msg::kForeignReleaseMeans();
    case Property::stuck:
      return msg::kStuckMeans();
    case Property::no_progress:
      return msg::kNoProgressMeans();
  }
  broken("every property has a meaning");
}

Phrase vacuity(const Finding& finding, const Result& result) {
  if (!is_vacuous(finding, result)) return {};
  if (finding.property == Property::lost_update) return msg::kNeverCalls(code("db.sell"));
  return finding.property == Property::foreign_release ? msg::kNeverReleases(code("release"))
                                                       : msg::kNeverOrders();
}

Phrase evidence(const Finding& finding, const Result& result) {
  if (is_vacuous(finding, result)) return vacuity(finding, result);
  switch (finding.verdict) {
    case Verdict::violated:
      if (!finding.counterexample) return meaning(finding.property);
      return join(
          std::array{
              meaning(finding.property), msg::kInSteps(count_steps(finding.counterexample->events)),
              result.scenario.any_clients ? msg::kWithFewestClients(finding.counterexample->scenario.clients)
                                          : Phrase{},
              chosen_stock(*finding.counterexample, result),
              finding.repeats ? msg::kRepeated(finding.repeats->seen, finding.repeats->tried) : Phrase{}},
          msg::kComma);
    case Verdict::not_found:
      return result.method == Method::replay ? msg::kNotInThisRun() : msg::kNotInRuns(result.stats.runs);
    case Verdict::holds:
      return result.scenario.any_clients ? msg::kForAnyClients() : msg::kInNoState(result.stats.states);
    case Verdict::unknown:
      if (finding.repeats) return msg::kNotRepeated(finding.repeats->tried);
      return finding.reason ? reason_clause(*finding.reason, result.stats) : Phrase{};
  }
  broken("every verdict has evidence");
}

Phrase left_out(const Design& design) {
  std::vector<Phrase> missing;
  for (const WordedServer& server : kWordedServers)
    std::ranges::copy(server.words().left_out(design), std::back_inserter(missing));
  if (has_word(design, "stopwatch")) missing.push_back(msg::kNoMonotonicError());
  return missing.empty() ? Phrase{} : msg::kLeftOut(join(missing, msg::kListComma, msg::kListAnd));
}

std::vector<Phrase> caveats(const Result& result) {
  std::vector<Phrase> paragraphs;
  if (std::ranges::count(result.findings, Verdict::not_found, &Finding::verdict) > 0)
    paragraphs.push_back(msg::kNoProof());
  if (std::ranges::count(result.findings, Verdict::holds, &Finding::verdict) > 0) {
    paragraphs.push_back(result.scenario.any_clients ? msg::kHoldsForAnyMeans() : msg::kHoldsMeans());
    if (const Phrase missing = left_out(result.design); !missing.empty()) paragraphs.push_back(missing);
  }
  if (const UnknownReason* reason = first_reason(result))
    paragraphs.push_back(msg::kNextSentence(msg::kUnknownIsNoProof(), advice_for(*reason, result.stats)));
  for (const Finding& finding : result.findings) {
    if (finding.reason && is_empty_proof(finding))
      paragraphs.push_back(advice_for(*finding.reason, result.stats));
  }
  if (std::ranges::any_of(result.findings,
                          [](const Finding& it) { return it.repeats && it.verdict == Verdict::unknown; }))
    paragraphs.push_back(msg::kUnsteady());
  if (result.client_errors.runs > 0) paragraphs.push_back(errors_account(result.client_errors));
  if (result.stats.cut_runs > 0) paragraphs.push_back(msg::kCutRuns(result.stats.cut_runs));
  return paragraphs;
}

std::vector<SourceLine> lines_never_run(const Result& result) {
  if (!result.dead_lines) return {};
  const std::vector<std::string_view> source = lines_of(result.design.source);
  std::vector<SourceLine> lines;
  for (const int number : *result.dead_lines) {
    const bool in_source = number > 0 && std::cmp_less_equal(number, source.size());
    lines.push_back({number, in_source ? one_line(source[number - 1]) : ""});
  }
  return lines;
}

bool needs_other_order(const Finding& finding) {
  return finding.counterexample && finding.counterexample->needs_other_order;
}

bool is_confirmed(const Result& result) {
  return result.real && result.real->runs > 0 && result.real->mismatches == 0 &&
         std::ranges::none_of(result.findings, needs_other_order);
}

Phrase server_names(const RealStats& real) {
  const Phrase redis = plain(real.server.empty() ? real.name : real.name + " " + real.server);
  return join(std::array{redis, real.zookeeper.empty() ? Phrase{} : plain("ZooKeeper " + real.zookeeper),
                         real.database == RealStats{}.database ? Phrase{} : plain(real.database)},
              msg::kListComma, msg::kListAnd);
}

Phrase real_status(const Result& result, const Trace* run) {
  if (!result.real || result.real->runs + result.real->mismatches == 0) return msg::kNotReplayed();
  const Phrase server = servers_that_took_part(*result.real, run);
  if (server.empty()) return msg::kNoServerTookPart();
  if (result.design.program) return msg::kRanOn(server);
  if (result.real->mismatches == 0 && !is_confirmed(result)) return msg::kOtherOrder(server);
  return is_confirmed(result) ? msg::kConfirmed(server)
                              : msg::kRealDisagreed(server, result.real->mismatches);
}

Phrase real_account(const Result& result, const Trace* run) {
  if (!result.real) return msg::kHowToConfirm(code("--real"));
  if (result.design.program) return msg::kProgramRan(server_names(*result.real));
  if (result.method == Method::check && first_violation(result) == nullptr && result.real->mismatches == 0)
    return msg::kNothingToReplay();
  std::vector<Phrase> unconfirmed;
  for (const Finding& finding : result.findings) {
    if (needs_other_order(finding)) unconfirmed.push_back(code(std::string(name(finding.property))));
  }
  if (result.real->mismatches == 0 && !unconfirmed.empty())
    return msg::kOtherOrderAccount(server_names(*result.real),
                                   join(unconfirmed, msg::kListComma, msg::kListAnd));
  if (!is_confirmed(result)) return sentence(real_status(result, nullptr));
  const RealStats& real = *result.real;
  // Other runs may have called more servers, but none calls Redis if its counterexample does not.
  const bool one_run_tells = run != nullptr && (real.runs == 1 || !took_part(redis_words(), *run));
  const Phrase servers = servers_that_took_part(real, one_run_tells ? run : nullptr);
  if (servers.empty()) return sentence(msg::kNoServerTookPart());
  Phrase agreed = msg::kRealAgreed(servers, real.runs, real.commands);
  if (!real.sentinel) return agreed;
  return msg::kNextSentence(agreed, msg::kSentinelPromoted(real.sentinel->failover, result.scenario.lease,
                                                           real.sentinel->saved_lease));
}

}  // namespace locklab
