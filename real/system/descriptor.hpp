// An owned file descriptor, and the few socket calls that real replay needs. None raises SIGPIPE, and no
// descriptor is inherited by a server.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "model/support/time.hpp"

namespace locklab::real {

class Descriptor {
 public:
  Descriptor() = default;
  // Takes what a system call returned; see checked().
  Descriptor(int result, std::string_view action);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  // A short name for the file, which other processes can open too.
  [[nodiscard]] std::string path() const;

 private:
  int number_ = -1;
};

// Gives `result`, or throws the InputError "cannot ACTION: CAUSE" if it is negative.
int checked(int result, std::string_view action);

// Two Unix sockets of that type, each connected to the other.
std::pair<Descriptor, Descriptor> socket_pair(int type);

// A stream socket on which no call blocks for longer than `timeout`.
Descriptor socket_with_timeout(int family, Millis timeout);

// A connection to a Unix socket, with a time-out, or none if nobody listens there.
std::optional<Descriptor> connect_to(const std::string& path, Millis timeout);

// With many jobs or clients, the sockets pass the usual limit of 1,024.
void allow_many_descriptors();

bool readable(const Descriptor& source, Millis within);

// False if the peer is gone or does not read.
bool send_all(const Descriptor& socket, std::string_view bytes);

// What has arrived, waiting for it if need be. It is empty if the peer is gone.
std::string receive_some(const Descriptor& socket);

}  // namespace locklab::real
