// What a part of the state needs in order to clear all that no later step can notice.
#pragma once
#include "model/spec/faults.hpp"
#include "model/support/ids.hpp"
#include "model/support/timeline.hpp"

namespace locklab {

class Canonicalizer {
 public:
  Canonicalizer(Timeline& timeline, Faults open) : time(timeline), may_strike(open) {}
  virtual ~Canonicalizer() = default;

  [[nodiscard]] virtual bool has_ended(RequestId request) const = 0;

  // All requests that have ended are alike.
  void anonymize(RequestId& writer) const {
    if (has_ended(writer)) writer = {.client = kNobody.client, .released = writer.released};
  }

  Timeline& time;
  const Faults may_strike;
};

}  // namespace locklab
