#include "real/probe/terminal.hpp"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include "real/probe/preload/page.h"

namespace locklab::probe {

Terminal::Terminal() : ours_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK), "open a terminal") {
  std::array<char, 64> name{};
  real::checked(unlockpt(ours_.number()), "open a terminal");
  ptsname_r(ours_.number(), name.data(), name.size());
  path_ = name.data();
  theirs_ = real::Descriptor(open(name.data(), O_RDWR | O_NOCTTY | O_CLOEXEC), "open a terminal");
  termios settings{};
  cfmakeraw(&settings);
  tcsetattr(theirs_.number(), TCSANOW, &settings);
}

bool Terminal::read(std::vector<PrintedLine>& lines, bool last) {
  // More than a terminal holds, and an end to a program that never stops writing.
  constexpr int kMostReads = 64;
  std::array<char, 4096> bytes{};
  int reads = 0;
  for (ssize_t size = 0;
       reads < kMostReads && (size = ::read(ours_.number(), bytes.data(), bytes.size())) > 0; ++reads) {
    for (const char byte : std::string_view(bytes.data(), static_cast<std::size_t>(size))) take(byte, lines);
  }
  if (last) std::ranges::move(std::exchange(begun_, {}), std::back_inserter(lines));
  return reads > 0;
}

// Bytes of an unknown thread go on with the latest line, and any thread may go on with theirs.
void Terminal::take(char byte, std::vector<PrintedLine>& lines) {
  constexpr std::size_t kLongestLine = 500;
  if (is_in_tag_) return take_in_tag(byte);
  if (byte == LOCKLAB_TAG_BEGINS) {
    tag_ = {};
    is_in_tag_ = true;
    return;
  }
  const auto own = std::find_if(begun_.rbegin(), begun_.rend(), [&](const PrintedLine& it) {
    return it.thread == tag_.thread || it.thread == 0 || tag_.thread == 0;
  });
  if (own == begun_.rend()) {
    begun_.push_back(tag_);
  } else {
    std::rotate(own.base() - 1, own.base(), begun_.end());
  }
  std::string& text = begun_.back().text;
  if (byte != '\n' && byte != '\r' && text.size() < kLongestLine) text += byte;
  if (byte != '\n') return;
  lines.push_back(std::move(begun_.back()));
  begun_.pop_back();
}

void Terminal::take_in_tag(char byte) {
  constexpr pid_t kMostIds = 10'000'000;
  if (byte >= '0' && byte <= '9' && tag_.thread < kMostIds) {
    tag_.thread = 10 * tag_.thread + (byte - '0');
  } else if (byte == LOCKLAB_TAG_OF_LOOP) {
    tag_.by_event_loop = true;
  } else {
    is_in_tag_ = false;
  }
}

}  // namespace locklab::probe
