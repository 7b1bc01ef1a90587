#include "sim/memo/world_memo.hpp"

namespace locklab {
namespace {

constexpr std::size_t kFirstFreeSpare = 2;

}  // namespace

WorldMemo::WorldMemo(ModelContext& context) : world_(context) {
  make_room_for(spare_anchor(kFirstFreeSpare));
}

// A run takes as long as about five misses, so where the trust is in vain it costs a tenth.
bool WorldMemo::pays(std::uint64_t runs) const {
  constexpr std::uint64_t kStepsAMissCosts = 6;
  return misses_ <= runs / 2 + steps_ / kStepsAMissCosts;
}

void WorldMemo::forget() {
  trees_.clear();
  shapes_.clear();
  plain_listings_.clear();
  outcomes_.release();
  outcome_bytes_ = 0;
}

void WorldMemo::set_up(ModelContext& context, KnownTimeline& time, std::vector<Option>& options) {
  constexpr std::size_t kMostBytes = std::size_t{16} << 20U;
  if (trees_.bytes() + shapes_.bytes() + outcome_bytes_ > kMostBytes) forget();
  trees_.drop_old_copies();
  time_ = &time;
  context_ = &context;
  times_[now().anchor] = {};
  parts_ = 0;
  const auto* taken = static_cast<const Taken*>(recall(trees_.root_in(kSetupRoots, context.scenario.stock)));
  if (taken == nullptr) {
    start(0);
    spares_named_ = kFirstFreeSpare;
    world_ = World(context, *this);
    PartSet all = set_of(Part::monitors);
    world_.each_lister(world_.clients(), [&](Part part) { all |= set_of(part); });
    taken = learn_changes(all, {});
  }
  apply(*taken, options);
}

Properties WorldMemo::take(std::size_t option, KnownTimeline& time, std::vector<Option>& options) {
  ++steps_;
  time_ = &time;
  times_[now().anchor] = time.at().time_since_epoch();
  const Offer& offer = list_.offer(option);
  const auto* known = static_cast<const Taken*>(recall(offer.step));
  const Taken& taken = known != nullptr ? *known : *run_step(offer);
  apply(taken, options);
  return taken.violated;
}

std::int64_t WorldMemo::answer(const Query& query) {
  const Query::Kind kind = query.kind;
  // By far the most common of the others.
  if (kind == Query::Kind::in_order)
    return static_cast<std::int64_t>((times_[query.anchors[0]] - times_[query.anchors[1]]).count() <=
                                     query.values[1] - query.values[0]);
  if (kind > Query::Kind::which_have)
    return answer_about_time(
        query, *time_, [this](Moment moment) { return actual(moment); },
        [this](Moment moment) {
          make_room_for(spare_anchor(spares_used_));
          times_[spare_anchor(spares_used_++)] = moment.offset;
        });
  PartSet found = 0;
  each_part(static_cast<PartSet>(query.values[0]),
            [&](Part part) { found |= (shape(part).traits >> query.subject & 1U) << index(part); });
  return query.answer_given(found);
}

[[gnu::always_inline]] inline const void* WorldMemo::recall(Root root) {
  spares_used_ = kFirstFreeSpare;
  return walk_.recall(
      root, [this](std::uint32_t part) { return numbers_now_[part]; },
      [this](const Query& it) { return answer(it); });
}

// Only a part whose listing has read what has changed lists again.
[[gnu::always_inline]] inline void WorldMemo::apply(const Taken& taken, std::vector<Option>& options) {
  for (const auto& [to, from, offset] : taken.times) times_[to] = times_[from] + offset;
  for (const auto& [next, number, part, listed] : taken.parts) {
    shapes_now_[index(part)] = next;
    numbers_now_[index(part)] = number;
  }
  if ((taken.changed & set_of(Part::head)) != 0) return list_all(options);
  for (const auto& [next, number, part, known] : taken.parts) {
    if (part == Part::monitors) break;
    const Listed& listed = known != nullptr ? *known : list(part);
    if (known == nullptr && listed.is_plain()) known = &listed;
    list_.replace(part, listed, options);
  }
  if (((read_by_listers_ & taken.changed) | (asked_by_listers_ & taken.flipped)) == 0) return;
  for (const Part part : list_.listers()) {
    const Listed& listed = list_.listed_by(part);
    if (((listed.read & taken.changed) | (listed.asked & taken.flipped)) != 0)
      list_.replace(part, list(part), options);
  }
}

const WorldMemo::Listed& WorldMemo::list(Part part) {
  const std::int64_t key = std::int64_t{numbers_now_[index(Part::head)]} << 32U | numbers_now_[index(part)];
  const auto known = plain_listings_.find(key);
  return known != plain_listings_.end() ? *known->second : list_anew(part, key);
}

const WorldMemo::Listed& WorldMemo::list_anew(Part part, std::int64_t key) {
  const auto* known = static_cast<const Listed*>(recall(trees_.root_in(kListingRoots, key)));
  const Listed& listed = known != nullptr ? *known : *run_listing(part);
  if (listed.is_plain()) plain_listings_.emplace(key, &listed);
  read_by_listers_ |= listed.read;
  asked_by_listers_ |= listed.asked;
  return listed;
}

void WorldMemo::list_all(std::vector<Option>& options) {
  const int clients = shape(Part::head).clients;
  parts_ = set_of(Part::monitors);
  world_.each_lister(clients, [this](Part part) { parts_ |= set_of(part); });
  read_by_listers_ = asked_by_listers_ = 0;
  list_.clear();
  world_.each_lister(clients, [this](Part part) { list_.add(part, list(part)); });
  list_.write_all(options);
}

void WorldMemo::begin_run(Part lister) {
  ++misses_;
  start(parts_ & ~set_of(Part::head) & ~set_of(lister));
  spares_named_ = kFirstFreeSpare;
  asked_ = 0;
  if (&world_.scenario() != &context_->scenario) world_ = World(*context_);
  world_.load_with(this);
  world_.unpack(Part::head, shape(Part::head).stored());
  if (lister != Part::head) world_.unpack(lister, shape(lister).stored());
}

void WorldMemo::load(Part part) {
  put({Query::Kind::read, static_cast<std::uint8_t>(part)});
  missing &= ~set_of(part);
  world_.unpack(part, shape(part).stored());
}

std::int64_t WorldMemo::put(const Query& query) {
  if (query.kind == Query::Kind::any_has || query.kind == Query::Kind::which_have)
    asked_ |= set_of(static_cast<Trait>(query.subject));
  return walk_.ask(
      query, [this](std::uint32_t part) { return numbers_now_[part]; },
      [this](const Query& it) { return answer(it); });
}

const WorldMemo::Listed* WorldMemo::run_listing(Part part) {
  begin_run(part);
  const Root family =
      trees_.root_in(trees_.root_in(kStepRoots, shape(Part::head).number), shape(part).number);
  Listed listed;
  std::vector<Offer> offers;
  for (std::uint8_t stage = 0; stage < OptionList::kStages; ++stage) {
    std::vector<Option> options;
    world_.list(static_cast<World::Stage>(stage), part, options);
    for (Option option : options) {
      const auto take_anchor = [](std::optional<Moment>& moment) {
        return moment ? std::exchange(moment->anchor, 0) : 0;
      };
      const std::array anchors{take_anchor(option.earliest), take_anchor(option.latest)};
      const auto [first, second] = std::bit_cast<std::array<std::int64_t, 2>>(option.choice);
      offers.push_back({option, anchors, trees_.root_in(trees_.root_in(family, first), second), part, stage,
                        static_cast<std::uint16_t>(listed.counts[stage]++),
                        world_.widens_fault(option.choice)});
    }
  }
  listed.offers = copy_to(outcomes_, offers);
  listed.read = parts_ & ~missing & ~set_of(Part::head) & ~set_of(part);
  listed.asked = asked_;
  outcome_bytes_ += sizeof listed + listed.offers.size_bytes();
  const auto* kept = std::pmr::polymorphic_allocator<>(&outcomes_).new_object<Listed>(listed);
  walk_.learn(kept);
  return kept;
}

const WorldMemo::Taken* WorldMemo::run_step(const Offer& offer) {
  begin_run(offer.lister);
  const Properties violated = world_.apply(offer.option.choice, *this);
  world_.canonicalize_monitors(*this);
  return learn_changes(~missing & (parts_ | first_processes(world_.clients())), violated);
}

const WorldMemo::Taken* WorldMemo::learn_changes(PartSet parts, Properties violated) {
  world_.load_with(nullptr);
  Taken taken{.violated = violated};
  std::vector<Taken::Changed> changed;
  std::vector<Taken::Written> times;
  const auto compare = [&](Part part) {
    world_.pack(part, packed_, {.any = false});
    const ExactShape& next = shapes_.intern(part, packed_, world_);
    const std::size_t before = times.size();
    for (std::size_t place = 0; const auto& [moment, timing] : packed_.moments) {
      const Moment own = next.moments[place++];
      make_room_for(own.anchor);
      if (moment != own) times.push_back({own.anchor, moment.anchor, moment.offset});
    }
    const bool is_new = (parts_ & set_of(part)) == 0;
    if (!is_new && &next == &shape(part) && times.size() == before) return;
    changed.push_back({&next, next.number, part});
    taken.changed |= set_of(part);
    if (!is_new) taken.flipped |= next.traits ^ shape(part).traits;
  };
  // The monitors list nothing, so they come last.
  each_part(parts & ~set_of(Part::monitors), compare);
  each_part(parts & set_of(Part::monitors), compare);
  // A time that is both read and written is put aside first.
  std::vector<Taken::Written> in_order;
  for (auto& [to, from, offset] : times) {
    if (from == to || std::ranges::count(times, from, &Taken::Written::to) == 0) continue;
    const std::uint32_t spare = new_anchor().anchor;
    make_room_for(spare);
    in_order.push_back({spare, std::exchange(from, spare)});
  }
  in_order.insert(in_order.end(), times.begin(), times.end());
  auto* kept = std::pmr::polymorphic_allocator<>(&outcomes_).new_object<Taken>(taken);
  kept->parts = copy_to(outcomes_, changed);
  kept->times = copy_to(outcomes_, in_order);
  outcome_bytes_ += sizeof taken + kept->parts.size_bytes() + kept->times.size_bytes();
  walk_.learn(kept);
  return kept;
}

void WorldMemo::make_room_for(std::uint32_t anchor) {
  if (times_.size() <= anchor) times_.resize(anchor + 1);
}

}  // namespace locklab
