#include "real/system/port.hpp"

#include <netinet/in.h>

namespace locklab::real {

ReservedPort::ReservedPort() : socket_(patient_socket(AF_INET, Millis{1'000})) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  const int yes = 1;
  checked(bind(socket_.number(), reinterpret_cast<const sockaddr*>(&address), size),
          "reserve a port on 127.0.0.1");
  checked(setsockopt(socket_.number(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes), "reserve a port");
  checked(getsockname(socket_.number(), reinterpret_cast<sockaddr*>(&address), &size), "reserve a port");
  number_ = ntohs(address.sin_port);
}

std::optional<Descriptor> ReservedPort::connect() const {
  Descriptor caller = patient_socket(AF_INET, Millis{1'000});
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(number_), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (::connect(caller.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return std::nullopt;
  return caller;
}

}  // namespace locklab::real
