#include "sim/check/contention.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "model/support/overloaded.hpp"
#include "sim/random/sampling.hpp"

namespace locklab {
namespace {

class RivalCounter final : public Observer {
 public:
  explicit RivalCounter(int holders) : holders_(holders) {}

  void see(const Event& happened) override {
    using namespace event;
    std::visit(Overloaded{
                   [&](const Arrived& it) { arrive(it.thread); },
                   [&](const Spawned& it) { request_of_[place(it.thread)] = request_of_[place(it.parent)]; },
                   [&](const Entered& it) { enter(it); },
                   [&](const Refused& it) { refused_.insert(request_of_[place(it.thread)]); },
                   [&](const Ended& it) { unended_.erase({place(it.thread), rounds_[place(it.thread)]}); },
                   [](const auto&) {},
               },
               happened.what);
  }

  // A request that was refused, or still waits, has named no key. It wanted those that it gets in other runs.
  void end_run() {
    refused_.merge(unended_);
    for (auto& [key, wanted] : this_run_) {
      for (const Request& request : refused_) {
        if (ever_entered_.contains({request, key})) wanted.requests.insert(request);
      }
      const int rivals = static_cast<int>(wanted.requests.size());
      most_rivals_ = std::max(most_rivals_, rivals);
      contended_ = contended_ || rivals > (wanted.shared ? 1 : holders_);
    }
    this_run_.clear();
    refused_.clear();
    unended_.clear();
    rounds_.clear();
    request_of_.clear();
  }

  [[nodiscard]] int most_rivals() const { return most_rivals_; }
  [[nodiscard]] bool contended() const { return contended_; }

 private:
  using Place = std::pair<ClientId, int>;
  using Request = std::pair<Place, int>;  // its thread, and its round there
  struct Wanted {
    std::set<Request> requests;
    bool shared = false;
  };

  static Place place(ThreadId thread) { return {thread.client, thread.slot}; }

  void arrive(ThreadId thread) {
    unended_.insert(request_of_[place(thread)] = {place(thread), ++rounds_[place(thread)]});
  }

  void enter(const event::Entered& entered) {
    if (entered.thread.client == kSetupClient) return;
    const Request request = request_of_[place(entered.thread)];
    Wanted& wanted = this_run_[entered.key];
    wanted.requests.insert(request);
    wanted.shared = wanted.shared || entered.shared;
    ever_entered_.emplace(request, entered.key);
  }

  int holders_;
  int most_rivals_ = 0;
  bool contended_ = false;
  std::set<std::pair<Request, std::string>> ever_entered_;

  // The run in progress.
  std::map<std::string, Wanted> this_run_;
  std::set<Request> refused_;
  std::set<Request> unended_;
  std::map<Place, int> rounds_;
  std::map<Place, Request> request_of_;
};

}  // namespace

void reject_empty_proof(Result& result) {
  constexpr std::uint64_t kMostRuns = 2'000;
  constexpr std::int64_t kMostInstructions = 100'000'000;
  const auto finding = std::ranges::find(result.findings, Property::double_hold, &Finding::property);
  if (finding == result.findings.end() || finding->verdict == Verdict::violated ||
      finding->verdict == Verdict::unknown)
    return;
  const Scenario& scenario = result.scenario;
  RivalCounter counter(scenario.holders);
  sample_runs(with_allowance(result.design, kMostInstructions), scenario, kMostRuns, counter, [&] {
    counter.end_run();
    return !counter.contended() && (scenario.requests() > 1 || counter.most_rivals() == 0);
  });
  if (counter.contended()) return;
  const Limit cause = counter.most_rivals() == 0   ? Limit::no_entry
                      : counter.most_rivals() == 1 ? Limit::no_rivals
                                                   : Limit::too_few_rivals;
  *finding = {Property::double_hold, Verdict::unknown, std::nullopt, UnknownReason{cause}};
}

}  // namespace locklab
