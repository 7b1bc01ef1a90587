#include "reports/story/repeats.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "reports/words/calls.hpp"
#include "reports/words/messages.hpp"

namespace locklab {
namespace {

constexpr std::size_t kLongestRound = 48;
constexpr std::size_t kFewestRounds = 3;

// What a line says, but for the arguments of a command: each retry may bring a fresh token.
std::string gist(const StoryLine& line, const Event& event) {
  std::string text = line.text.en;
  const auto* answered = std::get_if<event::Answered>(&event.what);
  if (answered != nullptr && answered->call.service == Service::redis) {
    const Words& words = answered->call.words;
    const std::size_t begin = text.find(kCodeBegins);
    text.replace(begin, text.find(kCodeEnds) - begin, call_label(answered->call));
    if (words.size() > 1) text += words[1];  // the key, or the script
  }
  return text;
}

// Lines with the same gist get the same number.
std::vector<std::size_t> number_gists(const Story& story, const std::vector<Event>& events) {
  std::map<std::string, std::size_t> first_with;
  std::vector<std::size_t> gists;
  for (const StoryLine& line : story) {
    const bool unique = line.kind == StoryLine::Kind::fault || line.kind == StoryLine::Kind::violation;
    const std::size_t place = gists.size();
    gists.push_back(unique ? place : first_with.emplace(gist(line, events[line.event]), place).first->second);
  }
  return gists;
}

struct Repeat {
  std::size_t length = 1;  // of one round
  std::size_t rounds = 1;
};

Repeat longest_repeat(std::span<const std::size_t> gists) {
  Repeat best;
  for (std::size_t length = 1; length <= std::min(kLongestRound, gists.size()); ++length) {
    const auto alike = std::ranges::mismatch(gists, gists.subspan(length)).in1 - gists.begin();
    const std::size_t rounds = 1 + static_cast<std::size_t>(alike) / length;
    if (rounds >= kFewestRounds && rounds * length > best.rounds * best.length) best = {length, rounds};
  }
  return best;
}

// "step 3" or "steps 3 to 5"; empty if the lines have no step.
Phrase steps_of(std::span<const StoryLine> lines) {
  int first = 0;
  int last = 0;
  for (const StoryLine& line : lines) {
    if (first == 0) first = line.number;
    last = std::max(last, line.number);
  }
  if (first == 0) return {};
  return first == last ? msg::kOneStep(first) : msg::kSteps(first, last);
}

StoryLine repeat_line(std::span<const StoryLine> round, std::span<const StoryLine> rest) {
  const auto repeats = static_cast<int>(rest.size() / round.size());
  const Phrase steps = steps_of(round);
  const Instant end = rest.back().at;
  return {.kind = StoryLine::Kind::repeat,
          .event = rest.front().event,
          .last_event = rest.back().event,
          .repeats = repeats,
          .at = rest.front().at,
          .text = sentence(steps.empty() ? msg::kNotesRepeat(round.size(), repeats, end)
                                         : msg::kRepeats(steps, repeats, steps_of(rest), end)),
          .after = rest.back().after};
}

}  // namespace

Story fold_repeats(const Story& story, const std::vector<Event>& events) {
  const std::vector<std::size_t> gists = number_gists(story, events);
  Story folded;
  for (std::size_t start = 0; start < story.size();) {
    const auto [length, rounds] = longest_repeat(std::span(gists).subspan(start));
    const auto stretch = std::span(story).subspan(start, length * rounds);
    const auto round = stretch.first(length);
    folded.insert(folded.end(), round.begin(), round.end());
    if (rounds > 1) folded.push_back(repeat_line(round, stretch.subspan(length)));
    start += stretch.size();
  }
  return folded;
}

}  // namespace locklab
