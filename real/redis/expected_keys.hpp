// The keys that a node should hold, going by a run's events, and whether its real master does.
#pragma once
#include <map>
#include <optional>
#include <string>

#include "model/trace/event.hpp"
#include "real/redis/connection.hpp"
#include "real/replay/mismatch.hpp"

namespace locklab::real {

class ExpectedKeys {
 public:
  void note(const event::KeyChanged& change);
  void note(const event::KeyExpired& expiry) { keys_.erase(expiry.key); }

  // The first key, value or TTL that differs, with no step. The server's clock must show `at`.
  // It touches no expired key, since removing one is a write that the run did not make.
  [[nodiscard]] std::optional<Disagreement> compare(Connection& master, std::string_view name,
                                                    Instant at) const;

 private:
  std::map<std::string, event::KeyChanged> keys_;
};

}  // namespace locklab::real
