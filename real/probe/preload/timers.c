// Timers that the kernel would keep: the alarm, POSIX timers and timer files. A thread of the library's own
// sleeps on the virtual clock until one is due, and then has the kernel fire it at once.
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <string.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "runtime.h"

// The oldest versions of these have another kind of id.
#define NEWEST(name) FOUND_BY(name, dlvsym(RTLD_NEXT, #name, "GLIBC_2.34"))

enum Kind { kFree, kAlarm, kPosix, kFile };
enum { kMostTimers = 256 };

struct Name {
  enum Kind kind;
  timer_t id;
  int file;
};

struct Timer {
  struct Name name;
  int64_t until;  // 0 unless it is armed
  int64_t period;
};

static struct {
  struct Timer timers[kMostTimers];
  bool locked;
  bool has_thread;
  sem_t changed;
} kept;

// A signal's handler may set a timer too.
static sigset_t lock(void) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  while (__atomic_test_and_set(&kept.locked, __ATOMIC_ACQUIRE)) sched_yield();
  return before;
}

static void unlock(sigset_t before) {
  __atomic_clear(&kept.locked, __ATOMIC_RELEASE);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static struct Timer* find(struct Name name) {
  for (struct Timer* it = kept.timers; it < kept.timers + kMostTimers; ++it) {
    if (it->name.kind == name.kind && it->name.id == name.id && it->name.file == name.file) return it;
  }
  return NULL;
}

// False if the timer is gone.
static bool fire(struct Name name) {
  const struct itimerspec soon = {.it_value = {0, 1}};
  if (name.kind == kAlarm) return kill(getpid(), SIGALRM) == 0;
  ADD(page()->busy, 1);
  const int failed = name.kind == kPosix ? NEWEST(timer_settime)(name.id, 0, &soon, NULL)
                                         : REAL(timerfd_settime)(name.file, 0, &soon, NULL);
  REAL(nanosleep)(&soon.it_value, NULL);  // it ends after that timer has fired
  ADD(page()->busy, -1);
  return !failed;
}

// Gives when the next is due.
static int64_t fire_due_timers(void) {
  int64_t next = kNever;
  const sigset_t before = lock();
  for (struct Timer* it = kept.timers; it < kept.timers + kMostTimers; ++it) {
    if (it->until && has_come(it->until)) {
      const bool goes_on = fire(it->name) && it->period;
      it->until = goes_on ? it->until + ((LOAD(page()->now) - it->until) / it->period + 1) * it->period : 0;
    }
    if (it->until && it->until < next) next = it->until;
  }
  unlock(before);
  return next;
}

static void* keep_timers(void* unused) {
  for (;;) WAIT(fire_due_timers(), sem_wait(&kept.changed), 0);
  return unused;
}

static void forget_parents_timers(void) { explicit_bzero(&kept, sizeof kept); }

// Under the lock, so that the thread begins with every signal blocked.
static struct Timer* find_or_add(struct Name name) {
  if (!kept.has_thread) {
    kept.has_thread = true;
    pthread_t thread = 0;
    sem_init(&kept.changed, 0, 0);
    pthread_atfork(NULL, NULL, forget_parents_timers);
    if (pthread_create(&thread, NULL, keep_timers, NULL)) refuse("a timer, and can start no thread");
  }
  struct Timer* timer = find(name);
  if (!timer) timer = find((struct Name){.kind = kFree});
  if (!timer) refuse("over 256 timers");
  if (timer) timer->name = name;
  return timer;
}

// Either of the last two may be null. Gives false for a POSIX timer on a clock that is not virtual.
static bool exchange(struct Name name, bool absolute, const struct itimerspec* setting,
                     struct itimerspec* old) {
  const struct itimerspec wanted = setting ? *setting : (struct itimerspec){kAtOnce, kAtOnce};
  const bool arms = wanted.it_value.tv_sec || wanted.it_value.tv_nsec;
  const sigset_t before = lock();
  struct Timer* timer = arms && name.kind != kPosix ? find_or_add(name) : find(name);
  const int64_t now = LOAD(page()->now);
  if (old)
    *old = (struct itimerspec){span_of(timer ? timer->period : 0), span_of(timer ? timer->until - now : 0)};
  if (timer && setting) {
    const int64_t until =
        absolute ? when(clock_of(&wanted.it_value), &wanted.it_value) : after(&wanted.it_value);
    timer->until = arms ? until : 0;
    timer->period = after(&wanted.it_interval) - now;
    sem_post(&kept.changed);
  }
  unlock(before);
  return timer;
}

static void forget(struct Name name) {
  const sigset_t before = lock();
  struct Timer* timer = find(name);
  if (timer) *timer = (struct Timer){.until = 0};
  unlock(before);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved.

// ---- The alarm ----

static int exchange_alarm(const struct itimerval* setting, struct itimerval* old) {
  struct itimerspec wanted;
  struct itimerspec had;
  if (setting) {
    TIMEVAL_TO_TIMESPEC(&setting->it_value, &wanted.it_value);
    TIMEVAL_TO_TIMESPEC(&setting->it_interval, &wanted.it_interval);
  }
  exchange((struct Name){.kind = kAlarm}, false, setting ? &wanted : NULL, &had);
  if (!old) return 0;
  TIMESPEC_TO_TIMEVAL(&old->it_value, &had.it_value);
  TIMESPEC_TO_TIMEVAL(&old->it_interval, &had.it_interval);
  return 0;
}

int setitimer(__itimer_which_t which, const struct itimerval* setting, struct itimerval* old) {
  return page() && which == ITIMER_REAL ? exchange_alarm(setting, old) : REAL(setitimer)(which, setting, old);
}

int getitimer(__itimer_which_t which, struct itimerval* setting) {
  return page() && which == ITIMER_REAL ? exchange_alarm(NULL, setting) : REAL(getitimer)(which, setting);
}

unsigned alarm(unsigned seconds) {
  struct itimerval old;
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {seconds, 0}}, &old);
  return (unsigned)old.it_value.tv_sec + (old.it_value.tv_usec > 0);
}

useconds_t ualarm(useconds_t micros, useconds_t period) {
  struct itimerval old;
  setitimer(ITIMER_REAL, &(struct itimerval){{0, period}, {0, micros}}, &old);
  return (useconds_t)(old.it_value.tv_sec * 1000000 + old.it_value.tv_usec);
}

// ---- POSIX timers ----

int timer_create(clockid_t clock, struct sigevent* event, timer_t* id) {
  const int failed = NEWEST(timer_create)(clock, event, id);
  if (failed || !is_virtual(clock)) return failed;
  const sigset_t before = lock();
  find_or_add((struct Name){kPosix, *id, 0});
  unlock(before);
  return 0;
}

int timer_settime(timer_t id, int flags, const struct itimerspec* setting, struct itimerspec* old) {
  if (page() && exchange((struct Name){kPosix, id, 0}, flags & TIMER_ABSTIME, setting, old)) return 0;
  return NEWEST(timer_settime)(id, flags, setting, old);
}

int timer_gettime(timer_t id, struct itimerspec* setting) {
  if (page() && exchange((struct Name){kPosix, id, 0}, false, NULL, setting)) return 0;
  return NEWEST(timer_gettime)(id, setting);
}

int timer_delete(timer_t id) {
  forget((struct Name){kPosix, id, 0});
  return NEWEST(timer_delete)(id);
}

// ---- Timer files ----

int timerfd_create(clockid_t clock, int flags) {
  const int file = REAL(timerfd_create)(clock, flags);
  forget((struct Name){kFile, NULL, file});
  return file;
}

// The kernel's own is disarmed, which also drops the ticks that were not read.
int timerfd_settime(int file, int flags, const struct itimerspec* setting, struct itimerspec* old) {
  if (!page()) return REAL(timerfd_settime)(file, flags, setting, old);
  if (REAL(timerfd_settime)(file, 0, &(struct itimerspec){kAtOnce, kAtOnce}, NULL)) return -1;
  exchange((struct Name){kFile, NULL, file}, flags & TFD_TIMER_ABSTIME, setting, old);
  return 0;
}

int timerfd_gettime(int file, struct itimerspec* setting) {
  const int failed = REAL(timerfd_gettime)(file, setting);
  if (!failed && page()) exchange((struct Name){kFile, NULL, file}, false, NULL, setting);
  return failed;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
