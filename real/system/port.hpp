// Ports of the loopback interface.
#pragma once
#include <cstdint>
#include <optional>

#include "real/system/descriptor.hpp"

namespace locklab::real {

// Listens on a free port of 127.0.0.1. Its connections have a time-out, and send each write at once.
Descriptor loopback_listener(Millis timeout, int backlog);
std::uint16_t port_of(const Descriptor& socket);

// Kept for a server which locklab is about to start. It is bound but does not listen, so the kernel hands it
// to nobody else, and the server can still take it.
class ReservedPort {
 public:
  ReservedPort();

  [[nodiscard]] std::uint16_t number() const { return number_; }
  // None until the server listens.
  [[nodiscard]] std::optional<Descriptor> connect() const;

 private:
  Descriptor socket_;
  std::uint16_t number_ = 0;
};

}  // namespace locklab::real
