#include "model/trace/event.hpp"

#include <algorithm>

namespace locklab {
namespace {

template <class... Kinds>
bool is_any(const Event& event) {
  return (std::holds_alternative<Kinds>(event.what) || ...);
}

}  // namespace

bool is_step(const Event& event) {
  using namespace event;
  if (const auto* answered = std::get_if<Answered>(&event.what))
    return answered->thread.client != kSetupClient;
  return is_any<Failed, KeyExpired, WorkSlowed, Crashed, Paused, ReplicaLagged, Promoted, Restarted,
                ClientClockJumped, ServerClockJumped, SessionExpired, WorkRaised, DiskLagged, Evicted,
                ClientClockDrifted, ServerClockDrifted, ReplyLost, ReplyDelayed, RequestDelayed, RequestLost,
                Partitioned>(event);
}

int count_steps(const std::vector<Event>& events) {
  return static_cast<int>(std::ranges::count_if(events, is_step));
}

}  // namespace locklab
