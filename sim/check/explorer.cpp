#include "sim/check/explorer.hpp"

#include <cstring>

#include "sim/run/workers.hpp"

namespace locklab::checking {
namespace {

constexpr std::size_t kBatch = 2048;
constexpr std::size_t kShare = 32;            // states that a thread takes at a time
constexpr std::ptrdiff_t kSightingsEach = 8;  // of one kind in one level

constexpr std::size_t words_for(std::size_t bytes) { return (bytes + sizeof(Bound) - 1) / sizeof(Bound); }

}  // namespace

Explorer::Explorer(const Design& design, const CompiledDesign& compiled, const Scenario& scenario,
                   const Lens& lens, int jobs)
    : harvests_(kBatch / kShare) {
  for (int job = 0; job < jobs; ++job)
    expanders_.push_back(std::make_unique<Expander>(design, compiled, scenario, lens, registry_));
}

// Latency can shift one loop against another by a millisecond a turn, almost without end. Hence the widening.
Store::Match Explorer::match(bool keep_edges) const {
  const Lens& lens = expanders_.front()->lens();
  if (lens.reductions.abstraction) return keep_edges ? Store::Match::widen : Store::Match::hull;
  return keep_edges && !lens.subsumes ? Store::Match::equal : Store::Match::replace;
}

std::vector<StateId> Explorer::start() {
  std::vector<StateId> roots;
  expander().start([&](const Successor& first) {
    roots.push_back(
        store_.add(store_.complete({}, first.state), first.state.zone, kNone, false, Store::Match::equal));
  });
  return roots;
}

bool Explorer::explore(const Task& task) {
  graph_.clear();
  sightings_.clear();
  level_.clear();
  next_level_.clear();
  std::vector<Queued> batch;
  for (const StateId root : task.roots) batch.push_back({root});
  if (!task.first_move) level_.assign(batch.begin(), batch.end());
  for (std::size_t at = 0; task.first_move && at < batch.size(); at += kBatch) {
    expand_batch(std::span(batch).subspan(at, std::min(kBatch, batch.size() - at)), task.first_move,
                 task.keep_edges);
    if (!task.after_batch()) return false;
  }
  if (level_.empty()) return task.after_level(std::exchange(sightings_, {}));
  while (!level_.empty()) {
    for (batch.clear(); !level_.empty() && batch.size() < kBatch; level_.pop_front()) {
      if (store_.status(level_.front().id) == Store::Status::superseded) continue;
      store_.set_status(level_.front().id, Store::Status::expanded);
      batch.push_back(level_.front());
    }
    expand_batch(batch, std::nullopt, task.keep_edges);
    const bool go_on = task.after_batch();
    if (go_on && !level_.empty()) continue;
    if (!task.after_level(std::exchange(sightings_, {})) || !go_on) return false;
    level_.swap(next_level_);
    for (const Queued& next : level_) {
      if (store_.status(next.id) == Store::Status::deferred) store_.set_status(next.id, Store::Status::due);
    }
  }
  return true;
}

void Explorer::expand_batch(std::span<const Queued> batch, std::optional<Move> only, bool keep_edges) {
  const std::size_t shares = (batch.size() + kShare - 1) / kShare;
  std::atomic<std::size_t> next_share = 0;
  std::atomic<bool> stopped = false;
  // A thread costs more to start than a few shares take.
  run_workers(static_cast<int>(std::clamp<std::size_t>(shares / 4, 1, expanders_.size())), stopped,
              [&](int worker) {
                for (std::size_t share = next_share++; share < shares; share = next_share++) {
                  Harvest& harvest = harvests_[share];
                  StateId parent = kNone;
                  const Expander::Visit visit = [&](const Successor& next) {
                    note(parent, next, keep_edges, harvest);
                  };
                  try {
                    for (const auto& [id, asleep, zone] :
                         batch.subspan(share * kShare, std::min(kShare, batch.size() - share * kShare))) {
                      expanders_[worker]->expand(store_[parent = id], only, visit,
                                                 zone == store_.zone_number(id) ? asleep : Asleep{});
                    }
                  } catch (...) {
                    // Thrown in its turn, so that the first failure is the same for any number of threads.
                    harvest.failure = std::current_exception();
                    return;
                  }
                }
              });
  for (Harvest& harvest : std::span(harvests_).first(shares)) merge(harvest, keep_edges);
}

void Explorer::note(StateId parent, const Successor& next, bool keep_edges, Harvest& harvest) const {
  if (next.mistaken || !next.violated.empty())
    harvest.sightings.push_back({parent, next.counts, next.violated, next.mistaken, next.deadlocked});
  if (!next.has_state() || next.served) return;
  const Store::Key key = store_.find(next.state);
  const StateId cover = store_.cover(key, next.state.zone, next.counts || keep_edges, match(keep_edges));
  const std::size_t edge = next.label.empty() ? SIZE_MAX : harvest.edges.size();
  if (!next.label.empty()) harvest.edges.push_back({{parent, cover, next.ordinal}, next.label});
  if (cover != kNone) return;
  const std::array parts{key.clients == kNone ? next.state.clients : "",
                         key.servers == kNone ? next.state.servers : "", next.state.zone};
  harvest.found.push_back({parent,
                           key,
                           next.counts,
                           edge,
                           keep_edges ? Asleep{} : next.asleep,
                           harvest.words.size(),
                           {parts[0].size(), parts[1].size(), parts[2].size()}});
  for (const std::string_view part : parts) {
    const std::size_t start = harvest.words.size();
    harvest.words.resize(start + words_for(part.size()));
    part.copy(reinterpret_cast<char*>(harvest.words.data() + start), part.size());
  }
}

void Explorer::merge(Harvest& harvest, bool keep_edges) {
  if (harvest.failure) std::rethrow_exception(harvest.failure);
  for (const Harvest::Found& found : harvest.found) {
    const Bound* at = harvest.words.data() + found.start;
    const auto take = [&at](std::size_t size) {
      return std::string_view(reinterpret_cast<const char*>(std::exchange(at, at + words_for(size))), size);
    };
    const StateBytes state{take(found.sizes[0]), take(found.sizes[1]), take(found.sizes[2])};
    const Store::Key key = store_.complete(found.key, state);
    StateId id = store_.cover(key, state.zone, found.counts || keep_edges, match(keep_edges));
    if (const StateId fresh = store_.size(); id == kNone) {
      id = store_.add(key, state.zone, found.parent, found.counts, match(keep_edges));
      if (id == fresh) {
        const std::uint32_t zone = store_[id].zone == state.zone ? store_.zone_number(id) : kNone;
        (found.counts ? next_level_ : level_).push_back({id, found.asleep, zone});
      }
    }
    if (found.edge != SIZE_MAX) harvest.edges[found.edge].edge.to = id;
  }
  for (const auto& [edge, label] : harvest.edges) graph_.add(edge, label);
  for (const Sighting& sighting : harvest.sightings) {
    const auto is_alike = [&](const Sighting& other) {
      return other.violated == sighting.violated && other.mistaken == sighting.mistaken &&
             other.counts == sighting.counts && other.deadlocked == sighting.deadlocked;
    };
    if (std::ranges::count_if(sightings_, is_alike) < kSightingsEach) sightings_.push_back(sighting);
  }
  harvest.found.clear();
  harvest.words.clear();
  harvest.edges.clear();
  harvest.sightings.clear();
}

std::size_t Explorer::bytes() const {
  std::size_t total = store_.bytes() + registry_.bytes() + graph_.bytes() +
                      (level_.size() + next_level_.size()) * sizeof(Queued);
  for (const auto& expander : expanders_) total += expander->programs().bytes();
  return total;
}

Millis Explorer::longest_span() const {
  Millis longest{};
  for (const auto& expander : expanders_) longest = std::max(longest, expander->programs().longest_span());
  return longest;
}

std::vector<bool> Explorer::ran() const {
  std::vector<bool> anywhere;
  for (const auto& expander : expanders_) expander->programs().add_ran(anywhere);
  return anywhere;
}

Properties Explorer::exercised() const {
  Properties anywhere;
  for (const auto& expander : expanders_) anywhere |= expander->stage().exercised;
  return anywhere;
}

}  // namespace locklab::checking
