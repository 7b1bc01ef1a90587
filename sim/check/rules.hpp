// The rules of the world as they apply to a StateVector. Each job is recalled from the memo, or else run in a
// LocalWorld and remembered. Each thread of a search has its own, and all share the memo.
#pragma once

#include "sim/check/merged_step.hpp"

namespace locklab::checking {

// An open choice. Its moments are in the terms of the run that listed it.
struct Offer {
  Option option;
  bool can_wait = false;
  StepMemo::Root with_reply = 0;
  StepMemo::Root without_reply = 0;
};

struct OpenChoice {
  const Offer* offer = nullptr;
  Moment earliest;  // if the offer has one
  Moment latest;    // likewise

  [[nodiscard]] const Option& option() const { return offer->option; }
};

struct Taken : StepEffects {
  bool served = false;       // the test of liveness is over, or need not go on
  bool may_loop = false;     // it can be part of a loop that keeps somebody waiting
  bool waits = false;        // see World::keeps_waiting
  bool may_commute = false;  // with the steps of other clients, if no server is entangled
  Changes changes;
  std::span<const Step> steps;
};

class MemoizedRules {
 public:
  MemoizedRules(ModelContext& context, const Reductions& reductions, StateVector& state, OpenTimeline& time,
                ShapeCache& shapes, SharedMemo& shared);

  // Makes the state that of the world once setup() has run.
  void set_up();

  // In the order of World::enabled. It gives the property that is violated if none of them has to be taken.
  // What earlier calls gave is then no longer valid.
  std::optional<Property> list(std::vector<OpenChoice>& open);

  // Changes the state, unless the step is mistaken or hides runs.
  const Taken& take(const Offer& offer, bool deliver_reply);
  // Likewise, once the client has just moved. It gives null if that has not left it sending an idle call.
  const Taken* take_idle_call(ClientId client);
  [[nodiscard]] bool has_leaked_symbols() const { return local_.has_leaked(); }
  // Of the last of these.
  [[nodiscard]] Moment actual(Moment moment) const { return memo_.actual(moment); }
  [[nodiscard]] std::size_t depth_before_reply() const { return memo_.depth_at_look_ahead(); }
  // Clears the keys that are now known to have expired, on the servers that the step did not look at.
  void drop_expired_keys();
  // In a view: clears the nodes whose tokens no other kind of part has.
  void leave_keys_to_outsiders();

 private:
  struct Listed {
    std::span<const Offer> offers;
    std::size_t first_fault = 0;
    std::optional<Property> at_stake;
  };

  std::uint64_t& idle_bits(Part part);
  World& begin_run();
  const Listed& list_part(Part part, std::vector<OpenChoice>& open);
  const Listed* run_listing(Part part);
  Offer offer_of(const Option& option, const World& world);
  const Taken* run_step(const Offer& offer, bool deliver_reply);
  const Taken* run_idle_call(ClientId client);
  const Taken* run_tidying(Part part);
  const Taken* run_leaving(Part node);
  void canonicalize(World& world, Timeline& time, PartSet parts) const;
  const Taken* learn_step(const MergedStep& merged, Taken taken);
  template <class Outcome>
  const Outcome* learn(const Outcome& outcome, std::size_t more_bytes);
  // Applies what is known of the job, or else what run() gives.
  const Taken& recall_or(StepMemo::Root root, const auto& run);

  ModelContext& context_;
  const Reductions& reductions_;
  StateVector& state_;
  OpenTimeline& time_;
  ShapeCache& shapes_;
  SharedMemo& shared_;
  SharedMemo::Memory& memory_;
  StepMemo memo_;
  LocalWorld local_;
  std::vector<Part> servers_;
  std::vector<ClientId> clients_;

  // By a shape's number. A head has a bit of its own, while they last, and a server the bits of the heads
  // under which it offers nothing.
  std::vector<std::uint64_t> idle_bits_;
  std::uint64_t next_head_bit_ = 1;

  PartSet read_by_step_ = 0;
  std::vector<OpenChoice> faults_;
};

}  // namespace locklab::checking
