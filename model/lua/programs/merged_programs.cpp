#include "model/lua/programs/merged_programs.hpp"

#include <xxhash.h>

#include <algorithm>

namespace locklab {
namespace {

template <class Rename>
void rename_in(Reply& reply, bool tokens, const Rename& rename) {
  rename_atoms(reply.bytes, 0, tokens, rename);
  for (Reply& item : reply.items) rename_in(item, tokens, rename);
}

template <class Rename>
void rename_in(Action& action, bool tokens, const Rename& rename) {
  rename_atoms(action.text, 0, tokens, rename);
  for (std::string& word : action.call.words) rename_atoms(word, 0, tokens, rename);
  for (std::string& word : action.shown) rename_atoms(word, 0, tokens, rename);
  if (action.span) action.span = {rename(action.span->to), rename(action.span->from)};
}

template <class Rename>
void rename_in(Question& question, const Rename& rename) {
  const bool about_two =
      question.kind == Question::Kind::at_most || question.kind == Question::Kind::distance;
  if (about_two || question.kind == Question::Kind::time_text)
    question.first = rename(static_cast<Atom>(question.first));
  if (about_two) question.second = rename(static_cast<Atom>(question.second));
}

Atom index_in(const std::vector<Atom>& atoms, Atom atom) {
  const auto found = std::ranges::find(atoms, atom);
  ensure(found != atoms.end(), "a process uses only atoms that it was given");
  return static_cast<Atom>(found - atoms.begin());
}

}  // namespace

// How the atoms of one step are spelt inside Lua, by place.
class MergedPrograms::Spelling {
 public:
  explicit Spelling(std::vector<Atom> known) : atoms_(std::move(known)) {}

  // Nothing that can still matter holds an atom that is not in the list, so its spelling is free again.
  Atom of(Atom place) {
    for (Atom fresh = 0; atoms_.size() <= place; ++fresh) {
      if (std::ranges::find(atoms_, fresh) == atoms_.end()) atoms_.push_back(fresh);
    }
    return atoms_[place];
  }
  [[nodiscard]] Atom place(Atom spelt) const { return index_in(atoms_, spelt); }

 private:
  std::vector<Atom> atoms_;
};

MergedPrograms::MergedPrograms(const CompiledDesign& design, const Scenario& scenario,
                               ProgramRegistry& registry)
    : tokens_(design.renames_tokens()), machines_(design, scenario), registry_(registry) {}

MergedPrograms::View& MergedPrograms::view(std::uint32_t number) {
  if (views_.size() <= number) views_.resize(number + 1);
  View& it = views_[number];
  if (it.node != nullptr) return it;
  it.node = number == 0 ? &unstarted_ : &registry_.node(number);
  it.calls = it.node->calls;
  for (std::size_t slot = 0; slot < it.calls.size(); ++slot) {
    const Words& words = it.calls[slot].call.words;
    for (std::size_t word = 0; word < words.size(); ++word) {
      for (AtomPlace at = find_atom(words[word], 0, tokens_); at;
           at = find_atom(words[word], at.end(), tokens_)) {
        it.blanks.push_back({slot, word, at});
      }
    }
  }
  return it;
}

const Action& MergedPrograms::call(const ProgramState& state, int slot) {
  View& it = view(state.node);
  for (const View::Blank& blank : it.blanks) {
    blank.place.write(it.calls[blank.slot].call.words[blank.word].data(), state.atoms[blank.place.atom]);
  }
  return it.calls[slot];
}

Atom MergedPrograms::place_of(Atom name) {
  const auto place = static_cast<Atom>(std::ranges::find(names_, name) - names_.begin());
  if (place == names_.size()) names_.push_back(name);
  return place;
}

// The question and its answer have places for atoms.
std::int64_t MergedPrograms::ask(Question question, Answerer& answerer) {
  const Question with_places = question;
  rename_in(question, [this](Atom place) { return names_[place]; });
  std::int64_t answer = answerer.answer(question);
  if (question.gives_atom()) answer = place_of(static_cast<Atom>(answer));
  put_number(key_, answer);
  asked_.emplace_back(with_places, answer);
  return answer;
}

const std::vector<Action>& MergedPrograms::resume(ProgramState& state, int slot, const Reply& input,
                                                  Answerer& answerer) {
  names_ = state.atoms;
  key_.clear();
  asked_.clear();
  put_number(key_, state.node);
  put_number(key_, slot);
  put_reply(key_, input, [this](std::string& key, const std::string& text) {
    put_text(key, text);
    rename_atoms(key, key.size() - text.size(), tokens_, [this](Atom name) { return place_of(name); });
  });
  auto edge = edges_.find(key_);
  while (edge != edges_.end() && std::holds_alternative<Question>(edge->second)) {
    ask(std::get<Question>(edge->second), answerer);
    edge = edges_.find(key_);
  }
  const Outcome& outcome =
      edge == edges_.end() ? run(state.node, slot, input, answerer) : std::get<Outcome>(edge->second);

  const auto name = [this](Atom place) { return names_[place]; };
  state.node = outcome.node;
  state.atoms.resize(outcome.kept.size());
  std::ranges::transform(outcome.kept, state.atoms.begin(), name);
  if (!outcome.names_atoms) return outcome.actions;
  named_actions_ = outcome.actions;
  for (Action& action : named_actions_) rename_in(action, tokens_, name);
  return named_actions_;
}

const MergedPrograms::Outcome& MergedPrograms::run(std::uint32_t from, int slot, Reply input,
                                                   Answerer& answerer) {
  constexpr std::size_t kEdgeBytes = 512;
  const ProgramNode& before = *view(from).node;
  Spelling spelling(before.spelling);
  const auto spell = [&](Atom place) { return spelling.of(place); };
  const auto place = [&](Atom spelt) { return spelling.place(spelt); };
  const auto spelt_answer = [&](const Question& question, std::int64_t answer) {
    return question.gives_atom() ? spell(static_cast<Atom>(answer)) : answer;
  };

  rename_in(input, tokens_, [&](Atom name) { return spell(place_of(name)); });
  ProgramNode next{.step = {from == 0 ? nullptr : &before.step, slot, std::move(input)},
                   .calls = before.calls};
  for (const auto& [question, answer] : asked_) next.step.answers.push_back(spelt_answer(question, answer));
  Outcome outcome;
  const auto more = [&](Question question) {
    rename_in(question, place);
    if (question.kind == Question::Kind::at_most)
      longest_span_ = std::max(longest_span_, abs(Millis{question.third}));
    edges_.emplace(key_, question);
    return spelt_answer(question, ask(question, answerer));
  };
  Fingerprint print = machines_.run(next.step, more, outcome.actions).fingerprint();
  std::ranges::transform(print.atoms, std::back_inserter(outcome.kept), place);

  // The calls that still wait are the earlier ones of other threads, and the new ones.
  if (std::ssize(next.calls) > slot) next.calls[slot] = {};
  for (Action& action : outcome.actions) {
    // Only a narrator wants these.
    if (action.kind == Action::Kind::end || action.kind == Action::Kind::breach) action.text.clear();
    rename_in(action, tokens_, place);
    outcome.names_atoms =
        outcome.names_atoms || action.span || !action.shown.empty() || find_atom(action.text, 0, tokens_);
    if (action.kind != Action::Kind::call) continue;
    if (next.calls.size() <= action.slot) next.calls.resize(action.slot + 1);
    next.calls[action.slot] = action;
    action.call.words.clear();
  }
  for (Action& waiting : next.calls)
    rename_in(waiting, tokens_, [&](Atom old) { return index_in(outcome.kept, old); });

  next.spelling = std::move(print.atoms);
  next.size = print.bytes.size();
  next.hash = XXH3_64bits(print.bytes.data(), print.bytes.size());
  const History step = next.step;
  const ProgramNode& node = registry_.intern(std::move(print.bytes), std::move(next), from);
  const bool is_this_step = node.step.before == step.before && node.step.slot == step.slot &&
                            node.step.input == step.input && node.step.answers == step.answers;
  if (is_this_step) machines_.keep(node.step);
  outcome.node = node.number;
  bytes_ += kEdgeBytes + key_.size();
  return std::get<Outcome>(edges_.emplace(key_, std::move(outcome)).first->second);
}

}  // namespace locklab
