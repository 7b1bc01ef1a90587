// Carries one TCP connection from a loopback port to another socket, and can hold its bytes back.
#pragma once
#include <cstdint>
#include <thread>

#include "real/system/descriptor.hpp"

namespace locklab::real {

class Relay {
 public:
  // Listens on a free port. `timeout` bounds every wait for the peer.
  Relay(Descriptor upstream, Millis timeout);
  ~Relay() { hold(); }
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;

  [[nodiscard]] std::uint16_t port() const;
  // Takes the one connection and lets bytes flow. False if none came.
  bool accept();

  // From its return no byte passes, in either direction, until release(). None is lost.
  void hold();
  void release();
  [[nodiscard]] bool held() const { return !carrier_.joinable(); }

 private:
  void carry() const;

  Descriptor upstream_;
  Descriptor listener_;  // stays open, so that a peer which reconnects cannot reach a stranger
  Descriptor downstream_;
  Descriptor stop_;
  std::thread carrier_;
};

}  // namespace locklab::real
