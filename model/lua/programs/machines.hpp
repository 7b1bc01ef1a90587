// A few Lua states, each of which can be brought to any point of any process's history by running it again.
#pragma once
#include <deque>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "model/lua/vm.hpp"
#include "model/support/bytes.hpp"

namespace locklab {

// The last step of a history. A process that has not started has none.
struct History {
  const History* before = nullptr;
  int slot = 0;
  Reply input;
  std::vector<std::int64_t> answers;
};

class Machines {
 public:
  // Runs mostly go on from where a process stands, so each client should have a machine. A search goes on
  // from each point many times and in any order, so it has one machine, and snapshots of its latest points.
  enum class Use : std::uint8_t { runs, search };

  Machines(const CompiledDesign& design, const Scenario& scenario, Use use = Use::runs)
      : design_(design), scenario_(scenario), use_(use) {}

  // Takes `step`. Questions past its answers go to `more`, and their answers are added to it. The Vm that
  // is given stays as the step left it until the next call.
  using More = std::function<std::int64_t(const Question&)>;
  Vm& run(History& step, const More& more, std::vector<Action>& actions);

  // Says that the last step is kept at this address, so that its machine can go on from there.
  void keep(const History& step);
  void forget();

  [[nodiscard]] const CompiledDesign& design() const { return design_; }

  // Marks, by address, the design's instructions that have run here.
  void add_ran(std::vector<bool>& ran) const;

 private:
  struct Machine {
    std::unique_ptr<Vm> vm;
    const History* at = nullptr;  // null: it must be reset
    std::uint64_t last_use = 0;
  };

  Machine& spare_machine();
  void take_snapshot(const History& at);

  const CompiledDesign& design_;
  Scenario scenario_;
  Use use_;
  std::unordered_map<const History*, Arena::Snapshot> snapshots_;
  std::deque<const History*> snapshot_order_;  // the oldest first
  std::size_t snapshot_bytes_ = 0;
  std::vector<Machine> machines_;
  Machine* last_ = nullptr;
  std::uint64_t uses_ = 0;
};

// Appends the reply to a key, passing each text through `put`.
template <class PutText>
void put_reply(std::string& key, const Reply& reply, const PutText& put) {
  put_number(key, (2 * static_cast<int>(reply.kind)) + (reply.bytes.empty() ? 0 : 1));
  put_number(key, reply.kind == Reply::Kind::array ? std::ssize(reply.items) : reply.number);
  if (!reply.bytes.empty()) put(key, reply.bytes);
  for (const Reply& item : reply.items) put_reply(key, item, put);
}

}  // namespace locklab
