// Lists the successors of a stored state. Each thread of a search has one.
#pragma once
#include <functional>
#include <optional>

#include "model/lua/programs/merged_programs.hpp"
#include "model/world/world.hpp"
#include "sim/check/check.hpp"
#include "sim/check/reductions.hpp"

namespace locklab::checking {

// How one pass of the search sees the world.
struct Precision {
  Reductions reductions;
  Millis horizon{};            // see Zone::elapse
  bool scripts = false;        // it matters which scripts a server has loaded
  bool waits = false;          // it matters what a connection has written
  bool oversleeps = true;      // see Approximation
  std::set<int> exact_sleeps;  // likewise
  bool subsumes = true;        // a zone may stand for those that it includes, also in a graph for liveness
};

struct StateBytes {
  std::string_view clients;
  std::string_view servers;
  std::string_view zone;
  bool operator==(const StateBytes&) const = default;
};

struct Successor {
  struct Step {
    Choice choice;
    Moment at;
    std::size_t draws_end = 0;  // in `assumed`
  };

  StateBytes state;
  std::vector<Step> steps;
  bool counts = false;  // a reader would count it: it has a command or a fault
  bool served = false;
  Properties violated;
  bool mistaken = false;    // the design's code failed
  bool deadlocked = false;  // nothing more happens, and somebody waits
  SleepSet sleep_set;
  std::uint32_t ordinal = 0;  // among the successors of its state
  std::string label;  // a packed EdgeLabel, if the step can be part of a loop that keeps somebody waiting

  [[nodiscard]] bool has_state() const { return !mistaken && !deadlocked; }

  // How it came about. `assumed` is filled only on request.
  Assumptions assumed;
  Packed packed;                // its moments are in terms of the old zone
  std::vector<ClientId> order;  // the new clients, by their old names; empty if unchanged
};

// Each value of `only` below.
inline constexpr std::array<std::optional<Move>, 4> kWaysOn{std::nullopt, Move::take_turns, Move::newcomer,
                                                            Move::recovery};

class Expander {
 public:
  using Visit = std::function<void(const Successor&)>;

  Expander(const Design& design, const CompiledDesign& compiled, const Scenario& scenario,
           const Precision& precision, ProgramRegistry& registry);

  // These throw Unrepresentable. With `only`, that test of liveness is begun; otherwise none is.
  void start(const Visit& visit);
  void expand(const StateBytes& state, std::optional<Move> only, const Visit& visit, SleepSet sleep_set = {});

  const World& load(const StateBytes& state);
  void record_assumptions(bool on) { recording_ = on; }
  [[nodiscard]] const ModelContext& context() const { return context_; }
  [[nodiscard]] const Precision& precision() const { return precision_; }
  MergedPrograms& programs() { return programs_; }

 private:
  [[nodiscard]] bool repeats_a_twin(const Choice& choice) const;
  [[nodiscard]] bool can_wait(const Choice& choice) const;
  void try_option(const Option& option, const Visit& visit);
  void begin();
  bool take(const Option& option, bool deliver_reply);
  void step(const Choice& choice);
  [[nodiscard]] bool is_alone(ThreadId thread) const;
  [[nodiscard]] bool may_be_disturbed(ClientId client) const;
  [[nodiscard]] bool may_lose_reply(ClientId id) const;
  [[nodiscard]] bool clock_was_safe_to_read(std::size_t times_before, bool ahead) const;
  void split_at_once(Choice cut);
  void feel_partition_at_once(const Choice& choice);
  void run_call_at_once(const Option& option);
  bool deliver_reply_at_once(ThreadId thread);
  [[nodiscard]] bool is_watched() const;
  [[nodiscard]] bool rejoins_open_states() const;
  void label_edge();
  void finish(const Visit& visit);
  bool project();

  const Precision precision_;
  MergedPrograms programs_;
  ModelContext context_;
  OpenTimeline time_;
  bool recording_ = false;

  // The state being expanded.
  std::optional<World> base_;
  Zone base_zone_;
  std::vector<Moment> base_moments_;
  std::vector<Option> options_;
  bool base_entangled_ = false;

  // The successor being made.
  std::optional<World> world_;
  Successor next_;
  const Option* option_ = nullptr;
  int reached_ = 0;  // the rank of the server that it called
  std::vector<Moment> instants_;
  Zone zone_;
  std::vector<Timing> timings_;
  std::vector<std::uint8_t> instant_of_;
  std::vector<Bound> zone_words_;
};

}  // namespace locklab::checking
