#include "model/servers/zookeeper/calls.hpp"

#include "model/support/error.hpp"

namespace locklab::zk {

Request request_of(const Words& words) {
  const std::string& verb = words.at(0);
  const std::string& path = words.at(1);
  if (verb == "create")
    return {path,
            Create{words.at(2), words.at(3).starts_with("ephemeral"), words.at(3).ends_with("sequential")}};
  if (verb == "get") return {path, Get{}};
  if (verb == "set") return {path, Set{words.at(2)}};
  if (verb == "delete") return {path, Delete{}};
  if (verb == "exists") return {path, Exists{words.size() > 2}};
  if (verb == "children") return {path, Children{words.size() > 2}};
  ensure(verb == "await", "the runtime makes only the calls that ZooKeeper has");
  return {path, Await{words.at(2) == "children", static_cast<int>(number_in(words.at(3))) - 1,
                      WaitLimit::at(words, 4)}};
}

}  // namespace locklab::zk
