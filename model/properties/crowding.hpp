// The rule of double-hold, for a request that has just taken a lock.
//
// Shared holders get on with each other. Of the others, as many may be inside as the scenario allows.
#pragma once

namespace locklab {

class Crowding {
 public:
  Crowding(bool shared, int holders) : shared_(shared), room_(holders - 1) {}

  // Ask once for each other holder of the same lock.
  bool clashes_with(bool rival_shared) { return shared_ != rival_shared || (!shared_ && --room_ < 0); }

 private:
  bool shared_;
  int room_;
};

}  // namespace locklab
