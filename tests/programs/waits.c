// Holds a lock while it waits 40 s in the way that its argument names, and fails unless its clock then shows
// that. With no argument it lists the ways.
#define _GNU_SOURCE
#include <aio.h>
#include <fcntl.h>
#include <hiredis/hiredis.h>
#include <linux/futex.h>
#include <mqueue.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/sem.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/uio.h>
#include <threads.h>
#include <unistd.h>

enum { kSeconds = 40, kMillis = 1000 * kSeconds };
static const struct timespec kSpan = {kSeconds, 0};

static struct timespec end;  // by the wall clock
static struct timespec steady_end;
static char byte;
static struct iovec part = {&byte, 1};
static struct epoll_event event;
static sigset_t user_signal;
static uint32_t word;

// Another thread has these for ever.
static pthread_mutex_t taken = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t written = PTHREAD_RWLOCK_INITIALIZER;
static mtx_t taken_in_c11;
static pthread_t taker;
static sem_t nothing;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;

static void* take_all(void* unused) {
  pthread_mutex_lock(&taken);
  pthread_rwlock_wrlock(&written);
  mtx_lock(&taken_in_c11);
  sem_post(&nothing);
  for (;;) pause();
  return unused;
}

static pthread_mutex_t* own_mutex(void) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  return &mutex;
}

static int with_time_out(int socket) {
  setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){kSeconds, 0}, sizeof(struct timeval));
  return socket;
}

static int silent_socket(void) {
  int ends[2];
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  return with_time_out(ends[0]);
}

static int lonely_listener(void) {
  const int listener = socket(AF_UNIX, SOCK_STREAM, 0);
  if (bind(listener, &(struct sockaddr){AF_UNIX, {0}}, sizeof(sa_family_t)) || listen(listener, 1)) abort();
  return with_time_out(listener);
}

static mqd_t queue_of_one(void) {
  char name[32];
  snprintf(name, sizeof name, "/waits-%d", getpid());
  const mqd_t queue =
      mq_open(name, O_RDWR | O_CREAT, 0600, &(struct mq_attr){.mq_maxmsg = 1, .mq_msgsize = 1});
  mq_unlink(name);
  return queue;
}

static void on_signal(int signal) { (void)signal; }

static void wait_in_c11(void) {
  cnd_t condition;
  mtx_t mutex;
  cnd_init(&condition);
  mtx_init(&mutex, mtx_plain);
  mtx_lock(&mutex);
  if (cnd_timedwait(&condition, &mutex, &end) != thrd_timedout) abort();
}

static void wait_for_room(void) {
  const mqd_t queue = queue_of_one();
  mq_send(queue, &byte, 1, 0);
  mq_timedsend(queue, &byte, 1, 0, &end);
}

static void wait_for_semaphore(void) {
  const int set = semget(IPC_PRIVATE, 1, 0600);
  semtimedop(set, &(struct sembuf){0, -1, 0}, 1, &kSpan);
  semctl(set, 0, IPC_RMID);
}

static void wait_for_read(void) {
  int ends[2];
  if (pipe(ends)) abort();
  static struct aiocb request = {.aio_buf = &byte, .aio_nbytes = 1};
  request.aio_fildes = ends[0];
  aio_read(&request);
  aio_suspend(&(const struct aiocb*){&request}, 1, &kSpan);
}

static void wait_for_alarm(void) {
  alarm(1);
  if (alarm(kSeconds) != 1) abort();
  pause();
}

static void wait_for_ticks(void) {
  ualarm(500000, 500000);
  for (int tick = 0; tick < 2 * kSeconds; ++tick) pause();
  ualarm(0, 0);
}

static void wait_for_interval_timer(void) {
  struct itimerval left;
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {kSeconds, 0}}, NULL);
  sleep(1);
  getitimer(ITIMER_REAL, &left);
  if (left.it_value.tv_sec != kSeconds - 1 || sleep(3 * kSeconds) != 2 * kSeconds + 1) abort();
}

static void post(union sigval unused) {
  (void)unused;
  sem_post(&nothing);
}

static void wait_for_timer(struct sigevent* how) {
  timer_t timer = 0;
  timer_create(CLOCK_REALTIME, how, &timer);
  timer_settime(timer, TIMER_ABSTIME, &(struct itimerspec){.it_value = end}, NULL);
  sem_wait(&nothing);
}

static void wait_for_timer_file(void) {
  const int file = timerfd_create(CLOCK_MONOTONIC, 0);
  timerfd_settime(file, 0, &(struct itimerspec){{kSeconds / 2, 0}, {kSeconds / 2, 0}}, NULL);
  uint64_t ticks = 0;
  for (int turn = 0; turn < 2; ++turn) {
    if (read(file, &ticks, sizeof ticks) < 0) abort();
  }
}

#define WAY(label, call)  \
  if (!name) puts(label); \
  if (name && !strcmp(name, label)) (void)!(long)(call)
#define STEPS(label, call) WAY(label, (call, 0))

// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is a table.
static void wait_by(const char* name) {
  WAY("sleep", sleep(kSeconds));
  WAY("usleep", usleep(1000 * kMillis));
  WAY("nanosleep", nanosleep(&kSpan, NULL));
  WAY("clock_nanosleep", clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &steady_end, NULL));
  WAY("thrd_sleep", thrd_sleep(&kSpan, NULL));
  WAY("poll", poll(NULL, 0, kMillis));
  WAY("ppoll", ppoll(NULL, 0, &kSpan, NULL));
  WAY("select", select(0, NULL, NULL, NULL, &(struct timeval){kSeconds, 0}));
  WAY("pselect", pselect(0, NULL, NULL, NULL, &kSpan, NULL));
  WAY("epoll_wait", epoll_wait(epoll_create1(0), &event, 1, kMillis));
  WAY("epoll_pwait", epoll_pwait(epoll_create1(0), &event, 1, kMillis, &user_signal));
  WAY("epoll_pwait2", epoll_pwait2(epoll_create1(0), &event, 1, &kSpan, NULL));
  WAY("read", read(silent_socket(), &byte, 1));
  WAY("readv", readv(silent_socket(), &part, 1));
  WAY("recv", recv(silent_socket(), &byte, 1, 0));
  WAY("recvfrom", recvfrom(silent_socket(), &byte, 1, 0, NULL, NULL));
  WAY("recvmsg", recvmsg(silent_socket(), &(struct msghdr){.msg_iov = &part, .msg_iovlen = 1}, 0));
  WAY("accept", accept(lonely_listener(), NULL, NULL));
  WAY("sigtimedwait", sigtimedwait(&user_signal, NULL, &kSpan));
  WAY("mq_timedreceive", mq_timedreceive(queue_of_one(), &byte, 1, NULL, &end));
  STEPS("mq_timedsend", wait_for_room());
  STEPS("semtimedop", wait_for_semaphore());
  STEPS("aio_suspend", wait_for_read());
  WAY("pthread_cond_timedwait", pthread_cond_timedwait(&never, own_mutex(), &end));
  WAY("pthread_cond_clockwait", pthread_cond_clockwait(&never, own_mutex(), CLOCK_MONOTONIC, &steady_end));
  WAY("pthread_mutex_timedlock", pthread_mutex_timedlock(&taken, &end));
  WAY("pthread_mutex_clocklock", pthread_mutex_clocklock(&taken, CLOCK_MONOTONIC, &steady_end));
  WAY("pthread_rwlock_timedrdlock", pthread_rwlock_timedrdlock(&written, &end));
  WAY("pthread_rwlock_timedwrlock", pthread_rwlock_timedwrlock(&written, &end));
  WAY("pthread_rwlock_clockrdlock", pthread_rwlock_clockrdlock(&written, CLOCK_MONOTONIC, &steady_end));
  WAY("pthread_rwlock_clockwrlock", pthread_rwlock_clockwrlock(&written, CLOCK_MONOTONIC, &steady_end));
  WAY("pthread_timedjoin_np", pthread_timedjoin_np(taker, NULL, &end));
  WAY("pthread_clockjoin_np", pthread_clockjoin_np(taker, NULL, CLOCK_MONOTONIC, &steady_end));
  WAY("sem_timedwait", sem_timedwait(&nothing, &end));
  WAY("sem_clockwait", sem_clockwait(&nothing, CLOCK_MONOTONIC, &steady_end));
  WAY("mtx_timedlock", mtx_timedlock(&taken_in_c11, &end));
  STEPS("cnd_timedwait", wait_in_c11());
  WAY("FUTEX_WAIT", syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &kSpan));
  WAY("FUTEX_WAIT_BITSET",
      syscall(SYS_futex, &word, FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME, 0, &end, NULL, -1));
  WAY("SYS_nanosleep", syscall(SYS_nanosleep, &kSpan, NULL));
  STEPS("alarm", wait_for_alarm());
  STEPS("ualarm", wait_for_ticks());
  STEPS("setitimer", wait_for_interval_timer());
  STEPS("timer_settime", wait_for_timer(NULL));
  STEPS("SIGEV_THREAD",
        wait_for_timer(&(struct sigevent){.sigev_notify = SIGEV_THREAD, .sigev_notify_function = post}));
  STEPS("timerfd_settime", wait_for_timer_file());
  WAY("refused:gai_suspend", gai_suspend(&(const struct gaicb*){NULL}, 1, &kSpan));
  WAY("refused:recvmmsg",
      recvmmsg(silent_socket(), &(struct mmsghdr){.msg_len = 0}, 1, 0, &(struct timespec){1, 0}));
  WAY("refused:syscall()",
      syscall(SYS_setitimer, ITIMER_REAL, &(struct itimerval){.it_value = {kSeconds, 0}}, NULL));
}

int main(int count, char** words) {
  if (count < 2) {
    wait_by(NULL);
    return 0;
  }
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_signal}, NULL);
  sigaddset(&user_signal, SIGUSR1);
  sem_init(&nothing, 0, 0);
  mtx_init(&taken_in_c11, mtx_timed);
  pthread_create(&taker, NULL, take_all, NULL);
  sem_wait(&nothing);
  redisContext* server = redisConnect("127.0.0.1", atoi(strrchr(getenv("LOCKLAB_REDIS"), ':') + 1));
  redisCommand(server, "SET lock token PX 60000");
  puts("enter");
  clock_gettime(CLOCK_REALTIME, &end);
  clock_gettime(CLOCK_MONOTONIC, &steady_end);
  end.tv_sec += kSeconds;
  steady_end.tv_sec += kSeconds;
  wait_by(words[1]);
  puts("leave");
  redisCommand(server, "DEL lock");
  return time(NULL) != end.tv_sec;
}
