// The memory that locklab shares with one client program and its descendants.
// C and C++ both read this file, so the fields are reached through the compiler's atomic built-ins.
#pragma once
#include <signal.h>
#include <stdint.h>

#define LOCKLAB_WAKE_SIGNAL (SIGRTMAX - 5)
#define LOCKLAB_MOST_WAITERS 512
#define LOCKLAB_MOST_OUTSIDE 256
#define LOCKLAB_PORTS 65536

// On standard output, a tag says whose bytes follow: a thread's id in decimal, or none. The letter marks a
// thread that runs an event loop.
#define LOCKLAB_TAG_BEGINS '\x1e'
#define LOCKLAB_TAG_OF_LOOP 'e'
#define LOCKLAB_TAG_ENDS '\x1f'

struct LocklabWaiter {
  int64_t until;   // in ms since 1970, or 0. locklab clears it, and then signals the thread.
  int32_t thread;  // 0 if the place is free. locklab frees it.
};

// A connection to something that is neither the run's Redis nor the program itself.
struct LocklabOutside {
  uint64_t inode;
  int32_t process;  // 0 if the place was never used
  int32_t file;
  int32_t connecting;
  int32_t asked;  // it has sent, and has received nothing since
};

struct LocklabPage {
  int64_t now;        // in ms since 1970
  int64_t seed;       // differs from client to client
  uint64_t terminal;  // the device of its standard output
  int32_t lead;       // in ns, by which its clocks are ahead: no two clients make the same token of a time
  int32_t busy;       // threads that seem to sleep, and will go on by themselves
  int32_t heard;      // how often something has come from outside
  char refused[32];   // a function that it has used, and that locklab cannot control
  struct LocklabWaiter waiters[LOCKLAB_MOST_WAITERS];
  struct LocklabOutside outside[LOCKLAB_MOST_OUTSIDE];
  uint8_t is_own_port[LOCKLAB_PORTS];  // the relay or the program listens there
  int32_t senders[LOCKLAB_PORTS];      // by a connection's own port: the thread that last sent on it
};
