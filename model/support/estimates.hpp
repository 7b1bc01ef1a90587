// Where a search knows less of a value than a run does (docs/checking.md). An estimate only adds behaviour.
// It is made until the value turns out to matter, and the search then begins again without it.
#pragma once
#include <array>
#include <cstdint>
#include <set>

namespace locklab {

struct Estimate {
  enum class Kind : std::uint8_t {
    none,
    unread_text,   // the text of an open number says nothing of it
    sealed_text,   // it can be read as a number, but not compared as a text
    unread_field,  // a number in a field is forgotten when the process waits
    count,         // a counter has a range, or no value at all
    range,         // a result has only bounds
  };

  Kind kind{};
  int line = 0;  // of the design

  explicit operator bool() const { return kind != Kind::none; }
  auto operator<=>(const Estimate&) const = default;
};

struct Estimates {
  enum class Level : std::uint8_t {
    none,
    unused,  // only of values on which nothing depends, so that no behaviour is added
    all,
  };

  Level level{};
  std::set<Estimate> refined;
  bool caps_counters = false;  // in a test of liveness, one in Redis is known only to have grown

  [[nodiscard]] bool allow(Estimate estimate) const {
    return level != Level::none && !refined.contains(estimate) &&
           (estimate.kind != Estimate::Kind::unread_text ||
            allow({Estimate::Kind::sealed_text, estimate.line}));
  }
};

// What one step did with estimates.
struct Guesses {
  // A bit for each counter, by its line. One that is never started again cannot advance for ever.
  std::uint32_t counts_started = 0;
  std::uint32_t counts_advanced = 0;
  std::array<Estimate, 2> doubtful{};  // the last under which it may have done what no run does

  static std::uint32_t bit_of(int line) { return 1U << (static_cast<unsigned>(line) % 32); }
  void doubt(Estimate estimate) {
    if (estimate && estimate != doubtful[0]) doubtful = {estimate, doubtful[0]};
  }
  void add(const Guesses& more) {
    counts_started |= more.counts_started;
    counts_advanced |= more.counts_advanced;
    doubt(more.doubtful[1]);
    doubt(more.doubtful[0]);
  }
  bool operator==(const Guesses&) const = default;
};

}  // namespace locklab
