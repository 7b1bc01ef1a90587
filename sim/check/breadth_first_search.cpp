#include "sim/check/breadth_first_search.hpp"

#include <cstring>

#include "sim/run/workers.hpp"

namespace locklab::checking {
namespace {

constexpr std::size_t kBatch = 2048;
constexpr std::size_t kShare = 32;             // states that a thread takes at a time
constexpr std::ptrdiff_t kCandidatesEach = 8;  // of one kind in one level

constexpr std::size_t words_for(std::size_t bytes) { return (bytes + sizeof(Bound) - 1) / sizeof(Bound); }

}  // namespace

BreadthFirstSearch::BreadthFirstSearch(const Design& design, const CompiledDesign& compiled,
                                       const Scenario& scenario, const Precision& precision, int jobs)
    : successors_(kBatch / kShare) {
  for (int job = 0; job < jobs; ++job)
    expanders_.push_back(std::make_unique<Expander>(design, compiled, scenario, precision, registry_));
}

// Latency can shift one loop against another by a millisecond a turn, almost without end. Hence the widening.
Store::Match BreadthFirstSearch::match(bool keep_edges) const {
  const Precision& precision = expanders_.front()->precision();
  if (precision.reductions.abstraction) return keep_edges ? Store::Match::widen : Store::Match::hull;
  return keep_edges && !precision.subsumes ? Store::Match::equal : Store::Match::replace;
}

std::vector<StateId> BreadthFirstSearch::start() {
  std::vector<StateId> roots;
  expander().start([&](const Successor& first) {
    roots.push_back(
        store_.add(store_.complete({}, first.state), first.state.zone, kNone, false, Store::Match::equal));
  });
  return roots;
}

bool BreadthFirstSearch::explore(const Task& task) {
  graph_.clear();
  candidates_.clear();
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
  if (level_.empty()) return task.after_level(std::exchange(candidates_, {}));
  while (!level_.empty()) {
    for (batch.clear(); !level_.empty() && batch.size() < kBatch; level_.pop_front()) {
      if (store_.status(level_.front().id) == Store::Status::superseded) continue;
      store_.set_status(level_.front().id, Store::Status::expanded);
      batch.push_back(level_.front());
    }
    expand_batch(batch, std::nullopt, task.keep_edges);
    const bool go_on = task.after_batch();
    if (go_on && !level_.empty()) continue;
    if (!task.after_level(std::exchange(candidates_, {})) || !go_on) return false;
    level_.swap(next_level_);
    for (const Queued& next : level_) {
      if (store_.status(next.id) == Store::Status::deferred) store_.set_status(next.id, Store::Status::due);
    }
  }
  return true;
}

void BreadthFirstSearch::expand_batch(std::span<const Queued> batch, std::optional<Move> only,
                                      bool keep_edges) {
  const std::size_t shares = (batch.size() + kShare - 1) / kShare;
  std::atomic<std::size_t> next_share = 0;
  std::atomic<bool> stopped = false;
  // A thread costs more to start than a few shares take.
  run_workers(static_cast<int>(std::clamp<std::size_t>(shares / 4, 1, expanders_.size())), stopped,
              [&](int worker) {
                for (std::size_t share = next_share++; share < shares; share = next_share++) {
                  SuccessorBatch& successors = successors_[share];
                  StateId parent = kNone;
                  const Expander::Visit visit = [&](const Successor& next) {
                    note(parent, next, keep_edges, successors);
                  };
                  try {
                    for (const auto& [id, sleep_set, zone] :
                         batch.subspan(share * kShare, std::min(kShare, batch.size() - share * kShare))) {
                      expanders_[worker]->expand(store_[parent = id], only, visit,
                                                 zone == store_.zone_number(id) ? sleep_set : SleepSet{});
                    }
                  } catch (...) {
                    // Thrown in its turn, so that the first failure is the same for any number of threads.
                    successors.failure = std::current_exception();
                    return;
                  }
                }
              });
  for (SuccessorBatch& successors : std::span(successors_).first(shares)) merge(successors, keep_edges);
}

void BreadthFirstSearch::note(StateId parent, const Successor& next, bool keep_edges,
                              SuccessorBatch& successors) const {
  if (next.mistaken || !next.violated.empty())
    successors.candidates.push_back({parent, next.counts, next.violated, next.mistaken, next.deadlocked});
  if (!next.has_state() || next.served) return;
  const Store::Key key = store_.find(next.state);
  const StateId cover = store_.cover(key, next.state.zone, next.counts || keep_edges, match(keep_edges));
  const std::size_t edge = next.label.empty() ? SIZE_MAX : successors.edges.size();
  if (!next.label.empty()) successors.edges.push_back({{parent, cover, next.ordinal}, next.label});
  if (cover != kNone) return;
  const std::array parts{key.clients == kNone ? next.state.clients : "",
                         key.servers == kNone ? next.state.servers : "", next.state.zone};
  successors.found.push_back({parent,
                              key,
                              next.counts,
                              edge,
                              keep_edges ? SleepSet{} : next.sleep_set,
                              successors.words.size(),
                              {parts[0].size(), parts[1].size(), parts[2].size()}});
  for (const std::string_view part : parts) {
    const std::size_t start = successors.words.size();
    successors.words.resize(start + words_for(part.size()));
    part.copy(reinterpret_cast<char*>(successors.words.data() + start), part.size());
  }
}

void BreadthFirstSearch::merge(SuccessorBatch& successors, bool keep_edges) {
  if (successors.failure) std::rethrow_exception(successors.failure);
  for (const SuccessorBatch::Found& found : successors.found) {
    const Bound* at = successors.words.data() + found.start;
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
        (found.counts ? next_level_ : level_).push_back({id, found.sleep_set, zone});
      }
    }
    if (found.edge != SIZE_MAX) successors.edges[found.edge].edge.to = id;
  }
  for (const auto& [edge, label] : successors.edges) graph_.add(edge, label);
  for (const CandidateViolation& candidate : successors.candidates) {
    const auto is_alike = [&](const CandidateViolation& other) {
      return other.violated == candidate.violated && other.mistaken == candidate.mistaken &&
             other.counts == candidate.counts && other.deadlocked == candidate.deadlocked;
    };
    if (std::ranges::count_if(candidates_, is_alike) < kCandidatesEach) candidates_.push_back(candidate);
  }
  successors.found.clear();
  successors.words.clear();
  successors.edges.clear();
  successors.candidates.clear();
}

std::size_t BreadthFirstSearch::bytes() const {
  std::size_t total = store_.bytes() + registry_.bytes() + graph_.bytes() +
                      (level_.size() + next_level_.size()) * sizeof(Queued);
  for (const auto& expander : expanders_) total += expander->programs().bytes();
  return total;
}

Millis BreadthFirstSearch::longest_span() const {
  Millis longest{};
  for (const auto& expander : expanders_) longest = std::max(longest, expander->programs().longest_span());
  return longest;
}

std::vector<bool> BreadthFirstSearch::ran() const {
  std::vector<bool> anywhere;
  for (const auto& expander : expanders_) expander->programs().add_ran(anywhere);
  return anywhere;
}

Properties BreadthFirstSearch::exercised() const {
  Properties anywhere;
  for (const auto& expander : expanders_) anywhere |= expander->context().exercised;
  return anywhere;
}

}  // namespace locklab::checking
