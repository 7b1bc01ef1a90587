// What the servers have after each line of a story, with what that line changed.
//
// Most lines change little, so each row of markup is written once, and a line only lists the rows it shows.
#pragma once
#include <string>
#include <vector>

#include "reports/story/story.hpp"

namespace locklab {

struct ServerStates {
  std::string rows;  // <tr> elements
  // For each line, as in "0:1:30s,4:0": rows by their place, each with what the line did to it (nothing,
  // added, changed, removed), and the time left to its key if it has a TTL.
  std::vector<std::string> shown;
};

ServerStates server_states(const Trace& run, const Story& story);

}  // namespace locklab
