// Works for 40 s, in future::wait_for, under a lease of 30 s: two clients overlap with no fault.
// probe: --clients 2 --faults none | double-hold=violated
#include <hiredis/hiredis.h>

#include <cstdio>
#include <cstdlib>
#include <future>

int main() {
  char host[64];
  int port = 0;
  std::sscanf(std::getenv("LOCKLAB_REDIS"), "redis://%63[^:]:%d", host, &port);
  auto* server = redisConnect(host, port);
  if (static_cast<redisReply*>(redisCommand(server, "SET lock t NX PX 30000"))->type != REDIS_REPLY_STATUS)
    return 0;
  std::puts("enter");
  std::promise<void> never;
  never.get_future().wait_for(std::chrono::seconds(40));
  std::puts("leave");
  redisCommand(server, "DEL lock");
}
