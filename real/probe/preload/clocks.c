// Reading the time, sleeping, and chance.
#include <stdlib.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

#include "runtime.h"

static int sleep_until(int64_t limit, struct timespec* left) {
  const int failed = WAIT(limit, pause(), 0);
  if (failed && left) *left = span_of(limit - LOAD(page()->now));
  return failed;
}

// A thread that does nothing but read the clock is waiting for it to move.
static void notice_spinning(void) {
  enum { kSpinning = 200000, kStillSpinning = 200 };
  if (++readings < kSpinning) return;
  const int cause = errno;
  sleep_until(LOAD(page()->now) + 1, NULL);
  readings = kSpinning - kStillSpinning;
  errno = cause;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved.

int clock_gettime(clockid_t clock, struct timespec* reading) {
  if (!is_virtual(clock)) return (int)REAL(syscall)(SYS_clock_gettime, clock, reading);
  notice_spinning();
  *reading = reading_of(clock);
  return 0;
}

int timespec_get(struct timespec* reading, int base) {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, reading) == 0 ? base : 0;
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec* span, struct timespec* left) {
  if (!is_virtual(clock)) return REAL(clock_nanosleep)(clock, flags, span, left);
  const bool absolute = flags & TIMER_ABSTIME;
  return sleep_until(absolute ? when(clock, span) : after(span), absolute ? NULL : left) ? EINTR : 0;
}

int nanosleep(const struct timespec* span, struct timespec* left) {
  return page() ? sleep_until(after(span), left) : REAL(nanosleep)(span, left);
}

int thrd_sleep(const struct timespec* span, struct timespec* left) { return nanosleep(span, left); }

int usleep(useconds_t micros) {
  return nanosleep(&(struct timespec){micros / 1000000, micros % 1000000 * 1000L}, NULL);
}

unsigned sleep(unsigned seconds) {
  struct timespec span = {seconds, 0};
  return nanosleep(&span, &span) ? (unsigned)span.tv_sec : 0;
}

// Python seeds its `random` with just so many bytes. Its jitter then repeats from run to run, while tokens
// and keys, which are shorter, stay truly random.
ssize_t getrandom(void* bytes, size_t size, unsigned flags) {
  enum { kPythonSeed = 624 * 4 };
  if (size != kPythonSeed || !page()) return REAL(syscall)(SYS_getrandom, bytes, size, flags);
  unsigned seed = (unsigned)ADD(page()->seed, 1);
  for (size_t at = 0; at < size; ++at) ((unsigned char*)bytes)[at] = (unsigned char)rand_r(&seed);
  return (ssize_t)size;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
