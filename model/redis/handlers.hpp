// The handlers of the command table, by the file that defines them.
#pragma once
#include "model/redis/table.hpp"

namespace locklab::redis {

Handler get, getset, set, setnx, incr, decr;  // strings.cpp
Handler del, exists;                          // keys.cpp
Handler expire, pexpire, ttl, pttl;           // expiry.cpp
Handler eval;                                 // scripts.cpp
Handler wait;                                 // wait.cpp

}  // namespace locklab::redis
