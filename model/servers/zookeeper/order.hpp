// The order in which ZooKeeper lists a znode's children. It promises none, so the schedule may choose any.
#pragma once
#include "model/servers/call.hpp"
#include "model/support/timeline.hpp"

namespace locklab::zk {

// The names are given oldest first. For each place but the last, a pick says which of those that are left
// stands there. The usual order is that of the Java HashSet in which a real server keeps them.
Words in_some_order(Words names, Timeline& time);

}  // namespace locklab::zk
