#include "sim/run/world_memo.hpp"

#include "model/support/bytes.hpp"

namespace locklab {
namespace {

constexpr std::uint32_t kNowAnchor = 1;
constexpr std::uint32_t kFirstAnchor = 2;
constexpr std::uint32_t kSetupRoot = 1;
constexpr std::size_t kBytesOfAnEntry = 128;  // of a map, without what it points to

void put_moment(std::string& key, const std::optional<Moment>& moment) {
  put_number(key, moment ? moment->anchor + 1 : 0);
  if (moment) put_number(key, moment->offset.count());
}

}  // namespace

// The Timeline of a step that the memo does not know. It gives the answers that the tree has had, and then
// adds to the tree.
class WorldMemo::Learner final : public Timeline {
 public:
  Learner(WorldMemo& memo, std::uint32_t& at, Timeline& time) : memo_(memo), at_(at), time_(time) {}

  [[nodiscard]] Moment now() const override { return {kNowAnchor, {}}; }
  bool in_order(Moment first, Moment second) override {
    if (first.anchor == second.anchor) return first.offset <= second.offset;
    return ask_about(Query::Kind::in_order, first, second) != 0;
  }
  Millis between(Moment from, Moment to) override {
    if (from.anchor == to.anchor) return to.offset - from.offset;
    memo_.reads_times_ = true;
    return Millis{ask_about(Query::Kind::between, from, to)};
  }
  std::int64_t draw(std::int64_t low, std::int64_t high) override {
    return ask({.kind = Query::Kind::draw, .values = {low, high}});
  }
  std::int64_t pick(std::int64_t count, std::int64_t usual) override {
    return ask({.kind = Query::Kind::pick, .values = {count, usual}});
  }
  Moment somewhere(Moment earliest, Moment latest) override {
    return now() + Millis{draw(between(now(), earliest).count(), between(now(), latest).count())};
  }
  Moment later_by(Moment base, Moment from, Moment to) override { return base + between(from, to); }

 private:
  std::int64_t ask_about(Query::Kind kind, Moment first, Moment second) {
    return ask(
        {.kind = kind,
         .anchors = {static_cast<std::uint16_t>(first.anchor), static_cast<std::uint16_t>(second.anchor)},
         .values = {(second.offset - first.offset).count()}});
  }

  std::int64_t ask(const Query& query) {
    if (asked_ < memo_.answers_.size()) return memo_.answers_[asked_++];
    memo_.nodes_[at_] = query;
    const std::int64_t given = memo_.answer(query, time_);
    at_ = memo_.next(at_, given);
    return given;
  }

  WorldMemo& memo_;
  std::uint32_t& at_;
  Timeline& time_;
  std::size_t asked_ = 0;
};

// A time that a design has read is seldom read again.
bool WorldMemo::pays() const {
  constexpr std::int64_t kStepsAMissCosts = 8;
  constexpr std::int64_t kMissesOnTrust = 4'000;
  return !reads_times_ && (misses_ - kMissesOnTrust) * kStepsAMissCosts < steps_;
}

void WorldMemo::forget() {
  nodes_.assign(kSetupRoot + 1, {});
  other_answers_.clear();
  shapes_.clear();
  packed_shapes_.clear();
  outlines_.clear();
  roots_.clear();
  moment_lists_.clear();
  bytes_ = 0;
}

void WorldMemo::set_up(Timeline& time) {
  constexpr std::size_t kMostBytes = std::size_t{16} << 20U;
  if (bytes_ > kMostBytes) forget();
  if (times_.empty()) times_.resize(kFirstAnchor);
  times_[kNowAnchor] = {};
  follow(kSetupRoot, nullptr, time);
}

Properties WorldMemo::take(std::size_t option, Instant at, Timeline& time) {
  times_[kNowAnchor] = at.time_since_epoch();
  ++steps_;
  std::uint32_t& root = roots_[shape_.roots + option];
  if (root == 0) root = add_node();
  return follow(root, &outline().options[option].choice, time);
}

// A null choice is setup().
Properties WorldMemo::follow(std::uint32_t root, const Choice* choice, Timeline& time) {
  std::uint32_t at = root;
  answers_.clear();
  while (const Query* query = std::get_if<Query>(&nodes_[at]))
    at = next(at, answers_.emplace_back(answer(*query, time)));
  if (std::holds_alternative<Unknown>(nodes_[at])) learn(at, choice, time);
  const auto& [shape, moments, violated] = std::get<Outcome>(nodes_[at]);
  shape_ = shape;
  __builtin_prefetch(roots_.data() + shape.roots);
  moments_ = moments->size();
  for (std::size_t place = 0; place < moments_; ++place)
    next_times_[kFirstAnchor + place] = actual((*moments)[place]).offset;
  times_.swap(next_times_);
  return violated;
}

void WorldMemo::list(std::vector<Option>& options) const {
  const std::vector<Option>& open = outline().options;
  options.resize(open.size());
  const auto at_actual_time = [this](std::optional<Moment>& into, const std::optional<Moment>& moment) {
    into = moment;
    if (moment) *into = actual(*moment);
  };
  for (std::size_t place = 0; place < open.size(); ++place) {
    options[place].choice = open[place].choice;
    at_actual_time(options[place].earliest, open[place].earliest);
    at_actual_time(options[place].latest, open[place].latest);
  }
  // The driver now takes a while to choose.
  for (const std::uint32_t root : std::span(roots_).subspan(shape_.roots, open.size()))
    __builtin_prefetch(&nodes_[root]);
}

inline std::int64_t WorldMemo::answer(const Query& query, Timeline& time) const {
  if (query.kind == Query::Kind::draw) return time.draw(query.values[0], query.values[1]);
  if (query.kind == Query::Kind::pick) return time.pick(query.values[0], query.values[1]);
  const std::int64_t distance =
      (times_[query.anchors[1]] - times_[query.anchors[0]]).count() + query.values[0];
  return query.kind == Query::Kind::between ? distance : static_cast<std::int64_t>(distance >= 0);
}

inline std::uint32_t WorldMemo::next(std::uint32_t from, std::int64_t answer) {
  const bool is_bit = answer == 0 || answer == 1;
  const auto slot = [&]() -> std::uint32_t& {
    return is_bit ? std::get<Query>(nodes_[from]).next[static_cast<std::size_t>(answer)]
                  : other_answers_[{from, answer}];
  };
  if (const std::uint32_t known = slot(); known != 0) return known;
  const std::uint32_t added = add_node();
  return slot() = added;
}

std::uint32_t WorldMemo::add_node() {
  nodes_.emplace_back();
  bytes_ += sizeof(Node);
  return static_cast<std::uint32_t>(nodes_.size() - 1);
}

void WorldMemo::learn(std::uint32_t& at, const Choice* choice, Timeline& time) {
  ++misses_;
  Learner learner(*this, at, time);
  Properties violated;
  if (choice == nullptr) {
    world_ = World(context_, learner);
  } else {
    unpack(packed_shapes_[shape_.number], moments_);
    violated = world_.apply(*choice, learner);
  }
  world_.pack(packed_, {.any = false});
  key_.clear();
  for (const StoredMoment& stored : packed_.moments) put_moment(key_, stored.moment);
  const auto [known, is_new] = moment_lists_.try_emplace(key_);
  if (is_new) {
    std::ranges::transform(packed_.moments, std::back_inserter(known->second), &StoredMoment::moment);
    bytes_ += kBytesOfAnEntry + key_.size() + packed_.moments.size() * sizeof(Moment);
  }
  nodes_[at] = Outcome{shape_of(packed_), &known->second, violated};
}

WorldMemo::Shape WorldMemo::shape_of(const Packed& packed) {
  if (const auto known = shapes_.find(packed.bytes); known != shapes_.end()) return known->second;
  times_.resize(std::max(times_.size(), kFirstAnchor + packed.moments.size()));
  next_times_.resize(times_.size());
  unpack(packed.bytes, packed.moments.size());
  const Shape shape{&outline_of(world_), static_cast<std::uint32_t>(packed_shapes_.size()),
                    static_cast<std::uint32_t>(roots_.size())};
  roots_.resize(roots_.size() + shape.outline->options.size());
  bytes_ += kBytesOfAnEntry + packed.bytes.size();
  shapes_.emplace(packed_shapes_.emplace_back(packed.bytes), shape);
  return shape;
}

// Many shapes share one, which so stays in the processor's cache.
const WorldMemo::Outline& WorldMemo::outline_of(const World& world) {
  Outline& outline = outline_;
  world.enabled(outline.options);
  outline.phase = world.phase();
  outline.awaited = world.awaited();
  outline.has_faults_left = world.has_faults_left();
  outline.holders = 0;
  for (std::size_t place = 0; place < world.clients(); ++place)
    outline.holders |= world.client(static_cast<ClientId>(place)).holds().empty() ? 0 : 1U << place;
  key_ = {static_cast<char>(outline.phase), static_cast<char>(outline.has_faults_left)};
  put_number(key_, outline.holders);
  outline.key_expiries.clear();
  for (int node = 0; node < world.scenario().nodes; ++node) {
    put_number(key_,
               std::ssize(outline.key_expiries.emplace_back(world.key_expiries(static_cast<NodeId>(node)))));
    for (const std::optional<Moment>& expires : outline.key_expiries.back()) put_moment(key_, expires);
  }
  outline.widening.clear();
  for (const auto& [choice, earliest, latest] : outline.options) {
    const bool widens = world.widens_fault(choice);
    if (widens) outline.widening.push_back(choice);
    key_.append(std::bit_cast<std::array<char, sizeof choice>>(choice).data(), sizeof choice);
    key_ += static_cast<char>(widens);
    put_moment(key_, earliest);
    put_moment(key_, latest);
  }
  const auto [known, is_new] = outlines_.try_emplace(key_, outline);
  if (is_new)
    bytes_ += kBytesOfAnEntry + sizeof outline + key_.size() + outline.options.size() * sizeof(Option);
  return known->second;
}

void WorldMemo::unpack(std::string_view bytes, std::size_t moments) {
  while (anchors_.size() < moments)
    anchors_.push_back({static_cast<std::uint32_t>(kFirstAnchor + anchors_.size())});
  world_.unpack(bytes, std::span(anchors_).first(moments));
}

}  // namespace locklab
