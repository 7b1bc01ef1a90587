#include "model/trace/event_json.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

namespace locklab {
namespace {

std::string event_text(Event::What what) { return event_json({Instant{Millis{5}}, std::move(what)}).dump(); }

template <std::size_t... kKind>
std::vector<Event> one_event_of_each_kind(std::index_sequence<kKind...> /*kinds*/) {
  return {Event{.what = Event::What(std::in_place_index<kKind>)}...};
}

TEST(EventJson, ClientsAreLettersAndTheRestCountFromOne) {
  EXPECT_EQ(
      event_text(event::Sent{{ClientId{1}, 0}, {Service::redis, NodeId{2}, {"GET", "k"}}, 7}),
      R"({"at":5,"event":"sent","client":"B","thread":1,"service":"redis","node":3,"words":["GET","k"],"line":7})");
  EXPECT_EQ(event_text(event::Promoted{NodeId{0}, 1}), R"({"at":5,"event":"promoted","node":1,"replica":2})");
}

TEST(EventJson, AShopCallHasNoNode) {
  EXPECT_EQ(
      event_text(event::Sent{{kSetupClient, 0}, {Service::shop, {}, {"stock"}}, 0}),
      R"({"at":5,"event":"sent","client":"setup","thread":1,"service":"shop","words":["stock"],"line":0})");
}

TEST(EventJson, EveryKindOfReplyLooksDifferent) {
  const Reply reply = Reply::array({Reply{}, Reply::integer(-1), Reply::text("OK"), Reply::status("OK"),
                                    Reply::error("ERR"), Reply::failure("lost"), Reply::array({})});
  EXPECT_EQ(event_json({.what = event::Received{{}, reply}})["reply"].dump(),
            R"([null,-1,"OK",{"status":"OK"},{"error":"ERR"},{"failure":"lost"},[]])");
}

TEST(EventJson, AbsentValuesAreNullAndBadBytesAreReplaced) {
  EXPECT_EQ(
      event_text(event::KeyChanged{.key = "k\xff", .writer = kNobody.client}),
      R"({"at":5,"event":"key-changed","node":1,"key":"k�","value":null,"expires":null,"writer":null})");
}

TEST(EventJson, EveryKindHasItsOwnNameAndIsInTheManual) {
  const std::string manual =
      (std::ostringstream() << std::ifstream(LOCKLAB_SOURCE_DIR "/docs/trace-format.md").rdbuf()).str();
  std::set<std::string> names;
  for (const Event& event :
       one_event_of_each_kind(std::make_index_sequence<std::variant_size_v<Event::What>>())) {
    const std::string kind = event_json(event)["event"];
    EXPECT_TRUE(names.insert(kind).second) << kind;
    EXPECT_NE(manual.find('`' + kind + '`'), std::string::npos) << kind;
  }
}

}  // namespace
}  // namespace locklab
