#include "cli/io/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kCannotPrint{"cannot write to standard output: {0}", "无法写入标准输出：{0}"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kEraseLine = "\r\x1b[K";

// If standard error fails, there is nowhere left to say so.
void to_standard_error(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw InputError(err::kCannotPrint(std::generic_category().message(errno)));
  }
}

void note(std::string_view line) { to_standard_error(fmt::format("{}\n", line)); }

StatusLine::StatusLine() : terminal_(isatty(STDERR_FILENO) != 0), due_(Clock::now() + 1s) {}

StatusLine::~StatusLine() {
  if (terminal_ && shown_) to_standard_error(kEraseLine);
}

void StatusLine::show(std::string_view text) {
  due_ = Clock::now() + (terminal_ ? 100ms : 5000ms);
  shown_ = true;
  to_standard_error(fmt::format("{}{}{}", terminal_ ? kEraseLine : "", text, terminal_ ? "" : "\n"));
}

void StatusLine::keep(std::string_view line) const {
  to_standard_error(fmt::format("{}{}\n", terminal_ ? kEraseLine : "", line));
}

void Progress::update(std::uint64_t done) {
  if (line_.due()) line_.show(fmt::format("{} / {} {}", done, total_, unit_));
}

}  // namespace locklab::cli
