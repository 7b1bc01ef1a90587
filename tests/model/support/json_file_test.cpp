#include "model/support/json_file.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/model/refusal.hpp"

namespace locklab {
namespace {

std::string json_refusal(std::string_view text) {
  return refusal([&] { parse_json_file(text); });
}

std::string nested(std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); }

TEST(JsonFile, AByteOrderMarkAndCrlfChangeNothing) {
  EXPECT_EQ(parse_json_file("\xef\xbb\xbf{\r\n\"b\": 1,\r\n\"a\": {\"b\": 2}\r\n}\r\n").dump(),
            R"({"b":1,"a":{"b":2}})");
}

TEST(JsonFile, ASyntaxErrorIsShownWhereItIs) {
  EXPECT_EQ(json_refusal("{\n \"a\": 1,,\n}"), "line 2 is not valid JSON at column 9:  \"a\": 1,,");
  EXPECT_EQ(json_refusal("x"), "line 1 is not valid JSON at column 1: x");
  EXPECT_EQ(json_refusal("[1e999]"), "line 1 is not valid JSON at column 6: [1e999]");
}

TEST(JsonFile, AHabitFromOtherLanguagesIsNamed) {
  EXPECT_EQ(json_refusal("{\"a\": 1,\r\n}\r\n"),
            "line 2 is not valid JSON at column 1: }\nRemove the comma after the last value.");
  EXPECT_TRUE(json_refusal("// mine\n{}").ends_with("no comments: remove it."));
  EXPECT_TRUE(json_refusal("{'a': 1}").ends_with("in double quotes."));
  for (const char* text : {"[1，2]", "{“a”: 1}", "[1,\u00a02]"})
    EXPECT_TRUE(json_refusal(text).ends_with("not full-width.")) << text;
}

TEST(JsonFile, AWholeNumberMayHaveAPoint) {
  EXPECT_EQ(parse_json_file(R"({"a": [2.0, -3.0, 1e3, 2.5, 1e30]})").dump(),
            R"({"a":[2,-3,1000,2.5,1e+30]})");
}

TEST(JsonFile, AFileThatEndsEarlySaysSo) {
  EXPECT_EQ(json_refusal(""), "the file is empty");
  EXPECT_EQ(json_refusal("{\"a\": [1,"), "the file ends too soon: it was cut short, or is not JSON");
}

TEST(JsonFile, AnotherEncodingIsNamedAsTheCause) {
  EXPECT_EQ(json_refusal("[\n\"\xcb\xf8\"]"), "line 2 is not UTF-8: save the file as UTF-8");
  EXPECT_EQ(json_refusal({"\xff\xfe[\0]\0", 6}),
            "the file holds zero bytes, so it is UTF-16 or not text: save it as UTF-8");
}

TEST(JsonFile, ARepeatedFieldIsRefused) {
  EXPECT_EQ(json_refusal(R"({"a": 1, "b": {}, "a": 2})"), "the field a is given twice: remove one");
}

TEST(JsonFile, InputPastALimitIsRefused) {
  EXPECT_EQ(json_refusal(nested(kMaxJsonDepth)), "(accepted)");
  for (const int depth : {kMaxJsonDepth + 1, 1'000'000})
    EXPECT_EQ(json_refusal(nested(depth)), "values are nested more than 64 deep, which is the limit");
  EXPECT_EQ(json_refusal(std::string(kMaxJsonBytes + 1, ' ')),
            "the file is larger than 16 MiB, which is the limit");
  nlohmann::ordered_json wide;
  while (wide.size() <= kMaxJsonFields) wide.emplace(std::to_string(wide.size()), 0);
  EXPECT_EQ(json_refusal(wide.dump()), "an object has more than 100 fields, which is the limit");
}

}  // namespace
}  // namespace locklab
