#include "cli/io/check_meter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "real/system/memory_limit.hpp"
#include "reports/words/messages.hpp"
#include "sim/survey/endless.hpp"

namespace locklab::cli {
void CheckMeter::restart(std::string label) {
  label_ = std::move(label);
  start_ = std::chrono::steady_clock::now();
}

void CheckMeter::update(const CheckProgress& progress) {
  const auto now = std::chrono::steady_clock::now();
  // A search that starts over with a closer look counts from zero.
  if (progress.states < std::exchange(states_, progress.states)) start_ = now;
  show_verdicts();
  if (now == start_ || !line_.due()) return;
  const double rate = static_cast<double>(states_) / std::chrono::duration<double>(now - start_).count();
  line_.show(
      label_ +
      msg::kCheckProgress(states_, static_cast<std::uint64_t>(rate), resident_memory() >> 20U).in(language_));
}

void CheckMeter::settle(const Finding& finding) {
  unshown_verdicts_.push_back(
      msg::kSettled(plain(name(finding.property)), plain(name(finding.verdict))).in(language_));
  show_verdicts();
}

void CheckMeter::show_verdicts() {
  is_long_ = is_long_ || line_.due();
  if (!is_long_) return;
  for (const std::string& verdict : std::exchange(unshown_verdicts_, {})) line_.keep(verdict);
}

bool warn_if_endless(const Design& design, const Scenario& scenario) {
  const std::optional<Diagnostic> warning = endless_request(design, scenario);
  if (warning) note("locklab: " + warning->in(Language::en));
  return warning.has_value();
}

std::optional<ExitCode> confirm_for_real(Result& result, const RealReplay& real, const Outputs& outputs) {
  try {
    confirm_counterexamples(result, real);
  } catch (const Mismatch& mismatch) {
    result.findings.clear();
    result.real = real.stats();
    return outputs.show_mismatch(mismatch, result);
  }
  return std::nullopt;
}

}  // namespace locklab::cli
