// Waits with a time limit for files, signals and queues.
#include <aio.h>
#include <mqueue.h>
#include <netdb.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <sys/time.h>

#include "runtime.h"

static const sigset_t* without_wake(const sigset_t* set, sigset_t* copy) {
  if (!set) return NULL;
  *copy = *set;
  sigdelset(copy, LOCKLAB_WAKE_SIGNAL);
  return copy;
}

static const struct timespec* limit_of(int millis, struct timespec* span) {
  *span = span_of(millis);
  return millis < 0 ? NULL : span;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved.

// ---- Files. A call that blocks on one socket may watch a second file, by which it can be interrupted. ----

int ppoll(struct pollfd* files, nfds_t count, const struct timespec* span, const sigset_t* mask) {
  if (!page()) return REAL(ppoll)(files, count, span, mask);
  runs_event_loop = runs_event_loop || count > 2;
  sigset_t copy;
  return WAIT(after(span), REAL(ppoll)(files, count, NULL, without_wake(mask, &copy)),
              REAL(ppoll)(files, count, &kAtOnce, mask));
}

int poll(struct pollfd* files, nfds_t count, int millis) {
  struct timespec span;
  return ppoll(files, count, limit_of(millis, &span), NULL);
}

int __poll_chk(struct pollfd* files, nfds_t count, int millis, size_t room) {
  (void)room;
  return poll(files, count, millis);
}

int __ppoll_chk(struct pollfd* files, nfds_t count, const struct timespec* span, const sigset_t* mask,
                size_t room) {
  (void)room;
  return ppoll(files, count, span, mask);
}

int pselect(int count, fd_set* in, fd_set* out, fd_set* odd, const struct timespec* span,
            const sigset_t* mask) {
  if (!page()) return REAL(pselect)(count, in, out, odd, span, mask);
  int watched = 0;
  for (int file = 0; in && file < count && file < FD_SETSIZE; ++file) watched += FD_ISSET(file, in);
  runs_event_loop = runs_event_loop || watched > 1;
  sigset_t copy;
  return WAIT(after(span), REAL(pselect)(count, in, out, odd, NULL, without_wake(mask, &copy)),
              REAL(pselect)(count, in, out, odd, &kAtOnce, mask));
}

int select(int count, fd_set* in, fd_set* out, fd_set* odd, struct timeval* limit) {
  if (!page()) return REAL(select)(count, in, out, odd, limit);
  if (!limit) return pselect(count, in, out, odd, NULL, NULL);
  const struct timespec span = {limit->tv_sec, limit->tv_usec * 1000};
  const int64_t end = after(&span);
  const int ready = pselect(count, in, out, odd, &span, NULL);
  const struct timespec left = span_of(end - LOAD(page()->now));
  TIMESPEC_TO_TIMEVAL(limit, &left);
  return ready;
}

int epoll_pwait2(int set, struct epoll_event* events, int room, const struct timespec* span,
                 const sigset_t* mask) {
  if (!page()) return REAL(epoll_pwait2)(set, events, room, span, mask);
  runs_event_loop = true;
  sigset_t copy;
  return WAIT(after(span), REAL(epoll_pwait)(set, events, room, -1, without_wake(mask, &copy)),
              REAL(epoll_pwait)(set, events, room, 0, mask));
}

int epoll_pwait(int set, struct epoll_event* events, int room, int millis, const sigset_t* mask) {
  if (!page()) return REAL(epoll_pwait)(set, events, room, millis, mask);
  struct timespec span;
  return epoll_pwait2(set, events, room, limit_of(millis, &span), mask);
}

int epoll_wait(int set, struct epoll_event* events, int room, int millis) {
  return epoll_pwait(set, events, room, millis, NULL);
}

int aio_suspend(const struct aiocb* const* list, int count, const struct timespec* span) {
  if (!page()) return REAL(aio_suspend)(list, count, span);
  return WAIT(after(span), REAL(aio_suspend)(list, count, NULL), REAL(aio_suspend)(list, count, &kAtOnce));
}

// ---- Signals and queues ----

int sigtimedwait(const sigset_t* set, siginfo_t* info, const struct timespec* span) {
  if (!page()) return REAL(sigtimedwait)(set, info, span);
  sigset_t copy;
  return WAIT(after(span), REAL(sigtimedwait)(without_wake(set, &copy), info, NULL),
              REAL(sigtimedwait)(set, info, &kAtOnce));
}

int semtimedop(int set, struct sembuf* steps, size_t count, const struct timespec* span) {
  if (!page()) return REAL(semtimedop)(set, steps, count, span);
  return WAIT(after(span), semop(set, steps, count), REAL(semtimedop)(set, steps, count, &kAtOnce));
}

ssize_t mq_timedreceive(mqd_t queue, char* bytes, size_t size, unsigned* rank, const struct timespec* end) {
  if (!page()) return REAL(mq_timedreceive)(queue, bytes, size, rank, end);
  return WAIT(when(CLOCK_REALTIME, end), mq_receive(queue, bytes, size, rank),
              REAL(mq_timedreceive)(queue, bytes, size, rank, &kAtOnce));
}

int mq_timedsend(mqd_t queue, const char* bytes, size_t size, unsigned rank, const struct timespec* end) {
  if (!page()) return REAL(mq_timedsend)(queue, bytes, size, rank, end);
  return WAIT(when(CLOCK_REALTIME, end), mq_send(queue, bytes, size, rank),
              REAL(mq_timedsend)(queue, bytes, size, rank, &kAtOnce));
}

// Its lookups wait in glibc's own threads, in real time.
int gai_suspend(const struct gaicb* const* list, int count, const struct timespec* span) {
  refuse("gai_suspend");
  return REAL(gai_suspend)(list, count, span);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
