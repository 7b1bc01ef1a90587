#include "runtime.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The machine seems to have started then.
static const int64_t kBoot = 1799999000000;

OWN struct timespec wait_limit;
OWN int readings;
OWN bool runs_event_loop;

// An allocator reads the clock before any constructor runs, so the page is mapped at its first use.
struct LocklabPage* page(void) {
  static struct LocklabPage* mapped;
  const char* path = mapped ? NULL : getenv("LOCKLAB_TIME");
  const int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0) return mapped;
  void* bytes = mmap(NULL, sizeof *mapped, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (bytes != MAP_FAILED) mapped = bytes;
  return mapped;
}

void refuse(const char* function) {
  if (page()) memccpy(page()->refused, function, 0, sizeof page()->refused - 1);
}

// ---- Times ----

static bool is_wall(clockid_t clock) {
  return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
}

bool is_virtual(clockid_t clock) {
  return page() && clock >= 0 && clock != CLOCK_PROCESS_CPUTIME_ID && clock != CLOCK_THREAD_CPUTIME_ID;
}

static int64_t later_by(int64_t start, const struct timespec* span) {
  if (!span || span->tv_sec > (int64_t)1e11) return kNever;
  return start + span->tv_sec * 1000 + (span->tv_nsec + 999999) / 1000000;
}

int64_t after(const struct timespec* span) { return later_by(LOAD(page()->now), span); }

int64_t when(clockid_t clock, const struct timespec* reading) {
  if (!reading) return kNever;
  return later_by(is_wall(clock) ? 0 : kBoot,
                  &(struct timespec){reading->tv_sec, reading->tv_nsec - page()->lead});
}

// Only a wall clock reads so much.
clockid_t clock_of(const struct timespec* reading) {
  return reading->tv_sec > 1000000000 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

struct timespec span_of(int64_t millis) {
  return millis > 0 ? (struct timespec){millis / 1000, millis % 1000 * 1000000} : kAtOnce;
}

struct timespec reading_of(clockid_t clock) {
  struct timespec reading = span_of(LOAD(page()->now) - (is_wall(clock) ? 0 : kBoot));
  reading.tv_nsec += page()->lead;
  return reading;
}

bool has_come(int64_t until) { return until <= LOAD(page()->now); }

// ---- Waiting ----

static void on_wake(int signal) {
  (void)signal;
  wait_limit.tv_sec = 0;
}

static struct LocklabWaiter* own_place(void) {
  const int32_t self = gettid();
  struct LocklabWaiter* all = page()->waiters;
  for (int place = 0; place < LOCKLAB_MOST_WAITERS; ++place) {
    if (LOAD(all[place].thread) == self) return &all[place];
  }
  for (int place = 0; place < LOCKLAB_MOST_WAITERS; ++place) {
    if (__sync_bool_compare_and_swap(&all[place].thread, 0, self)) return &all[place];
  }
  refuse("over 512 threads");
  return all;
}

// The program may have reset or blocked the signal since the last time.
struct Waiting begin_wait(int64_t until) {
  readings = 0;
  wait_limit.tv_sec = INT32_MAX;
  if (until == kNever) return (struct Waiting){NULL, 0};
  sigset_t wake;
  sigemptyset(&wake);
  sigaddset(&wake, LOCKLAB_WAKE_SIGNAL);
  sigaction(LOCKLAB_WAKE_SIGNAL, &(struct sigaction){.sa_handler = on_wake}, NULL);
  pthread_sigmask(SIG_UNBLOCK, &wake, NULL);
  struct LocklabWaiter* place = own_place();
  return (struct Waiting){place, __atomic_exchange_n(&place->until, until, __ATOMIC_SEQ_CST)};
}

void end_wait(struct Waiting waiting) {
  wait_limit.tv_sec = INT32_MAX;
  if (waiting.place) STORE(waiting.place->until, waiting.outer);
}
