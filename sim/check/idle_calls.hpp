// The reduction of idle calls: what it assumes, and the proof of that from the search itself.
//
// A client that undoes a failed Redlock also asks the nodes that never had its token to delete it. Such a
// call does nothing and gets the same reply, whatever others do first. So it can join the client's last step
// (merged_step.hpp), and all its interleavings are spared. That is true if the node has none of the client's
// symbols and does not name it, and if
//
//   1. the call is idle, with one reply, on every value that such a node can take; and
//   2. no process learns a symbol from a server, and so could write another's token.
//
// The search assumes both, and checks them on each value and step that it meets. That is enough: the first
// step of a real run to break one of them would be met by the search, since all before it are as assumed.
#pragma once
#include <set>

#include "sim/check/shapes.hpp"

namespace locklab::checking {

// Whether the process is sending a command that has a token in it, and is idle on an empty node.
bool sends_idle_call(ModelContext& context, const Shape& process);

class IdleCallAudit {
 public:
  // Holds each such call against each value of a node, but for the pairs that it has seen. Gives the lines of
  // the calls that are not idle after all. No thread may be searching.
  std::set<int> find_busy(Shapes& shapes, ModelContext& context);
  [[nodiscard]] bool has_calls() const { return !callers_.empty(); }

 private:
  std::uint32_t seen_ = 0;
  std::set<std::tuple<int, Words, bool, bool, bool>> calls_;
  std::vector<const Shape*> callers_;  // one for each call
  std::vector<const Shape*> nodes_;
};

}  // namespace locklab::checking
