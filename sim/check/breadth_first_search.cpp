#include "sim/check/breadth_first_search.hpp"

#include "sim/run/elapsed.hpp"
#include "sim/run/workers.hpp"

namespace locklab::checking {
namespace {

constexpr std::size_t kBatch = 2048;
constexpr std::size_t kLargestShare = 32;      // states that a thread takes at a time
constexpr double kSecondsForAThread = 200e-6;  // of work; less does not pay for its start
constexpr int kSharesAhead = 32;               // of the store, for each thread
constexpr std::ptrdiff_t kCandidatesEach = 8;  // of one kind in one level

}  // namespace

BreadthFirstSearch::BreadthFirstSearch(const Design& design, const CompiledDesign& compiled,
                                       const Scenario& scenario, const Precision& precision, int jobs)
    : successors_(jobs == 1 ? 1 : kSharesAhead * jobs) {
  if (precision.merges_gently) store_.merge_gently();
  for (int job = 0; job < jobs; ++job) {
    if (job == 0 || !precision.reductions.memo) memos_.emplace_back(precision.reductions.memo);
    expanders_.push_back(
        std::make_unique<Expander>(design, compiled, scenario, precision, registry_, shapes_, memos_.back()));
  }
}

// Latency can shift one loop against another by a millisecond a turn, almost without end. Hence the widening.
Store::Match BreadthFirstSearch::match(bool keep_edges) const {
  const Precision& precision = expanders_.front()->precision();
  if (precision.reductions.abstraction) {
    // A reading that is kept from turn to turn of a loop would age in steps, all the way to the horizon.
    const Store::Match for_safety =
        precision.horizon > Millis{} ? Store::Match::widen_late : Store::Match::hull;
    return keep_edges ? Store::Match::widen : for_safety;
  }
  return keep_edges && !precision.subsumes ? Store::Match::equal : Store::Match::replace;
}

std::vector<StateId> BreadthFirstSearch::start() {
  std::vector<StateId> roots;
  expander().start([&](const Successor& first) {
    const Store::Key key = store_.intern(first.state, Store::Hashes::of(first.state));
    roots.push_back(store_.add(key, store_.latest(key), first.state.zone, kNone, false, Store::Match::equal));
  });
  return roots;
}

bool BreadthFirstSearch::explore(const Task& task) {
  graph_.clear();
  candidates_.clear();
  level_.clear();
  next_level_.clear();
  if (!task.first_move) {
    for (const StateId root : task.roots) level_.push_back({root});
  }
  for (std::size_t at = 0; task.first_move && at < task.roots.size();) {
    for (batch_.clear(); at < task.roots.size() && batch_.size() < kBatch; ++at)
      batch_.push_back({store_.texts(task.roots[at]), task.roots[at]});
    expand_batch(task.first_move, task.keep_edges);
    if (!task.after_batch()) return false;
  }
  if (level_.empty()) return task.after_level(std::exchange(candidates_, {}));
  while (!level_.empty()) {
    take_batch();
    expand_batch(std::nullopt, task.keep_edges);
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

void BreadthFirstSearch::take_batch() {
  for (batch_.clear(); !level_.empty() && batch_.size() < kBatch; level_.pop_front()) {
    const auto& [id, sleep_set, zone] = level_.front();
    if (store_.status(id) == Store::Status::superseded) continue;
    store_.set_status(id, Store::Status::expanded);
    batch_.push_back({store_.texts(id), id, zone == store_.zone_number(id) ? sleep_set : SleepSet{}});
  }
}

void BreadthFirstSearch::expand_batch(std::optional<Move> only, bool keep_edges) {
  // A state takes a hundred times as long while its steps are new, so the last batch says what is worth
  // sharing.
  const auto start = std::chrono::steady_clock::now();
  const double seconds = seconds_a_state_ * static_cast<double>(batch_.size());
  const auto threads =
      static_cast<int>(std::clamp(seconds / kSecondsForAThread, 1.0, static_cast<double>(expanders_.size())));
  const std::size_t share_size =
      threads == 1 ? kLargestShare : std::clamp<std::size_t>(batch_.size() / 8 / threads, 1, kLargestShare);
  const std::size_t shares = (batch_.size() + share_size - 1) / share_size;
  const auto expand = [&](int worker, std::size_t share) {
    SuccessorBatch& successors = successors_[share % successors_.size()];
    StateId parent = kNone;
    const Expander::Visit visit = [&](const Successor& next) { successors.add(parent, next); };
    try {
      for (const Input& input : std::span(batch_).subspan(
               share * share_size, std::min(share_size, batch_.size() - share * share_size))) {
        if (&input != &batch_.back()) (&input)[1].state.prefetch();
        parent = input.id;
        expanders_[worker]->expand(input.state.bytes(), only, visit, input.sleep_set);
      }
    } catch (...) {
      // Thrown in its turn, so that the failure and the states before it are the same for any shares.
      successors.failure = std::current_exception();
    }
  };

  const SharedMemo::Sharing sharing(memos_.front(), threads > 1 && memos_.size() == 1);
  run_pipeline(threads, shares, successors_.size(), expand,
               [&](std::size_t share) { merge(successors_[share % successors_.size()], keep_edges); });
  if (!batch_.empty()) seconds_a_state_ = seconds_since(start) * threads / static_cast<double>(batch_.size());
}

void BreadthFirstSearch::SuccessorBatch::add(StateId parent, const Successor& next) {
  if (next.mistaken || !next.violated.empty())
    candidates.push_back({parent, next.counts, next.violated, next.mistaken, next.deadlocked});
  if (!next.has_state() || next.served) return;
  Found& one = found.emplace_back();
  one.hashes = Store::Hashes::of(next.state);
  one.parent = parent;
  one.ordinal = next.ordinal;
  one.sleep_set = next.sleep_set;
  one.counts = next.counts;
  one.start = static_cast<std::uint32_t>(bytes_used);
  const std::array<std::string_view, 4> pieces{next.state.zone, next.state.clients, next.state.servers,
                                               next.label};
  bytes_used += pieces[0].size() + pieces[1].size() + pieces[2].size() + pieces[3].size();
  if (bytes.size() < bytes_used) bytes.resize(2 * bytes_used);
  char* out = &bytes[one.start];
  for (std::size_t place = 0; place < pieces.size(); ++place) {
    one.sizes[place] = static_cast<std::uint32_t>(pieces[place].size());
    out += pieces[place].copy(out, pieces[place].size());
  }
}

StateBytes BreadthFirstSearch::SuccessorBatch::state_of(const Found& one) const {
  const char* zone = &bytes[one.start];
  const char* clients = zone + one.sizes[0];
  return {{clients, one.sizes[1]}, {clients + one.sizes[1], one.sizes[2]}, {zone, one.sizes[0]}};
}

// Each loop fetches what the next will look up.
void BreadthFirstSearch::merge(SuccessorBatch& successors, bool keep_edges) {
  const Store::Match how = match(keep_edges);
  for (const SuccessorBatch::Found& found : successors.found) store_.prefetch_slots(found.hashes);
  for (const SuccessorBatch::Found& found : successors.found) store_.prefetch_texts(found.hashes);
  for (SuccessorBatch::Found& found : successors.found) {
    found.key = store_.intern(successors.state_of(found), found.hashes);
    store_.prefetch_slot(found.key);
  }
  for (const SuccessorBatch::Found& found : successors.found) store_.prefetch_zone(found.key);
  for (const SuccessorBatch::Found& found : successors.found) {
    const StateBytes state = successors.state_of(found);
    const StateId latest = store_.latest(found.key);
    StateId id = store_.cover(latest, state.zone, found.counts || keep_edges, how);
    if (const StateId fresh = store_.size(); id == kNone) {
      id = store_.add(found.key, latest, state.zone, found.parent, found.counts, how);
      const bool is_widened =
          how >= Store::Match::hull && latest != kNone && store_.zone_of(id) != state.zone;
      if (id == fresh)
        (found.counts ? next_level_ : level_)
            .push_back({id, keep_edges || is_widened ? SleepSet{} : found.sleep_set, store_.zone_number(id)});
    }
    if (found.sizes[3] > 0)
      graph_.add({found.parent, id, found.ordinal},
                 {state.servers.data() + state.servers.size(), found.sizes[3]});
  }
  for (const CandidateViolation& candidate : successors.candidates) keep_candidate(candidate);
  successors.found.clear();
  successors.bytes_used = 0;
  successors.candidates.clear();
  if (successors.failure) std::rethrow_exception(successors.failure);
}

void BreadthFirstSearch::keep_candidate(const CandidateViolation& candidate) {
  const auto is_alike = [&](const CandidateViolation& other) {
    return other.violated == candidate.violated && other.mistaken == candidate.mistaken &&
           other.counts == candidate.counts && other.deadlocked == candidate.deadlocked;
  };
  if (std::ranges::count_if(candidates_, is_alike) < kCandidatesEach) candidates_.push_back(candidate);
}

std::size_t BreadthFirstSearch::bytes() const {
  std::size_t total = store_.bytes() + registry_.bytes() + shapes_.bytes() + graph_.bytes() +
                      (level_.size() + next_level_.size()) * sizeof(Queued);
  for (const auto& expander : expanders_) total += expander->bytes();
  for (const SharedMemo& memo : memos_) total += memo.bytes();
  return total;
}

bool BreadthFirstSearch::has_leaked_symbols() const {
  return std::ranges::any_of(expanders_, [](const auto& expander) { return expander->has_leaked_symbols(); });
}

bool BreadthFirstSearch::keeps_foreign_tokens() const {
  return std::ranges::any_of(
      expanders_, [](const auto& expander) { return expander->programs().keeps_foreign_tokens(); });
}

std::set<StrangersWrite> BreadthFirstSearch::writes_seen() const {
  std::set<StrangersWrite> anywhere;
  for (const auto& expander : expanders_)
    anywhere.insert(expander->context().writes_seen.begin(), expander->context().writes_seen.end());
  return anywhere;
}

OutsidersKeys BreadthFirstSearch::keys_seen() const {
  OutsidersKeys anywhere;
  for (const auto& expander : expanders_) anywhere.add(expander->context().keys_seen);
  return anywhere;
}

Millis BreadthFirstSearch::longest_span() const {
  Millis longest{};
  for (const auto& expander : expanders_) longest = std::max(longest, expander->context().longest_span);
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
