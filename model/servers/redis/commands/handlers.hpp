// The handlers of the command table, by the file that defines them.
#pragma once
#include "model/servers/redis/commands/table.hpp"

namespace locklab::redis {

// string_writes.cpp
Handler set, setnx, setex, psetex, getset, mset, msetnx;
// strings.cpp
Handler get, mget, getex, getdel, delex, delifeq;
// counters.cpp
Handler incr, decr, incrby, decrby, hincrby;
// keys.cpp
Handler del, exists, key_type;
// expiry.cpp
Handler expire, pexpire, expireat, pexpireat, persist, ttl, pttl;
// hashes.cpp
Handler hset, hmset, hsetnx, hget, hmget, hgetall, hkeys, hvals, hlen, hexists, hdel;
// lists.cpp
Handler lpush, rpush, llen, lindex, lrange, lrem, ltrim;
// list_pops.cpp
Handler lpop, rpop, blpop, brpop, lmove, blmove, rpoplpush, brpoplpush;
// sets.cpp
Handler sadd, srem, sismember, scard, smembers;
// sorted_sets.cpp
Handler zadd, zincrby, zinterstore, zrem, zscore, zcard, zrank, zrevrank;
// sorted_ranges.cpp
Handler zrange, zrevrange, zrangebyscore, zrevrangebyscore, zcount, zremrangebyscore, zremrangebyrank,
    zpopmin, zpopmax;
// transactions.cpp
Handler watch, unwatch, multi, exec, discard;
// scripting.cpp
Handler eval, evalsha, script_load, script_exists, script_flush;
// server_commands.cpp
Handler publish, server_time, ping;
// wait.cpp
Handler wait;

}  // namespace locklab::redis
