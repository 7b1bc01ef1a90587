// A hand-written lock that releases with a plain DEL. Build it with: cc hiredis_lock.c -lhiredis
#include <hiredis/hiredis.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(void) {
  const char* url = getenv("LOCKLAB_REDIS");
  if (!url) return 2;
  redisContext* redis = redisConnect("127.0.0.1", atoi(strrchr(url, ':') + 1));
  redisSetTimeout(redis, (struct timeval){.tv_usec = 500000});

  const redisReply* taken = redisCommand(redis, "SET stock %d NX PX 30000", getpid());
  if (!taken || taken->type != REDIS_REPLY_STATUS) return 1;
  puts("enter");
  sleep(5);
  puts("leave");
  return redisCommand(redis, "DEL stock") ? 0 : 1;
}
