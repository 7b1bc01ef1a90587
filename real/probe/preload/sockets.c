// A socket's own time-out, which thread sends on it, and what the program has asked of the world outside.
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

#include "runtime.h"

// Zero unless it is an address of the Internet's. Both versions have the port in one place.
static uint16_t port_in(const struct sockaddr* address) {
  const bool has_port = address->sa_family == AF_INET || address->sa_family == AF_INET6;
  return has_port ? ntohs(((const struct sockaddr_in*)address)->sin_port) : 0;
}

static uint16_t own_port_of(int socket) {
  struct sockaddr_storage address = {0};
  socklen_t size = sizeof address;
  return getsockname(socket, (struct sockaddr*)&address, &size) ? 0 : port_in((struct sockaddr*)&address);
}

// ---- Outside ----

static struct LocklabOutside* outside_with(uint64_t inode) {
  struct LocklabOutside* all = page()->outside;
  for (struct LocklabOutside* it = all; it < all + LOCKLAB_MOST_OUTSIDE && LOAD(it->process); ++it) {
    if (it->inode == inode) return it;
  }
  return NULL;
}

static struct LocklabOutside* outside_of(int file) {
  struct stat status;
  if (!page() || !LOAD(page()->outside->process) || fstat(file, &status)) return NULL;
  return S_ISSOCK(status.st_mode) ? outside_with(status.st_ino) : NULL;
}

// A place is free again once its file's number is used anew, or its process has ended.
static struct LocklabOutside* add_outside(int socket) {
  struct stat status;
  if (fstat(socket, &status)) return NULL;
  const int32_t self = getpid();
  struct LocklabOutside* all = page()->outside;
  for (struct LocklabOutside* it = all; it < all + LOCKLAB_MOST_OUTSIDE; ++it) {
    const int32_t owner = LOAD(it->process);
    const bool is_free = owner == self ? it->file == socket : !owner || kill(owner, 0);
    if (!is_free || !__sync_bool_compare_and_swap(&it->process, owner, self)) continue;
    *it = (struct LocklabOutside){.inode = status.st_ino, .process = self, .file = socket};
    return it;
  }
  refuse("over 256 other connections");
  return NULL;
}

void note_sending(int file, const struct stat* status) {
  if (!S_ISSOCK(status->st_mode)) return;
  STORE(page()->senders[own_port_of(file)], gettid());
  struct LocklabOutside* outside = outside_with(status->st_ino);
  if (!outside) return;
  outside->connecting = 0;
  STORE(outside->asked, 1);
}

static void will_send(int socket) {
  struct stat status;
  if (page() && !fstat(socket, &status)) note_sending(socket, &status);
}

static ssize_t received(int file, ssize_t size) {
  struct LocklabOutside* outside = size < 0 ? NULL : outside_of(file);
  if (!outside) return size;
  outside->connecting = outside->asked = 0;
  ADD(page()->heard, 1);
  return size;
}

// ---- Time-outs ----

static bool sets_timeouts;

// False, with errno set, if the socket's own time-out comes before anything to read.
static bool await_bytes(int socket, int flags) {
  struct timeval span = {0, 0};
  socklen_t size = sizeof span;
  if (!sets_timeouts || (flags & MSG_DONTWAIT)) return true;
  REAL(getsockopt)(socket, SOL_SOCKET, SO_RCVTIMEO, &span, &size);
  if (!timerisset(&span) || (fcntl(socket, F_GETFL) & O_NONBLOCK)) return true;
  const int ready = ppoll(&(struct pollfd){socket, POLLIN, 0}, 1,
                          &(struct timespec){span.tv_sec, span.tv_usec * 1000}, NULL);
  if (ready == 0) errno = EAGAIN;
  return ready > 0;
}

#define RECEIVE(file, flags, call) (await_bytes(file, flags) ? received(file, call) : -1)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved.

int setsockopt(int socket, int level, int option, const void* value, socklen_t size) {
  if (level == SOL_SOCKET && option == SO_RCVTIMEO) sets_timeouts = true;
  return REAL(setsockopt)(socket, level, option, value, size);
}

ssize_t read(int file, void* bytes, size_t size) { return RECEIVE(file, 0, REAL(read)(file, bytes, size)); }

ssize_t __read_chk(int file, void* bytes, size_t size, size_t room) {
  return read(file, bytes, size < room ? size : room);
}

ssize_t readv(int file, const struct iovec* parts, int count) {
  return RECEIVE(file, 0, REAL(readv)(file, parts, count));
}

ssize_t recvfrom(int socket, void* bytes, size_t size, int flags, __SOCKADDR_ARG from, socklen_t* length) {
  return RECEIVE(socket, flags, REAL(recvfrom)(socket, bytes, size, flags, from, length));
}

ssize_t recv(int socket, void* bytes, size_t size, int flags) {
  return RECEIVE(socket, flags, REAL(recv)(socket, bytes, size, flags));
}

ssize_t __recv_chk(int socket, void* bytes, size_t size, size_t room, int flags) {
  return recv(socket, bytes, size < room ? size : room, flags);
}

ssize_t recvmsg(int socket, struct msghdr* message, int flags) {
  return RECEIVE(socket, flags, REAL(recvmsg)(socket, message, flags));
}

int recvmmsg(int socket, struct mmsghdr* messages, unsigned count, int flags, struct timespec* span) {
  if (span) refuse("recvmmsg with a time limit");
  return (int)RECEIVE(socket, flags, REAL(recvmmsg)(socket, messages, count, flags, span));
}

int accept4(int socket, __SOCKADDR_ARG from, socklen_t* length, int flags) {
  return await_bytes(socket, 0) ? REAL(accept4)(socket, from, length, flags) : -1;
}

int accept(int socket, __SOCKADDR_ARG from, socklen_t* length) { return accept4(socket, from, length, 0); }

ssize_t send(int socket, const void* bytes, size_t size, int flags) {
  will_send(socket);
  return REAL(send)(socket, bytes, size, flags);
}

ssize_t sendto(int socket, const void* bytes, size_t size, int flags, __CONST_SOCKADDR_ARG to,
               socklen_t length) {
  will_send(socket);
  return REAL(sendto)(socket, bytes, size, flags, to, length);
}

ssize_t sendmsg(int socket, const struct msghdr* message, int flags) {
  will_send(socket);
  return REAL(sendmsg)(socket, message, flags);
}

int listen(int socket, int backlog) {
  const int failed = REAL(listen)(socket, backlog);
  const uint16_t port = failed || !page() ? 0 : own_port_of(socket);
  if (port) page()->is_own_port[port] = 1;
  return failed;
}

int connect(int socket, __CONST_SOCKADDR_ARG to, socklen_t length) {
  int type = 0;
  socklen_t size = sizeof type;
  REAL(getsockopt)(socket, SOL_SOCKET, SO_TYPE, &type, &size);
  const bool leads_out = page() && type == SOCK_STREAM && !page()->is_own_port[port_in(to.__sockaddr__)];
  struct LocklabOutside* outside = leads_out ? add_outside(socket) : NULL;
  const int failed = REAL(connect)(socket, to, length);
  if (!outside) return failed;
  outside->connecting = failed && errno == EINPROGRESS;
  ADD(page()->heard, 1);
  return failed;
}

// By this an event loop learns how its connect() has ended.
int getsockopt(int socket, int level, int option, void* value, socklen_t* size) {
  if (level == SOL_SOCKET && option == SO_ERROR) {
    const struct LocklabOutside* outside = outside_of(socket);
    if (outside && outside->connecting) received(socket, 0);
  }
  return REAL(getsockopt)(socket, level, option, value, size);
}

int getaddrinfo(const char* host, const char* service, const struct addrinfo* hints,
                struct addrinfo** found) {
  if (page()) ADD(page()->busy, 1);
  const int error = REAL(getaddrinfo)(host, service, hints, found);
  if (page()) ADD(page()->busy, -1);
  return error;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
