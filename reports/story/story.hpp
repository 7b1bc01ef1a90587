// A run in plain words. The terminal, the page and the timeline all show this one story.
#pragma once
#include <vector>

#include "model/trace/trace.hpp"
#include "reports/story/run_view.hpp"
#include "reports/words/phrase.hpp"

namespace locklab {

struct StoryLine {
  enum class Kind : std::uint8_t { step, fault, note, repeat, violation };

  Kind kind{};
  int number = 0;              // from 1 for the events of is_step, and 0 for the rest
  std::size_t event = 0;       // its place in the run's events
  std::size_t last_event = 0;  // the same, but for a repeat, which stands for all events up to this one
  int repeats = 0;
  Instant at{};
  Phrase text;
  int design_line = 0;  // 0 if no line of the design acted
  RunView after;
};

using Story = std::vector<StoryLine>;

// `harmless` is that of the run's Cause.
Story tell(const Trace& run, const std::set<std::string>& harmless = {});
// With no rounds folded into a repeat, and from that event on.
Story tell_in_full(const Trace& run, std::size_t first = 0);

// A stuck lock is a path and then a loop, which begins at this line, with the newcomer. Null for other runs.
const StoryLine* loop_start(const Story& story, const Trace& run);

// The word that sets a fault or a violation apart; empty for other lines.
Phrase label_of(const StoryLine& line);

}  // namespace locklab
