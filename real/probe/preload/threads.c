// Waits with a time limit for other threads.
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

#include "runtime.h"

// For a function whose last arguments are a clock and a deadline.
#define WAIT_UNTIL(name, clock, end, ...)                                                              \
  (page() ? WAIT(at_most_far(when(clock, end)), REAL(name)(__VA_ARGS__, CLOCK_MONOTONIC, &wait_limit), \
                 REAL(name)(__VA_ARGS__, CLOCK_MONOTONIC, &kAtOnce))                                   \
          : REAL(name)(__VA_ARGS__, clock, end))

// Such a call always has a real limit, which locklab must not take for one that escapes it.
static int64_t at_most_far(int64_t until) {
  const int64_t far = 200000000000000;
  return until < far ? until : far;
}

static int as_in_c11(int error) {
  if (error == ETIMEDOUT) return thrd_timedout;
  return error ? thrd_error : thrd_success;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved.

int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const struct timespec* end) {
  return WAIT_UNTIL(pthread_cond_clockwait, clock, end, condition, mutex);
}

int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock, const struct timespec* end) {
  return WAIT_UNTIL(pthread_mutex_clocklock, clock, end, mutex);
}

int pthread_rwlock_clockrdlock(pthread_rwlock_t* lock, clockid_t clock, const struct timespec* end) {
  return WAIT_UNTIL(pthread_rwlock_clockrdlock, clock, end, lock);
}

int pthread_rwlock_clockwrlock(pthread_rwlock_t* lock, clockid_t clock, const struct timespec* end) {
  return WAIT_UNTIL(pthread_rwlock_clockwrlock, clock, end, lock);
}

int pthread_clockjoin_np(pthread_t thread, void** value, clockid_t clock, const struct timespec* end) {
  return WAIT_UNTIL(pthread_clockjoin_np, clock, end, thread, value);
}

int sem_clockwait(sem_t* semaphore, clockid_t clock, const struct timespec* end) {
  if (!page()) return REAL(sem_clockwait)(semaphore, clock, end);
  return WAIT(when(clock, end), sem_wait(semaphore), REAL(sem_clockwait)(semaphore, clock, &kAtOnce));
}

int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex, const struct timespec* end) {
  return pthread_cond_clockwait(condition, mutex, clock_of(end), end);
}

int pthread_mutex_timedlock(pthread_mutex_t* mutex, const struct timespec* end) {
  return pthread_mutex_clocklock(mutex, CLOCK_REALTIME, end);
}

int pthread_rwlock_timedrdlock(pthread_rwlock_t* lock, const struct timespec* end) {
  return pthread_rwlock_clockrdlock(lock, CLOCK_REALTIME, end);
}

int pthread_rwlock_timedwrlock(pthread_rwlock_t* lock, const struct timespec* end) {
  return pthread_rwlock_clockwrlock(lock, CLOCK_REALTIME, end);
}

int pthread_timedjoin_np(pthread_t thread, void** value, const struct timespec* end) {
  return pthread_clockjoin_np(thread, value, CLOCK_REALTIME, end);
}

int sem_timedwait(sem_t* semaphore, const struct timespec* end) {
  return sem_clockwait(semaphore, CLOCK_REALTIME, end);
}

int cnd_timedwait(cnd_t* condition, mtx_t* mutex, const struct timespec* end) {
  return as_in_c11(pthread_cond_timedwait((pthread_cond_t*)condition, (pthread_mutex_t*)mutex, end));
}

int mtx_timedlock(mtx_t* mutex, const struct timespec* end) {
  return as_in_c11(pthread_mutex_timedlock((pthread_mutex_t*)mutex, end));
}

// ---- The futex, as C++'s futures and Rust's threads use it, and what else comes through syscall() ----

static long futex(void* const* word) {
  const long operation = (long)word[1];
  const long command = operation & FUTEX_CMD_MASK;
  const struct timespec* limit = word[3];
  if (limit && (command == FUTEX_LOCK_PI || command == FUTEX_WAIT_REQUEUE_PI)) refuse("FUTEX_LOCK_PI");
  if (!limit || (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET))
    return REAL(syscall)(SYS_futex, word[0], word[1], word[2], word[3], word[4], word[5]);
  const clockid_t clock = operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  return WAIT(command == FUTEX_WAIT ? after(limit) : when(clock, limit),
              REAL(syscall)(SYS_futex, word[0], word[1], word[2], NULL, word[4], word[5]),
              REAL(syscall)(SYS_futex, word[0], word[1], word[2], &kAtOnce, word[4], word[5]));
}

long syscall(long number, ...) {
  enum { kWords = 6 };
  void* word[kWords];
  va_list given;
  va_start(given, number);
  for (int at = 0; at < kWords; ++at) word[at] = va_arg(given, void*);
  va_end(given);
  switch (page() ? number : -1) {
    case SYS_futex:
      return futex(word);
    case SYS_clock_gettime:
      return clock_gettime((clockid_t)(long)word[0], word[1]);
    case SYS_nanosleep:
      return nanosleep(word[0], word[1]);
    case SYS_clock_nanosleep:
      errno = clock_nanosleep((clockid_t)(long)word[0], (int)(long)word[1], word[2], word[3]);
      return errno ? -1 : 0;
    case SYS_setitimer:
    case SYS_timer_settime:
    case SYS_timerfd_settime:
      refuse("syscall() to set a timer");
      break;
    case SYS_io_uring_enter:
      refuse("io_uring_enter");
      break;
    default:
      break;
  }
  return REAL(syscall)(number, word[0], word[1], word[2], word[3], word[4], word[5]);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
