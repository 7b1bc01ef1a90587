#include "real/system/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>
#include <sstream>
#include <thread>

#include "model/support/embedded.hpp"
#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kNoTemporaryFolder{
    "cannot make a folder in {0}: {1}; set TMPDIR to a folder that you can write to",
    "无法在 {0} 中创建文件夹：{1}；请把 TMPDIR 设为可写的文件夹"};

}  // namespace locklab::err

namespace locklab {
std::span<const EmbeddedFile> reaper_script();
}  // namespace locklab

namespace locklab::real {
namespace {

using Strings = std::vector<std::string>;

// It waits for word that the reaper knows its group, so at no moment does a program run that the reaper would
// miss. It must not have the lifeline itself: if it were stopped, the reaper would wait for ever.
constexpr const char* kLauncher = R"(read -r _ && exec "$@" </dev/null)";

// The name is chosen before the folder is made, so that the reaper can be told of it first.
std::filesystem::path unused_folder_name() {
  const char* parent = std::getenv("TMPDIR");
  std::random_device random;
  return std::filesystem::absolute(parent != nullptr && *parent != '\0' ? parent : "/tmp") /
         fmt::format("locklab-{:08x}{:08x}", random(), random());
}

Strings over_own_environment(Strings settings) {
  for (char** own = environ; *own != nullptr; ++own) {
    const std::string_view name(*own, std::strcspn(*own, "=") + 1);
    if (std::ranges::none_of(settings, [&](const std::string& set) { return set.starts_with(name); }))
      settings.emplace_back(*own);
  }
  return settings;
}

std::vector<char*> pointers_to(Strings& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

// The shell gets a session of its own, which neither Ctrl-C nor a signal to locklab's group reaches.
pid_t spawn_shell(std::string_view script, Strings arguments, const Strings& settings,
                  const Descriptor& input, const std::string& output, const std::string& errors) {
  arguments.insert(arguments.begin(), {"sh", "-c", std::string(script), "sh"});
  Strings environment = over_own_environment(settings);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input.number(), STDIN_FILENO);
  constexpr int kFlags = O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY;
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(), kFlags, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors.c_str(), kFlags, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  pid_t shell = 0;
  const int failure = posix_spawn(&shell, "/bin/sh", &files, &attributes, pointers_to(arguments).data(),
                                  pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  errno = failure;
  return checked(failure == 0 ? shell : -1, "start /bin/sh");
}

}  // namespace

Process::Process() : folder_(unused_folder_name()) {
  Descriptor input;
  std::tie(lifeline_, input) = socket_pair(SOCK_STREAM);
  reaper_ = spawn_shell(reaper_script().front().text, {}, {"KEPT_FOLDER=" + folder_.string()}, input,
                        "/dev/null", "/dev/null");
  if (mkdir(folder_.c_str(), S_IRWXU) == 0) return;
  const std::string cause = std::generic_category().message(errno);
  stop();
  throw InputError(err::kNoTemporaryFolder(folder_.parent_path().string(), cause));
}

Process::~Process() { stop(); }

// The program is reaped last: until then no other process can get the id that the reaper kills.
void Process::stop() {
  lifeline_ = Descriptor();
  for (const pid_t child : {reaper_, program_})
    if (child != 0) TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
}

void Process::start(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
  send_all(launch(command, environment, folder_ / "log", folder_ / "log"), "\n");
}

// The mark is a limit that Linux keeps and does not enforce. A child inherits it whatever its session and its
// environment.
void Process::start_foreign(const std::vector<std::string>& command,
                            const std::vector<std::string>& environment, const std::string& output,
                            const std::string& errors) {
  const Descriptor go_ahead = launch(command, environment, output, errors);
  std::random_device random;
  const rlim_t mark = std::uniform_int_distribution<rlim_t>(rlim_t{1} << 40U, rlim_t{1} << 62U)(random);
  const rlimit marked{mark, mark};
  if (prlimit(program_, RLIMIT_LOCKS, &marked, nullptr) == 0)
    send_all(lifeline_, fmt::format("locks={}\n", mark));
  send_all(go_ahead, "\n");
}

Descriptor Process::launch(const std::vector<std::string>& command,
                           const std::vector<std::string>& environment, const std::string& output,
                           const std::string& errors) {
  ensure(program_ == 0, "a process is started once");
  auto [go_ahead, input] = socket_pair(SOCK_STREAM);
  program_ = spawn_shell(kLauncher, command, environment, input, output, errors);
  checked(send_all(lifeline_, fmt::format("-{}\n", program_)) ? 0 : -1, "reach the shell that cleans up");
  return std::move(go_ahead);
}

void Process::adopt(pid_t descendant) {
  if (descendant > 0 && getpgid(descendant) != program_) send_all(lifeline_, fmt::format("{}\n", descendant));
}

std::optional<std::string> Process::ending() const {
  siginfo_t ended{};
  if (waitid(P_PID, static_cast<id_t>(program_), &ended, WEXITED | WNOHANG | WNOWAIT) != 0) return "ended";
  if (ended.si_pid == 0) return std::nullopt;
  return fmt::format("{} {}", ended.si_code == CLD_EXITED ? "exited with status" : "was killed by signal",
                     ended.si_status);
}

std::vector<std::string> Process::log_tail() const {
  constexpr std::size_t kLines = 10;
  constexpr std::streamoff kBytes = 2000;
  std::ifstream log(folder_ / "log", std::ios::ate);
  log.seekg(std::max<std::streamoff>(0, log.tellg() - kBytes));
  std::vector<std::string> lines;
  for (std::string line; std::getline(log, line);) {
    if (line.empty()) continue;
    if (lines.size() == kLines) lines.erase(lines.begin());
    lines.push_back(line);
  }
  return lines;
}

bool Process::await(Millis timeout, const std::function<bool()>& done) const {
  using namespace std::chrono_literals;
  // Pauses are counted in place of the time, so that Ctrl-Z and a busy machine are not blamed on the server.
  for (std::chrono::microseconds waited{}; !done();) {
    if (ending() || waited > timeout) return false;
    const auto pause = 50us + waited / 8;
    std::this_thread::sleep_for(pause);
    waited += pause;
  }
  return true;
}

std::string Process::log_text() const {
  const std::vector<std::string> log = log_tail();
  return log.empty() ? "Its log is empty." : fmt::format("Its log ends:\n  {}", fmt::join(log, "\n  "));
}

bool is_program(const std::filesystem::path& path) {
  return access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path);
}

std::optional<std::filesystem::path> on_path(const std::string& name) {
  const char* variable = std::getenv("PATH");
  std::istringstream folders(variable != nullptr ? variable : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path candidate = std::filesystem::path(folder) / name;
    if (is_program(candidate)) return std::filesystem::absolute(candidate);
  }
  return std::nullopt;
}

}  // namespace locklab::real
