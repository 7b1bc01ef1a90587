// What a driver may know of one client. It lasts until its world changes.
#pragma once
#include <span>

#include "model/properties/double_hold.hpp"
#include "model/world/process.hpp"

namespace locklab {

class ClientView {
 public:
  ClientView(ClientId id, const Process& process, const DoubleHold& inside)
      : id_(id), process_(process), inside_(inside) {}

  [[nodiscard]] bool is_running() const { return process_.running(); }
  [[nodiscard]] bool has_finished() const { return process_.finished(); }
  [[nodiscard]] bool is_paused() const { return process_.paused; }
  [[nodiscard]] bool is_cut_off() const { return process_.cut_off != 0; }
  [[nodiscard]] bool reaches(NodeId server) const { return process_.reaches(server); }
  [[nodiscard]] std::span<const Hold> holds() const { return inside_.holds_of(id_); }
  [[nodiscard]] const ProgramState& program() const { return process_.program; }
  // Nothing but its name tells it from the other.
  [[nodiscard]] bool is_twin_of(const ClientView& other) const {
    return process_ == other.process_ && holds().empty() && other.holds().empty();
  }

  // A process that has exited has none.
  [[nodiscard]] std::size_t slots() const { return process_.threads.size(); }
  // Wait::nothing past the last slot.
  [[nodiscard]] Wait wait_of(std::size_t slot) const {
    return slot < slots() ? process_.threads[slot].wait : Wait::nothing;
  }
  [[nodiscard]] bool is_calling(std::size_t slot) const { return process_.threads[slot].calling(); }
  [[nodiscard]] NodeId server_of(std::size_t slot) const { return process_.threads[slot].server; }
  [[nodiscard]] const Reply& reply_of(std::size_t slot) const { return process_.threads[slot].reply; }
  [[nodiscard]] bool has_requests_left(std::size_t slot) const {
    return process_.threads[slot].rounds_left > 0;
  }

  // Whether test(slot) is true of any.
  [[nodiscard]] bool any_slot(const auto& test) const {
    for (std::size_t slot = 0; slot < slots(); ++slot) {
      if (test(slot)) return true;
    }
    return false;
  }

 private:
  ClientId id_;
  const Process& process_;
  const DoubleHold& inside_;
};

}  // namespace locklab
