#include "real/probe/terminal.hpp"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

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

bool Terminal::read(std::vector<std::string>& lines, bool last) {
  constexpr std::size_t kLongestLine = 500;
  constexpr int kMostReads =
      64;  // more than a terminal holds, and an end to a program that never stops writing
  std::array<char, 4096> bytes{};
  int reads = 0;
  for (ssize_t size = 0;
       reads < kMostReads && (size = ::read(ours_.number(), bytes.data(), bytes.size())) > 0; ++reads) {
    for (const char byte : std::string_view(bytes.data(), static_cast<std::size_t>(size))) {
      if (byte == '\n') lines.push_back(std::exchange(line_, {}));
      if (byte != '\n' && byte != '\r' && line_.size() < kLongestLine) line_ += byte;
    }
  }
  if (last && !line_.empty()) lines.push_back(std::exchange(line_, {}));
  return reads > 0;
}

}  // namespace locklab::probe
