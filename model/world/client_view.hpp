// What a driver may know of one client. It lasts until its world changes.
#pragma once
#include <span>

#include "model/world/state.hpp"

namespace locklab {

class ClientView {
 public:
  ClientView(ClientId id, const State& state) : id_(id), process_(state.process(id)), state_(state) {}

  [[nodiscard]] bool is_running() const { return process_.running(); }
  [[nodiscard]] bool has_finished() const { return process_.finished(); }
  [[nodiscard]] bool is_paused() const { return process_.paused; }
  [[nodiscard]] bool is_cut_off() const { return process_.cut_off != 0; }
  [[nodiscard]] bool reaches(NodeId server) const { return process_.reaches(server); }
  [[nodiscard]] std::span<const Hold> holds() const { return state_.holds_of(id_); }
  [[nodiscard]] const ProgramState& program() const { return process_.program; }

  // A process that has exited has none.
  [[nodiscard]] std::size_t slots() const { return process_.threads.size(); }
  // Wait::nothing past the last slot.
  [[nodiscard]] Wait wait_of(std::size_t slot) const {
    return slot < slots() ? process_.threads[slot].wait : Wait::nothing;
  }
  [[nodiscard]] bool is_calling(std::size_t slot) const { return process_.threads[slot].calling(); }
  [[nodiscard]] NodeId server_of(std::size_t slot) const { return process_.threads[slot].server; }
  [[nodiscard]] Moment due_of(std::size_t slot) const { return process_.threads[slot].due; }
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
  const State& state_;
};

}  // namespace locklab
