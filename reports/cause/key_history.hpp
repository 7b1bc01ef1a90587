// Who changed which key in a run, and by which call.
#pragma once
#include "model/trace/trace.hpp"
#include "reports/story/run_view.hpp"

namespace locklab {

struct KeyChange {
  std::size_t event = 0;
  NodeId server{};
  std::string key;
  std::optional<StoredKey> before;
  std::optional<StoredKey> after;
  std::optional<std::size_t> call;  // its Answered; none if time or a fault made the change
  ThreadId by;                      // of that call
  bool by_expiry = false;
  bool releasing = false;           // the caller had left the critical section
  std::optional<ClientId> creator;  // of the key as it was before
  int written_at = 0;               // the line that had changed it last
  std::vector<Loss> losses;
  std::vector<Belief> inside;

  [[nodiscard]] bool is_of(const KeyChange& other) const {
    return server == other.server && key == other.key;
  }
  [[nodiscard]] bool changes_value() const { return !before || !after || before->value != after->value; }
};

using KeyHistory = std::vector<KeyChange>;

KeyHistory key_history(const Trace& run);

inline const event::Answered& answered_at(const Trace& run, std::size_t event) {
  return std::get<event::Answered>(run.events[event].what);
}

// Whether the call may read or write the key.
bool names_key(const Call& call, NodeId server, std::string_view key);

}  // namespace locklab
