// What can be checked without a browser. The rest is in tests/browser/.
#include <algorithm>

#include "reports/pages/ladder.hpp"
#include "reports/pages/run_page.hpp"
#include "reports/timeline/layout.hpp"
#include "tests/reports/contains.hpp"
#include "tests/reports/runs.hpp"

namespace locklab::testing {
namespace {

chart::Chart chart_of(const Trace& run) { return chart::make_chart(run, tell(run)); }

chart::Bar bar_of(const chart::Chart& chart, std::string_view style, ThreadId thread) {
  const auto found = std::ranges::find_if(
      chart.bars, [&](const auto& bar) { return bar.style == style && bar.client == thread.client; });
  if (found == chart.bars.end()) throw std::out_of_range("the chart has no such bar");
  return *found;
}

TEST(Timeline, ShowsABeliefOutlivingItsKey) {
  const chart::Chart chart = chart_of(paused_holder());
  EXPECT_EQ(bar_of(chart, "stale", kA).from, bar_of(chart, "key", kA).to);
  EXPECT_GT(bar_of(chart, "stale", kA).to, bar_of(chart, "belief", kB).from);
  EXPECT_EQ(chart.marks.size(), 4U);
}

TEST(Timeline, GivesAMillisecondAndAnHourReadableGaps) {
  const auto gaps = chart::lay_out(chart_of(RunWriter().at(1).take(kA).at(3'600'001).take(kB).run())).gaps;
  ASSERT_EQ(gaps.size(), 2U);
  EXPECT_EQ(gaps[0].label.en, "+1ms");
  EXPECT_GT(gaps[1].x.size(), gaps[0].x.size());
  EXPECT_LT(gaps[1].x.size(), 4 * gaps[0].x.size());
}

TEST(Timeline, DoesNotGrowWithRepeats) {
  RunWriter writer;
  for (int i = 0; i < 1000; ++i)
    writer.at(i).call(kA, {"GET", "lock"}, {}).then(event::Slept{kA, Millis{1}}).then(event::Woke{kA});
  EXPECT_LT(chart::lay_out(chart_of(writer.run())).width, 600);
}

TEST(Timeline, GivesTheTtlThatTheLastOfManyRenewalsSet) {
  RunWriter writer;
  for (int i = 0; i < 5; ++i) writer.at(i * 1000).set(kA);
  for (const chart::Bar& bar : chart_of(writer.run()).bars) {
    EXPECT_TRUE(bar.style != "key" || bar.label.en.ends_with("TTL 30s")) << bar.label.en;
  }
}

TEST(Timeline, DrawsACallThatAPauseHeldUpAfterThePause) {
  const Call call{.words = {"DEL", "lock"}};
  RunWriter writer;
  writer.then(event::Sent{kA, call})
      .then(event::Paused{kA.client})
      .at(31'000)
      .then(event::Resumed{kA.client});
  const chart::Chart chart = chart_of(writer.then(event::Answered{kA, call}).run());
  EXPECT_GT(chart.exchanges.at(0).sent, chart.stops.at(0).to);
}

TEST(Timeline, CarriesADelayedRequestToWhereItRunsAndDrawsNoReply) {
  const chart::Chart chart = chart_of(late_delete());
  const auto travel = std::ranges::find(chart.bars, "trouble", &chart::Bar::style);
  ASSERT_NE(travel, chart.bars.end());
  EXPECT_EQ(travel->to, chart.exchanges.back().answered);
  EXPECT_FALSE(chart.exchanges.back().received);
}

TEST(Timeline, DrawsNoReplyThatWasLost) {
  RunWriter writer;
  writer.set(kA).then(event::ReplyLost{kA}).at(1000).then(event::TimedOut{kA, {.words = {"SET"}}}).take(kA);
  const chart::Chart chart = chart_of(writer.run());
  EXPECT_FALSE(chart.exchanges.at(0).received);
  EXPECT_TRUE(chart.exchanges.at(1).received);
}

TEST(Timeline, HasALaneForEachServerThatIsUsed) {
  const auto names = [](const Trace& run) {
    std::string all;
    for (const auto& [id, name] : chart_of(run).lanes) all += name.en + ';';
    return all;
  };
  EXPECT_EQ(names(expired_session()), "Client A;Client B;ZooKeeper;Shop;");
  EXPECT_EQ(names(paused_holder()), "Client A;Client B;Redis;Shop;");
}

TEST(RunPage, SaysWhetherRealRedisConfirmedTheRun) {
  const Trace run = paused_holder();
  Result result = result_with(run);
  EXPECT_TRUE(contains(run_page(run, result, {}), "Not replayed on real Redis"));
  result.real = {"7.0.15", 1, 2, 0};
  EXPECT_TRUE(contains(run_page(run, result, {}), "Confirmed on real Redis 7.0.15"));
  result.real->mismatches = 1;
  EXPECT_FALSE(contains(run_page(run, result, {}), "Confirmed on"));
}

TEST(RunPage, ShowsARunInWhichNothingHappened) {
  EXPECT_TRUE(contains(run_page(RunWriter().run(), result_without_violation(), {}), "violates nothing"));
}

TEST(RunPage, IsTheSameForASourceSavedOnWindows) {
  Trace clean = paused_holder();
  clean.design.source = "a = 1\n\n-- b\n";
  Trace windows = clean;
  windows.design.source = "\uFEFFa = 1\r\n\r\n-- b\r\n";
  // The trace that the page can save keeps the source byte for byte.
  const auto shown = [&](const Trace& run) {
    const std::string page = run_page(run, result_with(clean), {});
    return page.substr(0, page.find(R"(<pre id="trace")"));
  };
  EXPECT_EQ(shown(windows), shown(clean));
}

TEST(RunPage, GivesTheRealReplyBesideTheModels) {
  Trace run = RunWriter().call(kA, {"INCR", "lock"}, Reply::error("ERR ours")).run();
  Result result = result_with(run);
  result.real = {"7.0.15", 1, 1, 0};
  EXPECT_FALSE(contains(run_page(run, result, {}), "<small>"));
  run.compared[1] = {Reply::error("ERR ours"), Reply::error("ERR theirs")};
  EXPECT_TRUE(contains(run_page(run, result, {}), "Redis 7.0.15 <code>ERR theirs</code>"));
}

TEST(RunPage, ShowsAMendOnlyIfItHolds) {
  const Trace run = paused_holder();
  for (const Verdict verdict : {Verdict::holds, Verdict::violated, Verdict::unknown}) {
    const Mend mend{.design = {.name = "other", .source = "-- a lock\nmore()\n"}, .verdict = verdict};
    const std::string page = run_page(run, result_with(run), {}, {mend});
    EXPECT_EQ(contains(page, "-- a lock</span></span><ins>more()</ins>"), verdict == Verdict::holds);
    EXPECT_EQ(contains(page, "No built-in design"), verdict != Verdict::holds);
  }
}

TEST(Timeline, SaysWhatKindOfKeyWasLost) {
  EXPECT_EQ(bar_of(chart_of(expired_session()), "stale", kA).label.en, "A believes it, but lost a znode");
}

TEST(Pages, KeepUsersTextAsText) {
  const std::string odd = "</script><q>{{body}}\xff";
  Trace run =
      RunWriter().call(kA, {"<q>", odd}, Reply::text(odd)).then(event::KeyChanged{{}, odd, odd}).run();
  run.design = {.name = odd, .file = odd, .source = odd, .title = {odd, odd}, .lesson = {odd, odd}};
  const std::vector<Rung> rungs{{result_with(run), odd}};
  const Matrix matrix{{.rows = {{run.design, {}}}, .faults = {}},
                      {{{}, result_with(run), UnknownReason{Limit::timing}}}};
  for (const std::string& page :
       {run_page(run, result_with(run), {}), ladder_page(rungs, matrix, Language::zh)}) {
    EXPECT_TRUE(contains(page, "&lt;/script&gt;&lt;q&gt;{{body}}\uFFFD"));
    EXPECT_FALSE(contains(page, "<q>"));
    EXPECT_FALSE(contains(page, "\xff"));
  }
}

TEST(Ladder, NumbersItsRungsAndLeadsToTheirPages) {
  const std::vector<Rung> rungs{{result_without_violation(), ""},
                                {result_with(paused_holder()), "mine.html"}};
  EXPECT_TRUE(rung_text(std::span(rungs).first(1), Language::en).starts_with(" 1. mine\n"));
  EXPECT_TRUE(rung_text(rungs, Language::en).starts_with("\n 2. mine\n"));
  EXPECT_TRUE(contains(rung_text(rungs, Language::en), "not replayed on real Redis: mine.html"));
  EXPECT_TRUE(contains(ladder_page(rungs, {}, Language::en), R"(href="mine.html")"));
}

TEST(Ladder, CountsOnlyWhatWasConfirmed) {
  std::vector<Rung> rungs(2, {result_with(paused_holder()), ""});
  rungs[0].result.real = {"7.0.15", 1, 2, 0};
  EXPECT_TRUE(contains(ladder_summary(rungs, Language::en), "2 designs, 2 counterexamples, 1 confirmed"));
}

}  // namespace
}  // namespace locklab::testing
