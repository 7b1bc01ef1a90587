// Lists the successors of a stored state. Each thread of a search has one.
#pragma once
#include <functional>
#include <optional>

#include "sim/check/projection.hpp"
#include "sim/check/rules.hpp"
#include "sim/check/sleep_set.hpp"

namespace locklab::checking {

struct Successor {
  StateBytes state;
  bool counts = false;  // a reader would count it: it has a command or a fault
  bool served = false;
  Properties violated;
  bool mistaken = false;    // the design's code failed
  bool deadlocked = false;  // nothing more happens, and somebody waits
  Guesses guesses;
  SleepSet sleep_set;
  std::uint32_t ordinal = 0;  // among the successors of its state
  std::string label;  // a packed EdgeLabel, if the step can be part of a loop that keeps somebody waiting

  [[nodiscard]] bool has_state() const { return !mistaken && !deadlocked; }

  // How it came about. All but the last are filled only on request.
  std::vector<Step> steps;
  Assumptions assumed;
  std::vector<StoredMoment> moments;  // in terms of the old zone
  std::vector<ClientId> order;        // the new clients, by their old names; empty without symmetry
};

// Each value of `only` below.
inline constexpr std::array<std::optional<Move>, 4> kWaysOn{std::nullopt, Move::take_turns, Move::newcomer,
                                                            Move::recovery};

class Expander {
 public:
  using Visit = std::function<void(const Successor&)>;

  Expander(const Design& design, const CompiledDesign& compiled, const Scenario& scenario,
           const Precision& precision, ProgramRegistry& registry, Shapes& shapes, SharedMemo& memo);

  // These throw Unrepresentable. With `only`, that test of liveness is begun; otherwise none is.
  void start(const Visit& visit);
  void expand(const StateBytes& state, std::optional<Move> only, const Visit& visit, SleepSet sleep_set = {});

  // It lasts until the next call of any of these.
  const StateVector& load(const StateBytes& state);
  World unpack(const StateBytes& state);

  void record_assumptions(bool on) { recording_ = on; }
  ModelContext& context() { return context_; }
  [[nodiscard]] bool has_leaked_symbols() const { return rules_.has_leaked_symbols(); }
  [[nodiscard]] const Precision& precision() const { return precision_; }
  MergedPrograms& programs() { return programs_; }
  [[nodiscard]] std::size_t bytes() const { return shapes_.bytes(); }

 private:
  void require_exact_counts() const;
  [[nodiscard]] bool is_redundant(const OpenChoice& open) const;
  void try_choice(const OpenChoice& open, const Visit& visit);
  void begin();
  const Taken* take(const OpenChoice& open, bool deliver_reply);
  void finish(const OpenChoice& open, const Taken& taken);
  void record(const Taken& taken);
  void take_idle_calls(const Choice& after);
  bool store();
  void label_edge(const OpenChoice& open, bool waits);

  const Precision precision_;
  MergedPrograms programs_;
  ModelContext context_;
  ShapeCache shapes_;
  StateVector state_;
  OpenTimeline time_;
  MemoizedRules rules_;
  Projection projection_;
  bool recording_ = false;

  // The state being expanded.

  std::span<const std::uint8_t> base_instants_;
  std::vector<OpenChoice> open_;
  bool base_entangled_ = false;

  Successor next_;
};

}  // namespace locklab::checking
