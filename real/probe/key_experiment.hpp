// Finds the keys that are a program's lock: those whose removal lets a rival in.
#pragma once
#include <map>

#include "real/probe/subject.hpp"
#include "real/replay/server_pool.hpp"

namespace locklab::probe {

// What the program did to one key when it ran alone.
struct KeyUse {
  std::optional<std::size_t> last_change_before;  // the event, before the first `enter`
  bool is_live_inside = false;
  bool is_changed_after = false;  // the first `leave`
  Millis longest_ttl{};           // until then
  bool is_left_over = false;
  std::set<std::string> acquiring;  // see Subject
  std::set<std::string> releasing;
};
using KeyUses = std::map<std::string, KeyUse>;

// Patterns, or none if rivals get in whatever the keys are.
Words find_lock_keys(Subject subject, const KeyUses& uses, real::ServerPool& pool);

}  // namespace locklab::probe
