// Runs a counterexample again with something changed, to learn whether the violation depends on that.
#pragma once
#include <map>
#include <memory>

#include "sim/run/run.hpp"

namespace locklab {

// A key is given another state, just before one of the run's choices.
struct KeyEdit {
  std::size_t choice = 0;
  NodeId server{};
  std::string key;
  // The state that it had before this choice, which changed a key or follows one that did. None: it is
  // absent.
  std::optional<std::size_t> as_before;
  bool lasts = true;  // or it is undone after that one choice
};

struct Alteration {
  std::set<std::size_t> dropped;  // choices; a fault that strikes a call leaves the call
  std::vector<KeyEdit> edits;
  std::map<std::size_t, Reply> replies;  // that the design gets, by the place of their Answered event
};

class Counterfactuals {
 public:
  enum class Answer : std::uint8_t { still_violated, averted, unknown };

  // Null if the trace cannot be run again here, as a probe's cannot. It must violate something.
  static std::unique_ptr<Counterfactuals> of(const Trace& run);
  explicit Counterfactuals(const Trace& run);

  // The choice in which the event happened. Those of setup() count as of the first.
  [[nodiscard]] std::size_t choice_of(std::size_t event) const { return choice_of_.at(event); }

  // Each thread keeps to the schedule as far as it can, and then goes on to its end. The answer is unknown if
  // the design's code fails, or once the work allowed for all questions is spent.
  Answer ask(const Alteration& alteration);
  // Of the run that the last question made.
  [[nodiscard]] const std::vector<Event>& events() const { return log_.events; }

 private:
  struct Log final : Observer {
    void see(const Event& event) override { events.push_back(event); }
    Reply answer(Instant /*at*/, const event::Answered& modelled) override {
      const auto other = replies.find(events.size());
      return other != replies.end() ? other->second : modelled.reply;
    }
    std::vector<Event> events;
    std::map<std::size_t, Reply> replies;
  };

  void retrace();
  void take_altered(Run& run, std::size_t choice, const Alteration& alteration) const;
  void follow_altered(Run& run, const Alteration& alteration);
  [[nodiscard]] bool still_violates(const Run& run) const;

  const Trace& run_;
  Design design_;
  ModelContext context_;
  Log log_;
  std::vector<std::size_t> choice_of_;
  std::map<std::size_t, World> worlds_before_;
  std::ptrdiff_t entries_ = 0;  // into the critical section, with nothing altered
  bool winds_down_ = true;      // not where it takes the run's own pace to keep a waiter out
  std::int64_t steps_left_ = 400'000;
};

}  // namespace locklab
