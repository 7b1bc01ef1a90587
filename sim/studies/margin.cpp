#include "sim/studies/margin.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "model/support/error.hpp"
#include "model/support/suggest.hpp"
#include "model/support/text.hpp"
#include "sim/survey/survey.hpp"

namespace locklab::err {

constexpr DiagnosticId<3> kEmptyRange{
    "{0} from {1} to {2} leaves nothing to vary: make --from less than --to",
    "{0} 从 {1} 到 {2} 没有可变的范围：请让 --from 小于 --to"};
constexpr DiagnosticId<3> kRangeTooWide{
    "a count is checked one by one, and {0} to {1} is over {2} values: bring --from and --to closer",
    "数量是逐个检查的，而 {0} 到 {1} 超过了 {2} 个值：请缩小 --from 和 --to 的范围"};
constexpr DiagnosticId<2> kNoSuchNumericSetting{"there is no count or duration named {0}: {1}",
                                                "没有名为 {0} 的数量或时长：{1}"};
constexpr DiagnosticId<1> kLeaseNotRead{
    "{0} never reads the lease, so --vary lease would change none of its times: write lock.ttl in place of "
    "its own TTL, or use --vary work to find how much work that TTL covers",
    "{0} 从不读取租约，所以 --vary lease 不会改变它的任何时间：请用 lock.ttl 代替它自己的 TTL，或用 --vary "
    "work 看这个 TTL 能覆盖多长的业务"};

}  // namespace locklab::err

namespace locklab {
namespace {

Verdict worst_verdict(const Result& result) {
  if (first_violation(result) != nullptr) return Verdict::violated;
  const auto is_open = [](const Finding& it) {
    return it.verdict == Verdict::unknown && !is_empty_proof(it);
  };
  return std::ranges::any_of(result.findings, is_open) ? Verdict::unknown : Verdict::holds;
}

// One client cannot hold a lock twice, and that is a fair side of a margin. But if no value put the lock to
// the test, there is no answer.
void judge_empty_proofs(Margin& margin) {
  const auto is_empty = [](const MarginProbe& probe) {
    return std::ranges::any_of(probe.result.findings, is_empty_proof);
  };
  const bool all_empty = !margin.flip && std::ranges::all_of(margin.probes, is_empty);
  for (MarginProbe& probe : margin.probes) {
    if (all_empty && probe.verdict == Verdict::holds) probe.verdict = Verdict::unknown;
    const bool is_shown = probe.value == margin.shown().value;
    for (Finding& finding : probe.result.findings) {
      if (probe.verdict == Verdict::holds && !is_shown && is_empty_proof(finding))
        finding = {finding.property, Verdict::holds};
    }
  }
}

Margin margin_range(const NumericSetting& setting, std::int64_t given, const MarginOptions& options) {
  Margin margin{.setting = setting,
                .from = options.from.value_or(setting.least),
                .to = options.to.value_or(setting.most)};
  if (margin.from >= margin.to) {
    throw InputError(err::kEmptyRange(setting.name, setting.text(margin.from), setting.text(margin.to)));
  }
  margin.start = std::clamp(options.guess.value_or(given), margin.from, margin.to);
  if (setting.is_duration) return margin;
  if (!options.from) margin.from = std::max(margin.from, margin.start - kCountReach);
  if (!options.to) margin.to = std::min(margin.to, margin.start + kCountReach);
  if (margin.to - margin.from >= kMostCounts) {
    throw InputError(err::kRangeTooWide(margin.from, margin.to, kMostCounts));
  }
  return margin;
}

class MarginSearch {
 public:
  MarginSearch(const Design& design, const Scenario& scenario, const NumericSetting& setting,
               const MarginOptions& options)
      : design_(design),
        options_(options),
        settings_(settings_for(scenario)),
        margin_(margin_range(setting, setting.read(scenario), options)) {
    settings_["work"] = duration_text(scenario.work);
  }

  Margin run() {
    if (const Verdict first = probe(margin_.start); first != Verdict::unknown) gallop(first);
    if (margin_.flip) bisect(*margin_.flip);
    judge_empty_proofs(margin_);
    std::ranges::sort(margin_.probes, {}, &MarginProbe::value);
    return std::move(margin_);
  }

 private:
  // An unknown verdict ends its side: what lies further out is seldom cheaper.
  void gallop(Verdict first) {
    struct Side {
      std::int64_t reached;
      std::int64_t end;
    };
    std::array sides{Side{margin_.start, margin_.from}, Side{margin_.start, margin_.to}};
    const auto is_open = [](const Side& side) { return side.reached != side.end; };
    while (std::ranges::any_of(sides, is_open)) {
      for (Side& side : sides) {
        if (!is_open(side)) continue;
        const std::int64_t next = step(side.reached, side.end);
        const Verdict verdict = probe(next);
        if (verdict == first) {
          side.reached = next;
        } else if (verdict != Verdict::unknown) {
          margin_.flip = {side.reached, next};
          if (first == Verdict::violated) margin_.flip = {next, side.reached};
          return;
        } else if (options_.check.interrupted != nullptr && *options_.check.interrupted) {
          return;
        } else {
          side.end = side.reached;
        }
      }
    }
  }

  [[nodiscard]] std::int64_t step(std::int64_t value, std::int64_t end) const {
    if (!margin_.setting.is_duration) return end < value ? value - 1 : value + 1;
    if (options_.guess) {
      const std::int64_t stride = std::max<std::int64_t>(1, std::abs(value - margin_.start));
      return end < value ? std::max(end, value - stride) : std::min(end, value + stride);
    }
    return end < value ? std::max(end, value / 2) : std::clamp(value * 2, value + 1, end);
  }

  void bisect(Margin::Flip& flip) {
    while (!flip.exact()) {
      const std::int64_t middle = std::midpoint(flip.holds, flip.violated);
      const Verdict verdict = probe(middle);
      if (verdict == Verdict::unknown) return;
      (verdict == Verdict::holds ? flip.holds : flip.violated) = middle;
    }
  }

  Verdict probe(std::int64_t value) {
    if (options_.before_probe) options_.before_probe(value);
    settings_[std::string(margin_.setting.name)] = margin_.setting.text(value);
    CheckOptions limits = options_.check;
    std::atomic<bool> is_violated = false;
    if (options_.stops_at_violation) {
      limits.interrupted = &is_violated;
      limits.settled = [&](const Finding& it) {
        is_violated = is_violated || it.verdict == Verdict::violated;
      };
    }
    Result result = check(design_, make_scenario(settings_), limits);
    const Verdict verdict = worst_verdict(result);
    margin_.probes.push_back({value, verdict, std::move(result)});
    return verdict;
  }

  const Design& design_;
  const MarginOptions& options_;
  Settings settings_;
  Margin margin_;
};

}  // namespace

const MarginProbe& Margin::at(std::int64_t value) const {
  const auto found = std::ranges::find(probes, value, &MarginProbe::value);
  ensure(found != probes.end(), "the value was probed");
  return *found;
}

bool Margin::blocked() const {
  return flip ? !flip->exact() : std::ranges::count(probes, Verdict::unknown, &MarginProbe::verdict) > 0;
}

NumericSetting numeric_setting_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const NumericSetting& setting : numeric_settings()) {
    if (setting.name == folded(name)) return setting;
    names.push_back(setting.name);
  }
  throw InputError(err::kNoSuchNumericSetting(excerpt(name), suggest(name, names)));
}

Margin find_margin(const Design& design, const Scenario& scenario, const NumericSetting& setting,
                   const MarginOptions& options) {
  if (setting.name == "lease" && !fit_to_design(design, scenario).lease_is_read) {
    throw InputError(err::kLeaseNotRead(design.file));
  }
  return MarginSearch(design, scenario, setting, options).run();
}

}  // namespace locklab
