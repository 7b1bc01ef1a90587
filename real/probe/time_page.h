// The memory that locklab shares with one client program: the time, and until when each thread waits.
// C and C++ both read this file, so the fields are reached through the compiler's atomic built-ins.
#pragma once
#include <signal.h>
#include <stdint.h>

#define LOCKLAB_WAKE_SIGNAL (SIGRTMAX - 5)
#define LOCKLAB_MOST_WAITERS 512

struct LocklabWaiter {
  int64_t until;   // in ms since 1970, or 0. locklab clears it, and then signals the thread.
  int32_t thread;  // 0 if the place is free. locklab frees it.
};

struct LocklabTimePage {
  int64_t now;    // in ms since 1970
  int64_t seed;   // differs from client to client
  int32_t timer;  // set if the program has a timer that locklab cannot fire
  struct LocklabWaiter waiters[LOCKLAB_MOST_WAITERS];
};
