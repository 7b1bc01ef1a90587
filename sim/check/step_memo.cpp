#include "sim/check/step_memo.hpp"

#include "model/support/unrepresentable.hpp"

namespace locklab::checking {

std::uint32_t StepMemo::add_node() {
  nodes_.emplace_back();
  return static_cast<std::uint32_t>(nodes_.size() - 1);
}

void StepMemo::clear() {
  constexpr std::size_t kLeastSlots = 64;
  nodes_.clear();
  edges_.assign(kLeastSlots, {});
  edge_count_ = 0;
  queries_.clear();
  query_numbers_.clear();
  long_patterns_.clear();
}

std::size_t StepMemo::bytes() const {
  constexpr std::size_t kMapEntry = 128;
  return nodes_.size() * sizeof(Node) + edges_.size() * sizeof(Edge) +
         (queries_.size() + long_patterns_.size()) * kMapEntry;
}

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

std::int64_t StepMemo::long_pattern(std::span<const SymbolName> symbols) {
  std::vector<std::size_t> numbers;
  for (const SymbolName symbol : symbols) numbers.push_back(meet(symbol));
  return long_patterns_.try_emplace(std::move(numbers), long_patterns_.size()).first->second;
}

[[gnu::always_inline]] inline std::int64_t StepMemo::answer(const Node& node) {
  if (node.kind == Query::Kind::read) return read(static_cast<Part>(node.detail));
  const Query& query = queries_[node.detail];
  if (node.kind > Query::Kind::which_have) return answer_about_time(query);
  const PartSet found =
      state_.which_have(static_cast<Trait>(query.subject), static_cast<PartSet>(query.values[0]));
  return static_cast<std::int64_t>(node.kind == Query::Kind::any_has && found != 0 ? 1 : found);
}

std::int64_t StepMemo::answer_about_time(const Query& query) {
  const auto moment = [&](std::size_t place) {
    return actual({query.anchors[place], Millis{query.values[place]}});
  };
  switch (query.kind) {
    case Query::Kind::in_order:
      return time_.in_order_or_apart(moment(0), moment(1), Millis{query.values[2]}) ? 1 : 0;
    case Query::Kind::longest:
      return time_.longest(moment(0), moment(1)).count();
    case Query::Kind::guess:
      return time_.guess() ? 1 : 0;
    case Query::Kind::anywhere:
      add_anchor(time_.anywhere(moment(0), moment(1), Millis{query.values[2]}));
      return 0;
    case Query::Kind::between:
      return time_.between(moment(0), moment(1)).count();
    case Query::Kind::surely_passed:
      return time_.surely_passed(moment(0)) ? 1 : 0;
    case Query::Kind::draw:
      return time_.draw(query.values[0], query.values[1]);
    case Query::Kind::pick:
      return time_.pick(query.values[0], query.values[1]);
    case Query::Kind::somewhere:
      add_anchor(time_.somewhere(moment(0), moment(1)));
      return 0;
    case Query::Kind::later_by:
      add_anchor(time_.later_by(moment(0), moment(1), moment(2)));
      return 0;
    case Query::Kind::look_ahead:
      depth_at_look_ahead_ = time_.depth();
      time_.run_ahead(moment(0), moment(1));
      add_anchor(time_.now());
      return 0;
    default:
      time_.come_back();
      return 0;
  }
}

// Or the free one where it belongs.
[[gnu::always_inline]] inline StepMemo::Edge& StepMemo::slot_of(std::uint32_t from, std::int64_t answer) {
  const std::size_t last = edges_.size() - 1;
  std::size_t at = (from * 0xD6E8FEB86659FD93U + static_cast<std::uint64_t>(answer)) * 0x9E3779B97F4A7C15U >>
                   std::countl_zero(std::uint64_t{last});
  while (edges_[at].to != 0 && (edges_[at].from != from || edges_[at].answer != answer)) at = (at + 1) & last;
  return edges_[at];
}

[[gnu::always_inline]] inline std::uint32_t StepMemo::next(std::uint32_t from, std::int64_t answer) {
  const Node& node = nodes_[from];
  if (node.first_answer == answer && node.first_next != 0) return node.first_next;
  const std::uint32_t known = slot_of(from, answer).to;
  return known != 0 ? known : add_edge(from, answer);
}

[[gnu::noinline]] std::uint32_t StepMemo::add_edge(std::uint32_t from, std::int64_t answer) {
  const std::uint32_t to = add_node();
  if (nodes_[from].first_next == 0) {
    nodes_[from].first_answer = answer;
    return nodes_[from].first_next = to;
  }
  if (2 * ++edge_count_ > edges_.size()) {
    for (const Edge& edge : std::exchange(edges_, std::vector<Edge>(2 * edges_.size()))) {
      if (edge.to != 0) slot_of(edge.from, edge.answer) = edge;
    }
  }
  slot_of(from, answer) = {answer, from, to};
  return to;
}

const void* StepMemo::recall(Root root) {
  at_ = root;
  asked_ = 0;
  for (const SymbolName name : std::span(names_).first(symbols_met_)) numbers_[name] = 0;
  symbols_met_ = 0;
  anchors_used_ = 2;  // anchor 1 is the ref of now, which is zero
  read_ = 0;
  std::uint32_t at = root;
  std::int64_t* answers = answers_.data();
  try {
    while (nodes_[at].kind > Query::Kind::outcome) {
      const std::int64_t given = answer(nodes_[at]);
      *answers++ = given;
      at = next(at, given);
    }
  } catch (const Unrepresentable&) {  // NOLINT(bugprone-empty-catch): the rules will meet it too, and say at
                                      // which line
  }
  queries_put_ = answers - answers_.data();
  return nodes_[at].kind == Query::Kind::outcome ? nodes_[at].outcome : nullptr;
}

std::int64_t StepMemo::ask(const Query& query) {
  const bool reads = query.kind == Query::Kind::read;
  Node& node = nodes_[at_];
  if (node.kind == Query::Kind::unknown) {
    node.kind = query.kind;
    node.detail = reads ? query.subject : query_numbers_.try_emplace(query, queries_.size()).first->second;
    if (!reads && node.detail == queries_.size()) queries_.push_back(query);
  }
  ensure(node.kind == query.kind && (reads ? node.detail == query.subject : queries_[node.detail] == query),
         "the rules ask the same after the same answers");
  if (asked_ == answers_.size()) answers_.emplace_back();
  if (asked_ == queries_put_) answers_[queries_put_++] = answer(nodes_[at_]);
  at_ = next(at_, answers_[asked_]);
  return answers_[asked_++];
}

void StepMemo::learn(const void* outcome) {
  ensure(nodes_[at_].kind == Query::Kind::unknown, "the rules end alike after the same answers");
  nodes_[at_].kind = Query::Kind::outcome;
  nodes_[at_].outcome = outcome;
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
