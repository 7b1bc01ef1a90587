// Programs for an exhaustive search. Histories that leave a process with the same fingerprint are one state,
// so a loop that changes nothing comes back to where it began.
//
// A state is shared by all clients and all names of its symbols. There are three namings: the world's; places
// in the list of symbols that the process knows, by which steps are remembered; and the spelling inside Lua,
// which is that of the first history that reached the state.
#pragma once
#include <deque>
#include <functional>
#include <variant>

#include "model/lua/programs/machines.hpp"
#include "model/lua/programs/programs.hpp"
#include "model/spec/sights.hpp"

namespace locklab {

struct ProgramNode {
  History step;
  std::vector<Symbol> spelling;
  std::vector<Action> calls;  // by slot, with symbols as places
  std::uint32_t number = 0;
  std::size_t size = 0;    // of the fingerprint
  std::uint64_t hash = 0;  // of the fingerprint: unlike `number`, the same in every search
};

struct ProgramOutcome {
  std::uint32_t node = 0;
  std::vector<Symbol> kept;  // the places, in this step, of the symbols that the new state knows
  std::vector<Action> actions;
  bool names_symbols = false;  // some action does, other than a call
};

// What follows a node, a slot, an input and the answers so far.
using ProgramEdge = std::variant<Question, ProgramOutcome>;

// The states and steps that the MergedPrograms of one search share. The search makes it safe for its threads.
class ProgramRegistry {
 public:
  virtual ~ProgramRegistry() = default;

  // The node with this fingerprint; if there is none yet, `fresh`, numbered from 1. `from` stepped to it.
  virtual const ProgramNode& intern(std::string fingerprint, ProgramNode fresh, std::uint32_t from) = 0;
  virtual const ProgramNode& node(std::uint32_t number) = 0;

  // Null if there is none yet.
  virtual const ProgramEdge* edge(const std::string& key) = 0;
  // Or the one with that key, if another thread was quicker.
  virtual const ProgramEdge& add_edge(const std::string& key, ProgramEdge edge) = 0;
};

class MergedPrograms final : public Programs {
 public:
  MergedPrograms(const CompiledDesign& design, const Scenario& scenario, ProgramRegistry& registry,
                 Sights sights);

  const std::vector<Action>& resume(ProgramState& state, int slot, const Reply& input,
                                    Answerer& answerer) override;
  const Action& call(const ProgramState& state, int slot) override;
  [[nodiscard]] const CompiledDesign& design() const override { return machines_.design(); }

  std::uint64_t hash(std::uint32_t number) { return view(number).node->hash; }
  std::size_t size(std::uint32_t number) { return view(number).node->size; }
  void add_ran(std::vector<bool>& ran) const { machines_.add_ran(ran); }

  // Some process has kept a token of which a reply told it.
  [[nodiscard]] bool keeps_foreign_tokens() const { return keeps_foreign_tokens_; }

 private:
  // A node's calls, which are written over with the world's names as they are asked for.
  struct View {
    struct Blank {
      std::size_t slot;
      std::size_t word;
      SymbolPlace place;
    };
    const ProgramNode* node = nullptr;
    std::vector<Action> calls;
    std::vector<Blank> blanks;
  };

  class Spelling;

  View& view(std::uint32_t number);
  Symbol place_of(Symbol name) { return place_among(names_, name); }
  std::int64_t ask(Question question, Answerer& answerer);
  const ProgramOutcome& run(std::uint32_t from, int slot, Reply input, Answerer& answerer);

  const bool tokens_;
  const bool keeps_errors_;  // an invariant sees how requests end
  Machines machines_;
  ProgramRegistry& registry_;
  const ProgramNode unstarted_;
  std::deque<View> views_;
  bool keeps_foreign_tokens_ = false;

  // The step in progress.
  std::string key_;
  std::vector<Symbol> names_;  // the world's, by place
  std::vector<std::pair<Question, std::int64_t>> asked_;
  std::vector<Action> named_actions_;
};

}  // namespace locklab
