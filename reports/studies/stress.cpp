#include "reports/studies/stress.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "reports/data/result_json.hpp"
#include "reports/pages/sale_chart.hpp"
#include "reports/text/command.hpp"
#include "reports/text/console.hpp"
#include "reports/text/summary.hpp"
#include "reports/web/markup.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/page_messages.hpp"
#include "reports/words/stress.hpp"
#include "reports/words/vocabulary.hpp"

namespace locklab {
namespace {

double in_millis(Micros time) { return std::chrono::duration<double, std::milli>(time).count(); }

std::string search_after(const StressResult& result) {
  return scenario_command("test", result.design, scenario_to_search(result.design, result.scenario));
}

// ---- Text ----

Phrase strikes_of(const StressResult& result) {
  const Scenario& scenario = result.scenario;
  if (fault_names(scenario).empty()) return msg::kNoFault();
  std::vector<Phrase> parts;
  for (const StressResult::Strike& strike : result.strikes) {
    const Phrase fault = label(strike.fault);
    parts.push_back(strike.client ? msg::sale::kStruckClient(
                                        fault, plain(std::string(1, letter(*strike.client))), strike.at)
                                  : msg::sale::kStruckNode(fault, index(strike.node.value()) + 1, strike.at));
  }
  if (const auto missed = scenario.budget - std::ssize(result.strikes); missed > 0)
    parts.push_back(msg::sale::kMissed(missed));
  return join(parts, msg::kSemicolon);
}

std::vector<Fact> terms_of_sale(const StressResult& result) {
  const Scenario& scenario = result.scenario;
  const std::array load{msg::sale::kLoadIs(result.load.requests, result.load.concurrency, scenario.clients,
                                           scenario.attempts, scenario.stock),
                        scenario.users > 0 ? msg::kUsersAre(scenario.users) : Phrase{},
                        scenario.products > 1 ? msg::kProductsAre(scenario.products) : Phrase{},
                        scenario.holders > 1 ? msg::kHoldersAre(scenario.holders) : Phrase{}};
  const std::array servers{
      msg::sale::kServersAre(plain(result.server_name + ' ' + result.server_version), scenario.nodes,
                             scenario.replicas, plain(result.database)),
      result.zookeeper_version.empty() ? Phrase{} : plain("ZooKeeper " + result.zookeeper_version)};
  return {{msg::sale::kLoad(), join(load, msg::kSemicolon)},
          {msg::kTimes(), msg::sale::kTimesAre(result.lifetime, scenario.work, result.load.retry)},
          {msg::sale::kServers(), join(servers, msg::kSemicolon)},
          {msg::kFaults(), strikes_of(result)}};
}

std::vector<Fact> figures_of_sale(const StressResult& result) {
  const StressResult::Requests& requests = result.requests;
  const std::array fates{msg::sale::kRequestsAre(requests.ended, requests.granted, requests.failed),
                         requests.lost > 0 ? msg::sale::kLost(requests.lost) : Phrase{}};
  std::vector<Fact> facts{
      {msg::sale::kOrders(),
       msg::sale::kOrdersAre(result.total().orders, plain(std::to_string(result.total().stock)))},
      {msg::sale::kRequests(), join(fates, msg::kSemicolon)},
      {msg::sale::kSpeed(),
       msg::sale::kSpeedIs(std::llround(result.throughput()), std::chrono::ceil<Millis>(result.duration))}};
  if (const auto& latency = result.latency) {
    const auto shown = [](Micros time) { return plain(fmt::format("{:.1f}ms", in_millis(time))); };
    facts.push_back(
        {msg::sale::kLatency(), msg::sale::kLatencyIs(shown(latency->p50), shown(latency->p90),
                                                      shown(latency->p99), shown(latency->most))});
  }
  return facts;
}

void write_sale_facts(Console& console, const std::vector<Fact>& facts) {
  constexpr int kWidth = 10;
  for (const Fact& fact : facts) console.write("  " + console.padded(fact.label, kWidth), fact.text);
  console.line();
}

Phrase sale_evidence(const StressResult::Judgement& judgement) {
  if (judgement.violations == 0) return msg::sale::kNotInThisSale();
  if (judgement.property == Property::stuck) return meaning(judgement.property);
  return msg::kComma(meaning(judgement.property), judgement.property == Property::oversell
                                                      ? msg::sale::kTooMany(judgement.violations)
                                                      : msg::sale::kSoManyTimes(judgement.violations));
}

Phrase standstill_of(const StressResult& result) {
  return msg::kNextSentence(msg::sale::kStoodStill(result.requests.unfinished),
                            result.jammed > 0 ? msg::sale::kJammed() : msg::sale::kNotJammed());
}

// ---- JSON ----

nlohmann::ordered_json latency_json(const std::optional<Latency>& latency) {
  if (!latency) return nullptr;
  return {{"p50", in_millis(latency->p50)},
          {"p90", in_millis(latency->p90)},
          {"p99", in_millis(latency->p99)},
          {"max", in_millis(latency->most)}};
}

nlohmann::ordered_json sale_scenario_json(const StressResult& result) {
  nlohmann::ordered_json object{{"requests", result.load.requests},
                                {"concurrency", result.load.concurrency},
                                {"retry", duration_text(result.load.retry)}};
  const nlohmann::ordered_json all = scenario_json(result.scenario);
  for (const std::string_view setting : kStressSettings)
    object[std::string(setting)] = all.at(std::string(setting));
  return object;
}

nlohmann::ordered_json sale_figures_json(const StressResult& result) {
  using Object = nlohmann::ordered_json;
  const StressResult::Requests& requests = result.requests;
  Object object{{"orders", result.total().orders},
                {"stock", result.total().stock},
                {"products", Object::array()},
                {"requests",
                 {{"ended", requests.ended},
                  {"granted", requests.granted},
                  {"failed", requests.failed},
                  {"lost", requests.lost},
                  {"unfinished", requests.unfinished}}},
                {"lock_ms", result.lifetime.count()},
                {"throughput", result.throughput()},
                {"latency_ms", latency_json(result.latency)},
                {"faults", Object::array()},
                {"interval_ms", result.interval.count()},
                {"series", Object::array()}};
  for (const StressResult::Product& product : result.products)
    object["products"].push_back({{"orders", product.orders}, {"stock", product.stock}});
  for (const StressResult::Strike& strike : result.strikes) {
    Object struck{{"fault", name(strike.fault)}, {"at_ms", strike.at.count()}};
    if (strike.client) struck["client"] = std::string(1, letter(*strike.client));
    if (strike.node) struck["node"] = index(*strike.node) + 1;
    object["faults"].push_back(std::move(struck));
  }
  for (const StressResult::Interval& interval : result.series) {
    object["series"].push_back({{"requests", interval.requests},
                                {"orders", interval.orders},
                                {"latency_ms", latency_json(interval.latency)}});
  }
  return object;
}

}  // namespace

std::string stress_text(const StressResult& result, Language language) {
  Console console(language);
  console.write(design_heading(result.design));
  write_sale_facts(console, terms_of_sale(result));
  write_sale_facts(console, figures_of_sale(result));
  for (const StressResult::Judgement& judgement : result.judgements) {
    console.write(fmt::format("  {:<17}{:<11}", name(judgement.property), name(judgement.verdict())),
                  sale_evidence(judgement));
  }
  console.line();
  if (result.requests.unfinished > 0) console.write(standstill_of(result));
  if (!result.not_judged.empty()) console.write(msg::sale::kNotJudged(property_names(result.not_judged)));
  console.write(result.violated() ? msg::sale::kSeeTheSteps() : msg::sale::kCannotShow());
  console.line("  " + search_after(result));
  return console.text();
}

std::string stress_page(const StressResult& result, Language language) {
  std::string verdicts;
  for (const StressResult::Judgement& judgement : result.judgements) {
    const Phrase said = msg::kColon(term(judgement.property), sale_evidence(judgement));
    verdicts += fmt::format(R"(<span class="badge{}{}</span> )",
                            judgement.violations > 0 ? R"( bad">✗ )" : R"(">)", html(said));
  }
  const std::vector<Fact> figures = figures_of_sale(result);
  const std::array advice{
      result.requests.unfinished > 0 ? standstill_of(result) : Phrase{},
      result.not_judged.empty() ? Phrase{} : msg::sale::kNotJudged(property_names(result.not_judged)),
      result.violated() ? msg::sale::kSeeTheSteps() : msg::sale::kCannotShow()};
  const std::string body =
      fill_template("sale.html", {{"design", html(design_heading(result.design))},
                                  {"orders", html(figures.front().text)},
                                  {"verdicts", verdicts},
                                  {"charts", sale_charts(result)},
                                  {"strikes_help", result.strikes.empty() ? "" : html(msg::kStrikesHelp())},
                                  {"facts", fact_items(terms_of_sale(result)) + fact_items(figures)},
                                  {"advice", html(join(advice, msg::kNextSentence))},
                                  {"command", html(plain(search_after(result)))}});
  return page_html({design_heading(result.design), body, {"run.css", "sale.css"}}, language);
}

std::string stress_json(const StressResult& result) {
  using Object = nlohmann::ordered_json;
  Object object{{"format", 1},
                {"design", result.design.name},
                {"scenario", sale_scenario_json(result)},
                {"results", Object::array()},
                {"not_judged", Object::array()},
                {"stats", {{"runs", 1}, {"states", 0}, {"seconds", result.seconds()}}},
                {"real", {{"name", result.server_name}, {"server", result.server_version}}},
                {"sale", sale_figures_json(result)},
                {"test_command", search_after(result)}};
  for (const StressResult::Judgement& judgement : result.judgements) {
    object["results"].push_back({{"property", name(judgement.property)},
                                 {"verdict", name(judgement.verdict())},
                                 {"violations", judgement.violations}});
  }
  for (const Property property : kProperties) {
    if (result.not_judged.has(property)) object["not_judged"].push_back(name(property));
  }
  if (!result.zookeeper_version.empty()) object["real"]["zookeeper"] = result.zookeeper_version;
  return json_text(object);
}

}  // namespace locklab
