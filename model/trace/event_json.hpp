// An event as one JSON object, for trace files and pages. docs/trace-format.md lists the fields.
//
// Every object begins with "at" (ms) and "event" (its kind, such as "key-expired"). Clients are letters;
// threads, nodes and replicas count from 1. Text is always valid UTF-8, so other bytes do not survive.
#pragma once
#include <nlohmann/json_fwd.hpp>

#include "model/trace/event.hpp"

namespace locklab {

nlohmann::ordered_json event_json(const Event& event);

// A Redis node's number from 1, "old-1" for its old master, or any other server's name.
nlohmann::ordered_json node_json(NodeId node);

}  // namespace locklab
