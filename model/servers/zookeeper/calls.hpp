// The calls that ZooKeeper has.
#pragma once
#include <variant>

#include "model/servers/call.hpp"

namespace locklab::zk {

// Parents are made as they are needed, as Curator does.
struct Create {
  std::string data;
  bool ephemeral = false;
  bool sequential = false;
  bool container = false;  // of a parent that is made on the way
};
struct Get {};
struct Set {
  std::string data;
};
struct Delete {};
struct Exists {
  bool watch = false;
};
struct Children {
  bool watch = false;
};
// It gives 1 once a watch has fired, or 0 at its limit.
struct Await {
  bool of_children = false;
  int watcher = 0;  // the slot of the thread that set the watch
  std::optional<WaitLimit> limit;
};

struct Request {
  std::string path;
  std::variant<Create, Get, Set, Delete, Exists, Children, Await> operation;
};

// A limit in it lasts as long as the words do.
Request request_of(const Words& words);

}  // namespace locklab::zk
