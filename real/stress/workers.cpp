#include "real/stress/workers.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "model/support/error.hpp"
#include "real/stress/client.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kWorkerDied{
    "client process {0} died, though no fault struck it: see whether the machine is short of memory",
    "客户端进程 {0} 在没有故障的情况下退出了：请检查机器是否内存不足"};

}  // namespace locklab::err

namespace locklab::real::stress {

Workers::Workers(const Design& design, const Scenario& scenario, Millis retry)
    : members_(scenario.clients + 1) {
  const pid_t parent = getpid();
  Descriptor to_sale;
  std::tie(inbox_, to_sale) = message_sockets();
  for (int client = 0; Member & member : members_) {
    Descriptor from_sale;
    std::tie(member.socket, from_sale) = message_sockets();
    member.process = checked(fork(), "start a client process");
    if (member.process == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (getppid() != parent) _exit(1);
      serve_requests(design, scenario, retry, {client, from_sale, to_sale});
    }
    ++client;
  }
}

void Workers::send(int client, Message message) {
  Member& member = members_[client];
  if (member.process == 0) return;
  member.outbox.push_back(std::move(message));
  member.flush();
}

void Workers::send_to_all(const Message& message) {
  for (int client = 0; client < std::ssize(members_); ++client) send(client, message);
}

void Workers::await(Millis limit) {
  std::vector<pollfd> sockets;
  sockets.reserve(members_.size() + 1);
  for (const Member& member : members_)
    sockets.push_back({member.socket.number(), static_cast<short>(member.outbox.empty() ? 0 : POLLOUT), 0});
  sockets.push_back({inbox_.number(), POLLIN, 0});
  if (poll(sockets.data(), sockets.size(), static_cast<int>(limit.count())) <= 0) return;
  for (std::size_t client = 0; client < members_.size(); ++client) {
    if ((sockets[client].revents & POLLHUP) != 0) {
      throw InputError(err::kWorkerDied(members_[client].process));
    }
    members_[client].flush();
  }
}

std::optional<Message> Workers::receive() {
  std::optional<Message> message = receive_message(inbox_);
  while (message && members_[message->head.client].process == 0) message = receive_message(inbox_);
  return message;
}

void Workers::stop(int client) const { members_[client].signal(SIGSTOP); }

void Workers::resume(int client) const { members_[client].signal(SIGCONT); }

void Workers::Member::flush() {
  while (!outbox.empty() && send_message(socket, outbox.front(), false)) outbox.pop_front();
}

void Workers::Member::signal(int number) const {
  if (process > 0) ::kill(process, number);
}

void Workers::Member::end() {
  if (process == 0) return;
  signal(SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(process, nullptr, 0));
  process = 0;
  socket = Descriptor();
  outbox.clear();
}

}  // namespace locklab::real::stress
