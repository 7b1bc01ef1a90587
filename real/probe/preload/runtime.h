// What the files of the library share. It is loaded into a client program by LD_PRELOAD, and does nothing
// unless LOCKLAB_TIME names a page.
//
// A wait with a time limit becomes one with none, which locklab interrupts when that time has come.
#pragma once
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <time.h>

#include "page.h"

#define LOAD(field) __atomic_load_n(&(field), __ATOMIC_SEQ_CST)
#define STORE(field, value) __atomic_store_n(&(field), value, __ATOMIC_SEQ_CST)
#define ADD(field, value) __atomic_fetch_add(&(field), value, __ATOMIC_SEQ_CST)
#define OWN __thread __attribute__((tls_model("initial-exec")))
#define FOUND_BY(name, lookup)     \
  ({                               \
    static __typeof__(name)* real; \
    if (!real) real = (lookup);    \
    real;                          \
  })
#define REAL(name) FOUND_BY(name, dlsym(RTLD_NEXT, #name))

// Gives the result of `blocking`, or of `at_once` if the time comes first.
#define WAIT(limit, blocking, at_once)                        \
  ({                                                          \
    const int64_t until = (limit);                            \
    __typeof__(blocking) result = 0;                          \
    bool late = has_come(until);                              \
    if (!late) {                                              \
      const struct Waiting waiting = begin_wait(until);       \
      result = (blocking);                                    \
      late = result < 0 && errno == EINTR && has_come(until); \
      end_wait(waiting);                                      \
    }                                                         \
    late ? (at_once) : result;                                \
  })

#pragma GCC visibility push(hidden)

static const int64_t kNever = INT64_MAX;
static const struct timespec kAtOnce;

// runtime.c
struct LocklabPage* page(void);
void refuse(const char* function);
bool is_virtual(clockid_t clock);
// Each gives a time as the page has it. Null is never.
int64_t after(const struct timespec* span);
int64_t when(clockid_t clock, const struct timespec* reading);
// For a deadline that does not tell of which clock it is.
clockid_t clock_of(const struct timespec* reading);
struct timespec reading_of(clockid_t clock);
struct timespec span_of(int64_t millis);
bool has_come(int64_t until);

struct Waiting {
  struct LocklabWaiter* place;
  int64_t outer;  // of the wait that a signal's handler has interrupted
};
struct Waiting begin_wait(int64_t until);
void end_wait(struct Waiting waiting);
// The real limit of a wait that a signal alone would not end: glibc reads it again after each.
extern OWN struct timespec wait_limit;
extern OWN int readings;  // of the clock, since the thread last waited
extern OWN bool runs_event_loop;

// sockets.c
void note_sending(int file, const struct stat* status);

#pragma GCC visibility pop
