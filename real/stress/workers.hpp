// The client processes of a sale. The kernel kills them when locklab ends, however it ends.
//
// They are forked, so make them before any thread or server.
#pragma once
#include <sys/types.h>

#include <deque>
#include <vector>

#include "model/spec/design.hpp"
#include "real/stress/message.hpp"

namespace locklab::real::stress {

class Workers {
 public:
  // The scenario's clients, and after them one for setup().
  Workers(const Design& design, const Scenario& scenario, Millis retry);

  // It never waits, since the client may be stopped.
  void send(int client, Message message);
  void send_to_all(const Message& message);
  // Sends what had to wait, and waits so long for a message. Throws an InputError if a client has died by
  // itself.
  void await(Millis limit);
  // The messages that a client wrote before it was killed are dropped.
  std::optional<Message> receive();

  void stop(int client) const;
  void resume(int client) const;
  void kill(int client) { members_[client].end(); }

 private:
  struct Member {
    Member() = default;
    Member(const Member&) = delete;
    Member& operator=(const Member&) = delete;
    ~Member() { end(); }

    void flush();
    void signal(int number) const;
    void end();

    pid_t process = 0;
    Descriptor socket;
    std::deque<Message> outbox;
  };

  std::vector<Member> members_;
  Descriptor inbox_;
};

}  // namespace locklab::real::stress
