#include "model/lua/programs/merged_programs.hpp"

#include <xxhash.h>

#include <algorithm>

namespace locklab {
namespace {

template <class Rename>
void rename_in(Reply& reply, bool tokens, const Rename& rename) {
  rename_symbols(reply.bytes, 0, tokens, rename);
  for (Reply& item : reply.items) rename_in(item, tokens, rename);
}

template <class Rename>
void rename_in(Action& action, bool tokens, const Rename& rename) {
  rename_symbols(action.text, 0, tokens, rename);
  for (std::string& word : action.call.words) rename_symbols(word, 0, tokens, rename);
  for (std::string& word : action.shown) rename_symbols(word, 0, tokens, rename);
  if (action.span) action.span = {rename(action.span->to), rename(action.span->from)};
}

template <class Rename>
void rename_in(Question& question, const Rename& rename) {
  const std::array operands{&question.first, &question.second, &question.third};
  for (std::int64_t* operand : std::span(operands).first(question.symbols()))
    *operand = rename(static_cast<Symbol>(*operand));
}

void add_tokens(const Reply& reply, std::vector<Symbol>& tokens) {
  for (SymbolPlace at = find_symbol(reply.bytes, 0, true); at;
       at = find_symbol(reply.bytes, at.end(), true)) {
    if (at.kind == SymbolKind::token) tokens.push_back(at.symbol);
  }
  for (const Reply& item : reply.items) add_tokens(item, tokens);
}

// The words of a call, and then those of the rest of its pipeline.
std::string& word_at(Action& call, std::size_t place) {
  Words& words = call.call.words;
  return place < words.size() ? words[place] : call.shown[place - words.size()];
}

Symbol index_in(const std::vector<Symbol>& symbols, Symbol symbol) {
  const auto found = std::ranges::find(symbols, symbol);
  ensure(found != symbols.end(), "a process uses only symbols that it was given");
  return static_cast<Symbol>(found - symbols.begin());
}

}  // namespace

// How the symbols of one step are spelt inside Lua, by place.
class MergedPrograms::Spelling {
 public:
  explicit Spelling(std::vector<Symbol> known) : symbols_(std::move(known)) {}

  // Nothing that can still matter holds a symbol that is not in the list, so its spelling is free again.
  Symbol of(Symbol place) {
    for (Symbol fresh = 0; symbols_.size() <= place; ++fresh) {
      if (std::ranges::find(symbols_, fresh) == symbols_.end()) symbols_.push_back(fresh);
    }
    return symbols_[place];
  }
  [[nodiscard]] Symbol place(Symbol spelt) const { return index_in(symbols_, spelt); }

 private:
  std::vector<Symbol> symbols_;
};

MergedPrograms::MergedPrograms(const CompiledDesign& design, const Scenario& scenario,
                               ProgramRegistry& registry, Sights sights)
    : tokens_(design.renames_tokens()),
      keeps_errors_(sights.meets(kSightsOfRequests)),
      machines_(design, scenario, Machines::Use::search),
      registry_(registry) {}

MergedPrograms::View& MergedPrograms::view(std::uint32_t number) {
  if (views_.size() <= number) views_.resize(number + 1);
  View& it = views_[number];
  if (it.node != nullptr) return it;
  it.node = number == 0 ? &unstarted_ : &registry_.node(number);
  it.calls = it.node->calls;
  for (std::size_t slot = 0; slot < it.calls.size(); ++slot) {
    Action& call = it.calls[slot];
    for (std::size_t word = 0; word < call.call.words.size() + call.shown.size(); ++word) {
      const std::string& text = word_at(call, word);
      for (SymbolPlace at = find_symbol(text, 0, tokens_); at; at = find_symbol(text, at.end(), tokens_)) {
        it.blanks.push_back({slot, word, at});
      }
    }
  }
  return it;
}

const Action& MergedPrograms::call(const ProgramState& state, int slot) {
  View& it = view(state.node);
  for (const View::Blank& blank : it.blanks) {
    blank.place.write(word_at(it.calls[blank.slot], blank.word).data(), state.symbols[blank.place.symbol]);
  }
  return it.calls[slot];
}

// The question and its answer have places for symbols.
std::int64_t MergedPrograms::ask(Question question, Answerer& answerer) {
  const Question with_places = question;
  rename_in(question, [this](Symbol place) { return names_[place]; });
  std::int64_t answer = answerer.answer(question);
  if (question.gives_symbol()) answer = place_of(static_cast<Symbol>(answer));
  put_number(key_, answer);
  asked_.emplace_back(with_places, answer);
  return answer;
}

const std::vector<Action>& MergedPrograms::resume(ProgramState& state, int slot, const Reply& input,
                                                  Answerer& answerer) {
  names_ = state.symbols;
  key_.clear();
  asked_.clear();
  put_number(key_, state.node);
  put_number(key_, slot);
  put_reply(key_, input, [this](std::string& key, const std::string& text) {
    put_text(key, text);
    rename_symbols(key, key.size() - text.size(), tokens_, [this](Symbol name) { return place_of(name); });
  });
  const ProgramEdge* edge = registry_.edge(key_);
  while (const Question* question = std::get_if<Question>(edge)) {
    ask(*question, answerer);
    edge = registry_.edge(key_);
  }
  const ProgramOutcome& outcome =
      edge == nullptr ? run(state.node, slot, input, answerer) : std::get<ProgramOutcome>(*edge);

  const auto name = [this](Symbol place) { return names_[place]; };
  state.node = outcome.node;
  state.symbols.resize(outcome.kept.size());
  std::ranges::transform(outcome.kept, state.symbols.begin(), name);
  if (!outcome.names_symbols) return outcome.actions;
  named_actions_ = outcome.actions;
  for (Action& action : named_actions_) rename_in(action, tokens_, name);
  return named_actions_;
}

const ProgramOutcome& MergedPrograms::run(std::uint32_t from, int slot, Reply input, Answerer& answerer) {
  const ProgramNode& before = *view(from).node;
  Spelling spelling(before.spelling);
  const auto spell = [&](Symbol place) { return spelling.of(place); };
  const auto place = [&](Symbol spelt) { return spelling.place(spelt); };
  const auto spelt_answer = [&](const Question& question, std::int64_t answer) {
    return question.gives_symbol() ? spell(static_cast<Symbol>(answer)) : answer;
  };

  std::vector<Symbol> told;
  if (tokens_) add_tokens(input, told);
  std::ranges::transform(told, told.begin(), [this](Symbol name) { return place_of(name); });
  rename_in(input, tokens_, [&](Symbol name) { return spell(place_of(name)); });
  ProgramNode next{.step = {from == 0 ? nullptr : &before.step, slot, std::move(input)},
                   .calls = before.calls};
  for (const auto& [question, answer] : asked_) next.step.answers.push_back(spelt_answer(question, answer));
  ProgramOutcome outcome;
  const auto more = [&](Question question) {
    rename_in(question, place);
    registry_.add_edge(key_, question);
    return spelt_answer(question, ask(question, answerer));
  };
  Fingerprint print = machines_.run(next.step, more, outcome.actions).fingerprint();
  std::ranges::transform(print.symbols, std::back_inserter(outcome.kept), place);

  keeps_foreign_tokens_ |= std::ranges::any_of(outcome.kept, [&](Symbol kept) {
    return kept >= before.spelling.size() && std::ranges::count(told, kept) > 0;
  });

  // The calls that still wait are the earlier ones of other threads, and the new ones.
  if (std::ssize(next.calls) > slot) next.calls[slot] = {};
  for (Action& action : outcome.actions) {
    // Only a recorder wants these.
    if ((action.kind == Action::Kind::end && !keeps_errors_) || action.kind == Action::Kind::breach)
      action.text.clear();
    rename_in(action, tokens_, place);
    outcome.names_symbols =
        outcome.names_symbols || action.span || !action.shown.empty() || find_symbol(action.text, 0, tokens_);
    if (action.kind != Action::Kind::call) continue;
    if (next.calls.size() <= action.slot) next.calls.resize(action.slot + 1);
    next.calls[action.slot] = action;
    action.call.words.clear();
  }
  for (Action& waiting : next.calls)
    rename_in(waiting, tokens_, [&](Symbol old) { return index_in(outcome.kept, old); });

  next.spelling = std::move(print.symbols);
  next.size = print.bytes.size();
  next.hash = XXH3_64bits(print.bytes.data(), print.bytes.size());
  const History step = next.step;
  const ProgramNode& node = registry_.intern(std::move(print.bytes), std::move(next), from);
  const bool is_this_step = node.step.before == step.before && node.step.slot == step.slot &&
                            node.step.input == step.input && node.step.answers == step.answers;
  if (is_this_step) machines_.keep(node.step);
  outcome.node = node.number;
  return std::get<ProgramOutcome>(registry_.add_edge(key_, std::move(outcome)));
}

}  // namespace locklab
