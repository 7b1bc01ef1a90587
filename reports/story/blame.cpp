#include "reports/story/blame.hpp"

#include <map>

#include "reports/servers/server_words.hpp"
#include "reports/story/run_view.hpp"

namespace locklab {
namespace {

class LineTracker {
 public:
  explicit LineTracker(const Trace& run) : view_(run.scenario) {}

  void follow(const Event& event) {
    std::visit([this](const auto& what) { note(what); }, event.what);
    for (const Loss& loss : view_.apply(event)) {
      const bool by_command = loss.kind == Loss::Kind::deleted || loss.kind == Loss::Kind::overwritten;
      if (first_loss_ == 0) first_loss_ = by_command ? last_call_ : written_at_[{loss.node, loss.key}];
    }
  }

  [[nodiscard]] int line_for(const event::Violated& violated) {
    int line = first_loss_;
    if (violated.property == Property::stuck || violated.property == Property::no_progress)
      line = obstacle_of(violated.thread);
    if (violated.property == Property::foreign_release || violated.property == Property::invariant)
      line = last_call_;
    if (violated.property == Property::double_hold && line == 0) line = last_of_[violated.thread];
    return line > 0 ? line : last_call_;
  }

 private:
  void note(const event::Answered& answered) {
    if (answered.line > 0) last_call_ = last_of_[answered.thread] = answered.line;
    if (const auto key = words_of(answered.call.server()).key_of(answered.call))
      named_by_[answered.thread].emplace_back(answered.call.server(), *key);
  }
  void note(const event::Blocked& blocked) { last_of_[blocked.thread] = blocked.line; }
  void note(const event::KeyChanged& changed) {
    if (changed.value && view_.actor()) written_at_[{changed.node, changed.key}] = last_call_;
  }
  void note(const auto& /*other*/) {}

  int obstacle_of(ThreadId waiter) {
    for (const Place& place : named_by_[waiter]) {
      if (view_.find(place.first, place.second) != nullptr && written_at_[place] > 0)
        return written_at_[place];
    }
    return last_of_[waiter];
  }

  using Place = std::pair<NodeId, std::string>;

  RunView view_;
  std::map<Place, int> written_at_;
  std::map<ThreadId, std::vector<Place>> named_by_;
  std::map<ThreadId, int> last_of_;
  int last_call_ = 0;
  int first_loss_ = 0;
};

}  // namespace

int line_to_blame(const Trace& run) {
  LineTracker tracker(run);
  for (const Event& event : run.events) {
    const auto* violated = std::get_if<event::Violated>(&event.what);
    if (violated != nullptr && violated->property == run.property) return tracker.line_for(*violated);
    tracker.follow(event);
  }
  return 0;
}

}  // namespace locklab
