// Loaded into a client program by LD_PRELOAD: its clocks show the time in the page that LOCKLAB_TIME names.
// A wait with a time limit becomes one with none, which locklab interrupts when that time has come.
#undef _FORTIFY_SOURCE
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#include "time_page.h"

#define LOAD(field) __atomic_load_n(&(field), __ATOMIC_SEQ_CST)
#define STORE(field, value) __atomic_store_n(&(field), value, __ATOMIC_SEQ_CST)
#define OWN static __thread __attribute__((tls_model("initial-exec")))
#define REAL(name)                             \
  ({                                           \
    static __typeof__(name)* real;             \
    if (!real) real = dlsym(RTLD_NEXT, #name); \
    real;                                      \
  })

// The machine seems to have started then.
static const int64_t kBoot = 1799999000000;
static const int64_t kNever = INT64_MAX;

// An allocator reads the clock before any constructor runs, so the page is mapped at its first use.
static struct LocklabTimePage* page(void) {
  static struct LocklabTimePage* mapped;
  const char* path = mapped ? NULL : getenv("LOCKLAB_TIME");
  const int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0) return mapped;
  void* bytes = mmap(NULL, sizeof *mapped, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (bytes != MAP_FAILED) mapped = bytes;
  return mapped;
}

static bool is_wall(clockid_t clock) { return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE; }

static bool is_virtual(clockid_t clock) {
  return page() && clock >= 0 && clock != CLOCK_PROCESS_CPUTIME_ID && clock != CLOCK_THREAD_CPUTIME_ID;
}

static int64_t later_by(int64_t start, const struct timespec* span) {
  if (!span || span->tv_sec > (int64_t)1e11) return kNever;
  return start + span->tv_sec * 1000 + (span->tv_nsec + 999999) / 1000000;
}

static int64_t after(const struct timespec* span) { return later_by(LOAD(page()->now), span); }
static int64_t after_millis(int millis) { return millis < 0 ? kNever : LOAD(page()->now) + millis; }
static int64_t when(clockid_t clock, const struct timespec* reading) {
  return later_by(is_wall(clock) ? 0 : kBoot,
                  &(struct timespec){reading->tv_sec, reading->tv_nsec - page()->lead});
}
static bool has_come(int64_t until) { return until <= LOAD(page()->now); }

// ---- Waiting ----

OWN struct timespec
    wait_limit;    // the real limit of a wait on a condition, which a signal alone would not end
OWN int readings;  // of the clock, since the thread last waited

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
  STORE(page()->timer, 1);
  return all;
}

// The program may have reset or blocked the signal since the last time.
static struct LocklabWaiter* begin_wait(int64_t until) {
  sigset_t wake;
  sigemptyset(&wake);
  sigaddset(&wake, LOCKLAB_WAKE_SIGNAL);
  sigaction(LOCKLAB_WAKE_SIGNAL, &(struct sigaction){.sa_handler = on_wake}, NULL);
  pthread_sigmask(SIG_UNBLOCK, &wake, NULL);
  struct LocklabWaiter* place = own_place();
  STORE(place->until, until);
  return place;
}

// Gives the result of `blocking`, or of `at_once` if the time comes first.
#define WAIT(limit, blocking, at_once)                                          \
  ({                                                                            \
    const int64_t until = (limit);                                              \
    int result = 0;                                                             \
    bool late = has_come(until);                                                \
    if (!late) {                                                                \
      struct LocklabWaiter* place = until == kNever ? NULL : begin_wait(until); \
      readings = 0;                                                             \
      result = (blocking);                                                      \
      late = result < 0 && errno == EINTR && has_come(until);                   \
      if (place) STORE(place->until, 0);                                        \
    }                                                                           \
    late ? (at_once) : result;                                                  \
  })

static const sigset_t* letting_wake(const sigset_t* mask, sigset_t* copy) {
  if (!mask) return NULL;
  *copy = *mask;
  sigdelset(copy, LOCKLAB_WAKE_SIGNAL);
  return copy;
}

static int sleep_until(int64_t limit, struct timespec* left) {
  const int failed = WAIT(limit, pause(), 0);
  const int64_t millis = limit - LOAD(page()->now);
  if (failed && left) *left = (struct timespec){millis / 1000, millis % 1000 * 1000000};
  return failed;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved.

// ---- Clocks ----

// A thread that does nothing but read the clock is waiting for it to move.
static void notice_spinning(void) {
  enum { kSpinning = 200000, kStillSpinning = 200 };
  if (++readings < kSpinning) return;
  const int cause = errno;
  sleep_until(after_millis(1), NULL);
  readings = kSpinning - kStillSpinning;
  errno = cause;
}

int clock_gettime(clockid_t clock, struct timespec* reading) {
  if (!is_virtual(clock)) return (int)syscall(SYS_clock_gettime, clock, reading);
  notice_spinning();
  const int64_t millis = LOAD(page()->now) - (is_wall(clock) ? 0 : kBoot);
  *reading = (struct timespec){millis / 1000, millis % 1000 * 1000000 + page()->lead};
  return 0;
}

int timespec_get(struct timespec* reading, int base) {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, reading) == 0 ? base : 0;
}

int timerfd_settime(int file, int flags, const struct itimerspec* setting, struct itimerspec* old) {
  if (page() && (setting->it_value.tv_sec || setting->it_value.tv_nsec)) STORE(page()->timer, 1);
  return REAL(timerfd_settime)(file, flags, setting, old);
}

// ---- Sleeping ----

int clock_nanosleep(clockid_t clock, int flags, const struct timespec* span, struct timespec* left) {
  if (!is_virtual(clock)) return REAL(clock_nanosleep)(clock, flags, span, left);
  const bool absolute = flags & TIMER_ABSTIME;
  return sleep_until(absolute ? when(clock, span) : after(span), absolute ? NULL : left) ? EINTR : 0;
}

int nanosleep(const struct timespec* span, struct timespec* left) {
  return page() ? sleep_until(after(span), left) : REAL(nanosleep)(span, left);
}

int usleep(useconds_t micros) {
  return nanosleep(&(struct timespec){micros / 1000000, micros % 1000000 * 1000L}, NULL);
}

unsigned sleep(unsigned seconds) {
  struct timespec span = {seconds, 0};
  return nanosleep(&span, &span) ? (unsigned)span.tv_sec : 0;
}

// ---- Files and sockets ----

static const struct timespec kAtOnce;

int ppoll(struct pollfd* files, nfds_t count, const struct timespec* span, const sigset_t* mask) {
  if (!page()) return REAL(ppoll)(files, count, span, mask);
  sigset_t copy;
  return WAIT(after(span), REAL(ppoll)(files, count, NULL, letting_wake(mask, &copy)),
              REAL(ppoll)(files, count, &kAtOnce, mask));
}

int poll(struct pollfd* files, nfds_t count, int millis) {
  return ppoll(files, count, millis < 0 ? NULL : &(struct timespec){millis / 1000, millis % 1000 * 1000000L},
               NULL);
}

int __poll_chk(struct pollfd* files, nfds_t count, int millis, size_t room) {
  (void)room;
  return poll(files, count, millis);
}

int pselect(int count, fd_set* in, fd_set* out, fd_set* odd, const struct timespec* span,
            const sigset_t* mask) {
  if (!page()) return REAL(pselect)(count, in, out, odd, span, mask);
  sigset_t copy;
  return WAIT(after(span), REAL(pselect)(count, in, out, odd, NULL, letting_wake(mask, &copy)),
              REAL(pselect)(count, in, out, odd, &kAtOnce, mask));
}

int select(int count, fd_set* in, fd_set* out, fd_set* odd, struct timeval* span) {
  return pselect(count, in, out, odd, span ? &(struct timespec){span->tv_sec, span->tv_usec * 1000} : NULL,
                 NULL);
}

int epoll_pwait(int set, struct epoll_event* events, int room, int millis, const sigset_t* mask) {
  if (!page()) return REAL(epoll_pwait)(set, events, room, millis, mask);
  sigset_t copy;
  return WAIT(after_millis(millis), REAL(epoll_pwait)(set, events, room, -1, letting_wake(mask, &copy)),
              REAL(epoll_pwait)(set, events, room, 0, mask));
}

int epoll_wait(int set, struct epoll_event* events, int room, int millis) {
  return epoll_pwait(set, events, room, millis, NULL);
}

static bool sets_timeouts;

int setsockopt(int socket, int level, int option, const void* value, socklen_t size) {
  if (level == SOL_SOCKET && option == SO_RCVTIMEO) sets_timeouts = true;
  return REAL(setsockopt)(socket, level, option, value, size);
}

// False, with errno set, if the socket's own time-out comes before anything to read.
static bool await_bytes(int socket, int flags) {
  struct timeval span = {0, 0};
  socklen_t size = sizeof span;
  if (!sets_timeouts || (flags & MSG_DONTWAIT)) return true;
  getsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &span, &size);
  if (!timerisset(&span) || (fcntl(socket, F_GETFL) & O_NONBLOCK)) return true;
  const int ready = ppoll(&(struct pollfd){socket, POLLIN, 0}, 1,
                          &(struct timespec){span.tv_sec, span.tv_usec * 1000}, NULL);
  if (ready == 0) errno = EAGAIN;
  return ready > 0;
}

ssize_t read(int file, void* bytes, size_t size) {
  return await_bytes(file, 0) ? REAL(read)(file, bytes, size) : -1;
}

ssize_t recv(int socket, void* bytes, size_t size, int flags) {
  return await_bytes(socket, flags) ? REAL(recv)(socket, bytes, size, flags) : -1;
}

// ---- Threads ----

int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const struct timespec* reading) {
  if (!page()) return REAL(pthread_cond_clockwait)(condition, mutex, clock, reading);
  // glibc reads `wait_limit` again after each signal.
  wait_limit.tv_sec = INT32_MAX;
  return WAIT(when(clock, reading),
              REAL(pthread_cond_clockwait)(condition, mutex, CLOCK_MONOTONIC, &wait_limit),
              REAL(pthread_cond_clockwait)(condition, mutex, CLOCK_MONOTONIC, &kAtOnce));
}

// A condition does not tell which clock it has, but only a wall clock reads so much.
int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                           const struct timespec* reading) {
  return pthread_cond_clockwait(condition, mutex,
                                reading->tv_sec > 1000000000 ? CLOCK_REALTIME : CLOCK_MONOTONIC, reading);
}

int sem_clockwait(sem_t* semaphore, clockid_t clock, const struct timespec* reading) {
  if (!page()) return REAL(sem_clockwait)(semaphore, clock, reading);
  return WAIT(when(clock, reading), sem_wait(semaphore), REAL(sem_clockwait)(semaphore, clock, &kAtOnce));
}

int sem_timedwait(sem_t* semaphore, const struct timespec* reading) {
  return sem_clockwait(semaphore, CLOCK_REALTIME, reading);
}

// ---- Chance ----

// Python seeds its `random` with just so many bytes. Its jitter then repeats from run to run, while tokens
// and keys, which are shorter, stay truly random.
ssize_t getrandom(void* bytes, size_t size, unsigned flags) {
  enum { kPythonSeed = 624 * 4 };
  if (size != kPythonSeed || !page()) return syscall(SYS_getrandom, bytes, size, flags);
  unsigned seed = (unsigned)__atomic_fetch_add(&page()->seed, 1, __ATOMIC_SEQ_CST);
  for (size_t at = 0; at < size; ++at) ((unsigned char*)bytes)[at] = (unsigned char)rand_r(&seed);
  return (ssize_t)size;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
