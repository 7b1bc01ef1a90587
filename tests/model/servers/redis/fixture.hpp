// One keyspace on a clock that the test moves. Replies are text, so that a case fits on a line.
#pragma once
#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <string_view>

#include "model/properties/foreign_release.hpp"
#include "model/servers/redis/commands/commands.hpp"
#include "model/servers/redis/scripts/scripts.hpp"

namespace locklab {

// Counts the questions that would each be a branch of an exhaustive search.
class WatchedTimeline : public Timeline {
 public:
  struct Interrupted {};

  [[nodiscard]] Moment now() const override { return {kAnchor, elapsed - kAnchorAt}; }
  bool in_order(Moment first, Moment second) override;
  Millis between(Moment from, Moment to) override;
  std::int64_t draw(std::int64_t low, std::int64_t /*high*/) override { return low; }
  Moment somewhere(Moment earliest, Moment /*latest*/) override { return earliest; }
  Moment later_by(Moment base, Moment from, Moment to) override { return base + between(from, to); }

  Millis elapsed{};
  int comparisons = 0;
  int distances = 0;
  bool interrupts = false;  // in_order throws

 private:
  // The present has an anchor of its own, so code that compares offsets by itself gets wrong answers.
  static constexpr std::uint32_t kAnchor = 1;
  static constexpr Millis kAnchorAt{1'000'000};
  static Millis since_start(Moment moment) { return moment.offset + moment.anchor * kAnchorAt; }
};

class RedisTest : public testing::Test {
 protected:
  static constexpr RequestId kAlice{ClientId{0}, 0};
  static constexpr RequestId kBob{ClientId{1}, 0};

  struct Case {
    std::string_view input;
    std::string_view reply;
  };

  // A reply reads as nil, 7, "text", +status, -error or [a, b]. A DesignMistake reads as !cause.
  std::string send(const Words& words);
  std::string run(std::string_view line);     // splits at spaces
  std::string eval(std::string_view script);  // KEYS is {k} and ARGV is {a, b}

  // In order, on the same keys.
  void expect_commands(std::initializer_list<Case> cases);
  void expect_scripts(std::initializer_list<Case> cases);

  // Whom the last command would have wronged as part of a release.
  [[nodiscard]] std::optional<RequestId> foreign_victim() const {
    for (const RequestId writer : last->deleted) {
      if (ForeignRelease::see({last->sender, true, writer})) return writer;
    }
    return std::nullopt;
  }

  Keyspace keys;
  ServerMemory memory;
  WatchedTimeline time;  // its counts are those of the last command
  Scripts scripts;
  Millis skew{};
  RequestId sender = kAlice;
  bool waiting = false;
  std::optional<CommandContext> last;
};

}  // namespace locklab
