// One end of a relayed connection, and the port at which a client opens them. Reading never waits.
#pragma once
#include <vector>

#include "real/probe/resp.hpp"
#include "real/system/descriptor.hpp"

namespace locklab::probe {

class Wire {
 public:
  Wire() = default;
  explicit Wire(real::Descriptor socket) : socket_(std::move(socket)) {}

  // Adds the frames that have arrived, and gives whether anything did. It closes when its peer has.
  bool read(std::optional<Frame> (*take)(std::string_view&), std::vector<Frame>& frames);
  void send(std::string_view bytes) const;
  void close() { *this = {}; }

  [[nodiscard]] std::uint16_t peer_port() const;
  [[nodiscard]] bool is_open() const { return socket_.number() >= 0; }
  [[nodiscard]] bool is_inside_frame() const { return !unread_.empty(); }
  [[nodiscard]] const real::Descriptor& socket() const { return socket_; }

 private:
  real::Descriptor socket_;
  std::string unread_;
};

class Listener {
 public:
  Listener();

  [[nodiscard]] std::uint16_t port() const;
  [[nodiscard]] const real::Descriptor& socket() const { return socket_; }
  std::optional<Wire> accept() const;

 private:
  real::Descriptor socket_;
};

}  // namespace locklab::probe
