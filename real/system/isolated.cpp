#include "real/system/isolated.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "real/system/descriptor.hpp"

namespace locklab {
namespace {

[[noreturn]] void be_the_child(pid_t parent, const real::Descriptor& output,
                               const std::function<std::string()>& job) {
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(1);
  try {
    const std::string result = job();
    _exit(write(output.number(), result.data(), result.size()) == std::ssize(result) ? 0 : 1);
  } catch (const std::exception& error) {
    fmt::print(stderr, "locklab: {}\n", error.what());
  }
  _exit(1);
}

std::string contents_of(const real::Descriptor& file) {
  std::string bytes(static_cast<std::size_t>(lseek(file.number(), 0, SEEK_END)), '\0');
  real::checked(static_cast<int>(pread(file.number(), bytes.data(), bytes.size(), 0)), "read a result");
  return bytes;
}

}  // namespace

std::vector<std::optional<std::string>> run_isolated(std::size_t count, int at_once,
                                                     const std::function<std::string(std::size_t)>& job,
                                                     const std::function<void(std::size_t)>& done) {
  std::vector<std::optional<std::string>> results(count);
  std::map<pid_t, std::pair<std::size_t, real::Descriptor>> running;
  const pid_t parent = getpid();
  for (std::size_t next = 0; next < count || !running.empty();) {
    if (next < count && std::ssize(running) < at_once) {
      real::Descriptor output(memfd_create("result", 0), "make a file in memory");
      const pid_t child = real::checked(fork(), "start a process");
      if (child == 0) be_the_child(parent, output, [&] { return job(next); });
      running.try_emplace(child, next++, std::move(output));
      continue;
    }
    int status = 0;
    const auto ended =
        running.extract(real::checked(TEMP_FAILURE_RETRY(wait(&status)), "wait for a process"));
    if (!ended) continue;
    const auto& [number, output] = ended.mapped();
    if (status == 0) results[number] = contents_of(output);
    done(next - running.size());
  }
  return results;
}

}  // namespace locklab
