#include "model/trace/trace.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "model/spec/catalogue.hpp"
#include "model/support/text.hpp"
#include "tests/model/refusal.hpp"

namespace locklab {
namespace {

using namespace std::chrono_literals;
using Json = nlohmann::ordered_json;

// Files like this one are in users' hands: it must stay readable.
constexpr std::string_view kSavedTrace = R"({
  "format": 2,
  "property": "stuck",
  "scenario": {"clients":2,"threads":1,"rounds":1,"attempts":2,"nodes":2,"replicas":1,"stock":1,"users":0,"products":1,"holders":1,"lease":"30s","work":"20s","latency":"1ms","timeout":"1s","persistence":"snapshot","downtime":"0s","jump":["30.001s","60s"],"drift":"0%","isolation":["read-committed","repeatable-read"],"budget":1,"faults":["crash"],"property":["stuck"]},
  "design": {
    "name": "mine",
    "file": "dir/mine.lua",
    "source": [
      {"hex":"2d2d20cbf8"},
      "function acquire() end -- 锁",
      "function release() end",
      ""
    ]
  },
  "choices": [
    {"at":0,"move":"arrive","client":"B","thread":1,"draws":[4,-2]},
    {"at":7,"move":"lag","node":2,"replica":1},
    {"at":7,"move":"client-clock","client":"A","amount":30001}
  ],
  "events": [
    {"at":7,"event":"crashed","client":"B"}
  ]
}
)";

Trace sample_trace() {
  return {
      .design = {.name = "mine",
                 .file = "dir/mine.lua",
                 .source = "-- \xcb\xf8\nfunction acquire() end -- 锁\nfunction release() end\n"},
      .scenario = make_scenario({{"clients", "2"},
                                 {"nodes", "2"},
                                 {"stock", "1"},
                                 {"jump", "30001ms,60s"},
                                 {"faults", "crash"},
                                 {"property", "stuck"}}),
      .property = Property::stuck,
      .choices = {{Instant{0ms}, {.move = Move::arrive, .thread = {ClientId{1}, 0}}, {4, -2}},
                  {Instant{7ms}, {.move = Move::lag, .node = NodeId{1}}},
                  {Instant{7ms}, {.move = Move::client_clock, .amount = 30'001ms}}},
      .events = {{Instant{7ms}, event::Crashed{ClientId{1}}}},
  };
}

void expect_same_run(const Trace& read, const Trace& written) {
  EXPECT_EQ(read.design.name, written.design.name);
  EXPECT_EQ(read.design.file, written.design.file);
  EXPECT_EQ(read.design.source, written.design.source);
  EXPECT_EQ(read.scenario, written.scenario);
  EXPECT_EQ(read.property, written.property);
  EXPECT_EQ(read.choices, written.choices);
}

void expect_round_trip(const Trace& trace) {
  expect_same_run(parse_trace(trace_text(trace), "t.json"), trace);
}

std::string trace_refusal(std::string_view text) {
  const std::string message = refusal([&] { parse_trace(text, "t.json"); });
  constexpr std::string_view kPrefix = "cannot read the trace t.json: ";
  return message.starts_with(kPrefix) ? message.substr(kPrefix.size()) : "(not refused by name) " + message;
}

// The refusal of the saved trace with one value changed.
std::string refusal_with(const std::string& pointer, const char* value) {
  Json file = Json::parse(kSavedTrace);
  file[Json::json_pointer(pointer)] = Json::parse(value);
  return trace_refusal(file.dump());
}

TEST(Trace, IsWrittenWithOneChoiceOrEventALine) { EXPECT_EQ(trace_text(sample_trace()), kSavedTrace); }

TEST(Trace, IsReadWithoutItsEvents) {
  const Trace trace = parse_trace(kSavedTrace, "t.json");
  expect_same_run(trace, sample_trace());
  EXPECT_TRUE(trace.events.empty());
}

TEST(Trace, SurvivesAWindowsEditor) {
  std::string text = "\xef\xbb\xbf";
  for (const std::string_view line : split(kSavedTrace, '\n')) text.append(line).append("\r\n");
  expect_same_run(parse_trace(text, "t.json"), sample_trace());
}

TEST(Trace, KeepsEveryByteOfTheDesign) {
  Trace trace = sample_trace();
  trace.design.name = "\xcb\xf8";
  trace.design.file = "\xcb\xf8.lua";
  trace.design.source += "\r\n\r\n--[[";
  for (int byte = 0; byte < 256; ++byte) trace.design.source += {static_cast<char>(byte), '\n'};
  trace.design.source += "]]";
  expect_round_trip(trace);
}

TEST(Trace, BringsBackTheTitleAndDefaultsOfItsDesign) {
  Trace trace = sample_trace();
  trace.design = load_design("redlock", "redlock", std::string(find_built_in("redlock").source));
  EXPECT_EQ(parse_trace(trace_text(trace), "t.json").design, trace.design);
}

TEST(Trace, WhoseDesignIsDamagedNamesTheLine) {
  const std::string message = refusal_with("/design/source/1", R"("function (")");
  EXPECT_TRUE(message.starts_with("dir/mine.lua:2:")) << message;
}

TEST(Trace, KeepsEveryKindOfMove) {
  Trace trace = sample_trace();
  trace.scenario.replicas = 2;
  trace.property.reset();
  trace.choices.clear();
  expect_round_trip(trace);

  const auto add = [&](Choice choice) {
    trace.choices.push_back({Instant{1h}, choice, {INT64_MIN, INT64_MAX}});
  };
  for (std::uint8_t number = 0; const MoveForm& form : kMoveForms) {
    Choice choice{Move{number++}};
    if (names_client(choice.move)) choice.thread.client = ClientId{1};
    if (form.thread) choice.thread.slot = 2;
    if (form.node) choice.node = NodeId{1};
    if (form.replica) choice.replica = 1;
    if (form.message) choice.message = 3;
    if (form.drift) choice.drift = Drift{-200};
    if (form.amount) choice.amount = -5ms;
    add(choice);
  }
  add({.move = Move::partition, .node = kZooKeeper});
  add({.move = Move::partition, .node = kShop});
  expect_round_trip(trace);
}

TEST(Trace, IsRefusedWhereverItIsCut) {
  for (std::size_t size = 1; size < kSavedTrace.rfind('}'); ++size)
    ASSERT_EQ(trace_refusal(kSavedTrace.substr(0, size)),
              "the file ends too soon: it was cut short, or is not JSON")
        << size;
}

TEST(Trace, OfANewerFormatAsksForANewerProgram) {
  EXPECT_EQ(trace_refusal(R"({"format": 3})"),
            "it has format 3, and this locklab reads format 2: use a newer locklab");
}

TEST(Trace, IsToldApartFromOtherJson) {
  for (const char* other :
       {"[]", "7", R"({"clients": 2})", R"({"format": 1, "design": "none", "results": []})"})
    EXPECT_EQ(trace_refusal(other),
              "it has no format or no choices: give a file that was written by --trace");
}

TEST(Trace, ABadValueIsNamedByItsPlace) {
  EXPECT_EQ(refusal_with("/choices/0/client", R"("D")"),
            R"(choices[0].client must be a letter from A to C, not "D")");
  EXPECT_EQ(refusal_with("/choices/0/thread", "0"),
            "choices[0].thread must be a whole number from 1 to 256, not 0");
  EXPECT_EQ(refusal_with("/choices/1/node", "3"),
            "choices[1].node must be a whole number from 1 to 2, not 3");
  EXPECT_EQ(refusal_with("/choices/2/at", "6"),
            "choices[2].at must be a whole number from 7 to 1000000000000000, not 6");
  EXPECT_EQ(refusal_with("/choices/0/move", R"("arive")"),
            R"(choices[0].move must be a move (did you mean arrive?), not "arive")");
  EXPECT_EQ(refusal_with("/choices/1", R"({"at": 7})"), "choices[1].move is missing");
  EXPECT_EQ(refusal_with("/scenario/replicas", "0"),
            "choices[1].replica names something of which the scenario has none");
  EXPECT_EQ(refusal_with("/design/source/0/hex", R"("2d2")"),
            R"(design.source[0].hex must be pairs of hexadecimal digits, not "2d2")");
  EXPECT_EQ(refusal_with("/property", R"("stuk")"), "there is no property named stuk: did you mean stuck?");
}

TEST(Trace, AValueOfTheWrongTypeIsRefusedEverywhere) {
  const Json leaves = Json::parse(kSavedTrace).flatten();
  std::set<std::string> places;
  for (const auto& leaf : leaves.items()) {
    if (leaf.key().starts_with("/events")) continue;
    for (Json::json_pointer place(leaf.key()); !place.empty(); place.pop_back())
      places.insert(place.to_string());
  }
  ASSERT_GT(places.size(), 40U);
  for (const std::string& place : places) {
    for (const char* wrong : {"true", "1.5", "18446744073709551615", "[null]", R"({"hex": 1})"})
      EXPECT_FALSE(refusal_with(place, wrong).starts_with("(not refused")) << place << " = " << wrong;
  }
}

}  // namespace
}  // namespace locklab
