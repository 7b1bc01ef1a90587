#include "sim/run/real_orders.hpp"

#include "model/support/error.hpp"
#include "sim/run/record.hpp"

namespace locklab {
namespace {

// Null unless the event is an answer that the real server gave in another order.
const Reply* reordered_at(const Trace& run, std::size_t event) {
  const auto found = run.compared.find(event);
  if (found == run.compared.end()) return nullptr;
  const auto& [modelled, real] = found->second;
  const auto* answered = std::get_if<event::Answered>(&run.events[event].what);
  const bool is_listing = answered != nullptr && answered->call.service == Service::zookeeper;
  return is_listing && modelled.items != real.items ? &real : nullptr;
}

// Gives the design the real orders, for as long as it does what it did.
class Reorderer final : public Observer {
 public:
  explicit Reorderer(const Trace& run) : run_(run) {}

  Reply answer(Instant /*at*/, const event::Answered& modelled) override {
    const Reply* real = parted_ ? nullptr : reordered_at(run_, alike_);
    return real != nullptr ? *real : modelled.reply;
  }
  void see(const Event& event) override {
    parted_ = parted_ || alike_ == run_.events.size() || !is_alike(event, run_.events[alike_]);
    if (!parted_) ++alike_;
  }

  [[nodiscard]] std::size_t alike() const { return alike_; }

 private:
  static bool is_alike(const Event& now, const Event& before) {
    if (now.what.index() != before.what.index()) return false;
    const auto* sent = std::get_if<event::Sent>(&now.what);
    return sent == nullptr || sent->call == std::get<event::Sent>(before.what).call;
  }

  const Trace& run_;
  std::size_t alike_ = 0;
  bool parted_ = false;
};

}  // namespace

std::optional<std::size_t> first_event_to_need_other_order(const Trace& run) {
  if (std::ranges::none_of(run.compared,
                           [&](const auto& it) { return reordered_at(run, it.first) != nullptr; }))
    return std::nullopt;
  const Opening opening = opening_of(run);
  ModelContext context(run.design, run.scenario, waits_of(opening));
  Reorderer reorderer(run);
  try {
    Run again(context, &reorderer, opening.setup);
    if (again.take_all(run.choices) && run.loop && again.world().awaited())
      again.loop_for_ever(run.choices.size() - run.loop->first_choice, run.loop->period);
  } catch (const DesignMistake&) {
    return std::min(reorderer.alike(), run.events.size() - 1);
  }
  return reorderer.alike() < run.events.size() ? std::optional(reorderer.alike()) : std::nullopt;
}

}  // namespace locklab
