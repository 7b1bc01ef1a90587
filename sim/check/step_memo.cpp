#include "sim/check/step_memo.hpp"
#include "sim/memo/querier.hpp"

namespace locklab::checking {

// Gives the symbol's number plus one, or zero if it is new to the run.
[[gnu::always_inline]] inline std::size_t StepMemo::meet(SymbolName name) {
  const std::size_t known = numbers_[name];
  const std::size_t met = symbols_met_;
  names_[met] = name;
  symbols_met_ = met + static_cast<std::size_t>(known == 0);
  numbers_[name] = static_cast<std::uint16_t>(known | ((met + 1) & -static_cast<std::size_t>(known == 0)));
  return known;
}

// The answer is the part's shape, and which of its symbols the run has come across before.
[[gnu::always_inline]] inline std::int64_t StepMemo::read(Part part) {
  constexpr unsigned kBits = 5;
  constexpr std::size_t kMostInShortPattern = 6;
  const std::uint32_t shape = state_.shape(part).number;
  const std::span<const SymbolName> symbols = state_.symbols(part);
  const std::span<const MomentRef> moments = state_.moments(part);
  read_ |= set_of(part);
  copy_with_overrun(moments.data(), moments.size(),
                    &anchors_[std::exchange(anchors_used_, anchors_used_ + moments.size())]);
  std::uint64_t pattern = 0;
  if (symbols_met_ > 0 && (symbols.size() > kMostInShortPattern || symbols_met_ >= 1U << kBits))
      [[unlikely]] {
    pattern = long_pattern(symbols);
  } else {
    for (const SymbolName symbol : symbols) pattern = pattern << kBits | meet(symbol);
  }
  return static_cast<std::int64_t>(pattern << 32U | shape);
}

// Each has a root of its own, which serves as its number.
[[gnu::noinline]] std::int64_t StepMemo::long_pattern(std::span<const SymbolName> symbols) {
  DecisionTrees::Root pattern = SharedMemo::root_of(SharedMemo::Job::pattern);
  for (const SymbolName symbol : symbols)
    pattern = trees_.root_in(pattern, static_cast<std::int64_t>(meet(symbol)));
  return pattern;
}

[[gnu::always_inline]] inline std::int64_t StepMemo::answer(const Query& query) {
  if (query.kind > Query::Kind::which_have) return answer_about_time(query);
  return query.answer_given(
      state_.which_have(static_cast<Trait>(query.subject), static_cast<PartSet>(query.values[0])));
}

[[gnu::noinline]] std::int64_t StepMemo::answer_about_time(const Query& query) {
  if (query.kind < Query::Kind::look_ahead)
    return locklab::answer_about_time(
        query, time_, [this](Moment moment) { return actual(moment); },
        [this](Moment moment) { add_anchor(moment); });
  if (query.kind == Query::Kind::come_back) {
    time_.come_back();
    return 0;
  }
  depth_at_look_ahead_ = time_.depth();
  time_.run_ahead(actual({query.anchors[0], Millis{query.values[0]}}),
                  actual({query.anchors[1], Millis{query.values[1]}}));
  add_anchor(time_.now());
  return 0;
}

[[gnu::flatten]] const void* StepMemo::recall(Root root) {
  for (const SymbolName name : std::span(names_).first(symbols_met_)) numbers_[name] = 0;
  symbols_met_ = 0;
  anchors_used_ = 2;  // anchor 1 is the ref of now, which is zero
  read_ = 0;
  return walk_.recall(
      root, [this](std::uint32_t part) { return read(static_cast<Part>(part)); },
      [this](const Query& it) { return answer(it); });
}

std::int64_t StepMemo::ask(const Query& query) {
  return walk_.ask(
      query, [this](std::uint32_t part) { return read(static_cast<Part>(part)); },
      [this](const Query& it) { return answer(it); });
}

void StepMemo::apply(const Changes& changes) {
  const SymbolName first_fresh = state_.add_symbols(changes.fresh);
  const Symbol* symbol = changes.symbols;
  const Changes::Written* written = changes.moments;
  for (const auto& [shape, part] : std::span(changes.parts, changes.count)) {
    std::uint8_t* out = state_.set(part, *shape);
    for (const Symbol* const end = symbol + shape->symbols; symbol != end; ++symbol)
      *out++ = *symbol < Changes::kFresh ? names_[*symbol]
                                         : static_cast<SymbolName>(first_fresh + *symbol - Changes::kFresh);
    for (const Changes::Written* const end = written + shape->moments; written != end; ++written)
      *out++ = written->as_read
                   ? anchors_[written->anchor]
                   : state_.add_moment(actual({written->anchor, written->offset}), written->timing);
  }
}

}  // namespace locklab::checking
