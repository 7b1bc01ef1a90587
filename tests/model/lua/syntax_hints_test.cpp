// Beginners' mistakes that are found when a design is loaded.
#include <gmock/gmock.h>

#include "tests/model/refusal.hpp"
#include "tests/support/designs.hpp"

namespace locklab {
namespace {

using ::testing::StartsWith;

// `code` begins on line 2.
Diagnostic mistake_of(const std::string& code) {
  try {
    testing::token_lock_with(code);
  } catch (const InputError& error) {
    return error.cause;
  }
  return Diagnostic::verbatim("(accepted)");
}

std::string mistake_text(const std::string& code) { return mistake_of(code).in(Language::en); }

void expect_messages(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [code, message] : cases) {
    EXPECT_THAT(mistake_text(code), StartsWith("mine.lua:" + message)) << code;
    EXPECT_THAT(mistake_of(code).in(Language::zh), ::testing::HasSubstr("。")) << code;
  }
}

TEST(SyntaxHints, AFullWidthMarkIsNamedInUtf8AndInGbk) {
  expect_messages({
      {"\nlog('a'，'b')", "3: ， is a full-width comma"},
      {"\r\n\r\nlog('a'\xA3\xAC'b')", "4: ， is a full-width comma"},
      {" \r\rlog('a'）", "4: ） is a full-width bracket"},
      {"log(“a”)", "2: “ is a full-width quote"},
      {"log(\xA1\xB0x\xA1\xB1)", "2: “ is a full-width quote"},
      {"log('a’, 'b')", "2: ’ is a full-width quote"},
      {"log('a’)", "2: ’ is a full-width quote"},
      {"log('，') --[[，\n，]] \u3000log()", "3: this is a full-width space"},
      {"local 锁 = 1", "2: a character is not ASCII, near 锁"},
  });
  EXPECT_THAT(mistake_text("\u00A0log()"), StartsWith("mine.lua:2: this line has an invisible character"));
}

TEST(SyntaxHints, SyntaxFromAnotherLanguageIsNamed) {
  expect_messages({
      {"\nif 1 != 2 then end", "3: != is not Lua"},
      {"if true && false then end", "2: && is not Lua"},
      {"if !true then end", "2: ! is not Lua"},
      {"n = 0\nn += 1", "3: += is not Lua"},
      {"// 1 note", "2: // does not start a comment"},
      {"x = 1 // 加锁", "2: // does not start a comment"},
      {"x = 1 // the note\n\n-- more\ny = 2", "2: // does not start a comment"},
      {"x = 1 // note\ny = 2", "2: note is never given a value, and is no part of the API: // divides"},
      {"/* note */", "2: /* is not Lua"},
      {"# note", "2: # does not start a comment"},
  });
}

TEST(SyntaxHints, WhatIsInnocentIsNotBlamedForAnotherError) {
  for (const char* code :
       {"x = 7 // 2 +* 1", "x = '!= ，' +* 1 -- && ，", "x = [==[ ]] != ]==] +* 1", "x = #'' +* 1"})
    EXPECT_EQ(mistake_text(code), "mine.lua:2: unexpected symbol near '*'");
}

TEST(SyntaxHints, AGlobalThatNothingSetsIsRefusedEvenInDeadCode) {
  const std::string unset = " is never given a value, and is no part of the API: ";
  expect_messages({
      {"function f()\nreturn ture end", "3: ture" + unset + "did you mean true?"},
      {"function f() slep(1) end", "2: slep" + unset + "did you mean sleep?"},
      {"function f() Redis.call() end", "2: Redis" + unset + "did you mean redis?"},
      {"function f(result) if reslt then end end", "2: reslt" + unset + "did you mean result?"},
      {"function f(ok) if OK then end end", "2: OK" + unset + "did you mean ok?"},
      {"function f() return null end", "2: null" + unset + "did you mean nil?"},
      {"do local zebra = 1 end\nx = zebra", "3: zebra" + unset + "check its spelling"},
      {"function f() return KEYS[1] end", "2: KEYS" + unset + "only the text of an EVAL script"},
  });
}

TEST(SyntaxHints, ADefinitionThatWouldBeIgnoredIsRefused) {
  expect_messages({
      {"\nfunction invarient() end",
       "3: nothing uses invarient, so locklab would ignore it: did you mean invariant?"},
      {"function Purchase() end", "2: nothing uses Purchase"},
      {"desgin = {nodes = 3}", "2: nothing uses desgin"},
      {"\nlocal function invariant() end", "3: invariant is local"},
      {"local design = {nodes = 3}", "2: design is local"},
  });
}

TEST(SyntaxHints, OrdinaryLuaIsAccepted) {
  for (const char* code : {"function f() return later end later = 1", "if DEBUG then log('x') end",
                           "local u = unpack or table.unpack", "_G['x' .. 1] = 1 y = x1", "requests = 0",
                           "assert(io == nil and not os)", "x = 7 // 2 -- ，!=",
                           "local function setup() end setup()", "local _ENV = {a = 1} b = a"})
    EXPECT_EQ(mistake_text(code), "(accepted)") << code;
  std::string many_constants = "t = {";
  for (int number = 0; number < 300; ++number) many_constants += "'c" + std::to_string(number) + "',";
  EXPECT_EQ(mistake_text(many_constants + "} late = 1 function f() return late end"), "(accepted)");
}

}  // namespace
}  // namespace locklab
