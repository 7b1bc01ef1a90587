// A program that runs in the background with a temporary folder. Both go when this object does, and also
// when locklab is interrupted or killed.
//
// No signal handler could promise that. A small shell (reaper.sh) outside locklab's process group does: it
// waits for its input to end, then kills the program's process group and removes the folder.
#pragma once
#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "real/system/descriptor.hpp"

namespace locklab::real {

class Process {
 public:
  // Makes the folder, which only this user can enter.
  Process();
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  // Once only. `environment` is NAME=VALUE settings, laid over locklab's own.
  void start(const std::vector<std::string>& command, const std::vector<std::string>& environment);
  // The same for a program that is not ours, with its output and errors going to these terminals. Whatever
  // it starts ends with it too, though it be a daemon.
  void start_foreign(const std::vector<std::string>& command, const std::vector<std::string>& environment,
                     const std::string& output, const std::string& errors);
  [[nodiscard]] pid_t id() const { return program_; }
  // Ends this descendant too, even if it has left the program's process group.
  void adopt(pid_t descendant);

  // "exited with status 1" or "was killed by signal 9"; nothing while it runs.
  [[nodiscard]] std::optional<std::string> ending() const;
  // The last lines of its output and errors.
  [[nodiscard]] std::vector<std::string> log_tail() const;
  // Polls until `done`. Gives false if the program ends, or `timeout` runs out, first.
  bool await(Millis timeout, const std::function<bool()>& done) const;
  // "Its log ends: ...", for an error.
  [[nodiscard]] std::string log_text() const;

 private:
  // The program waits for a line on the result.
  Descriptor launch(const std::vector<std::string>& command, const std::vector<std::string>& environment,
                    const std::string& output, const std::string& errors);
  void stop();

  std::filesystem::path folder_;
  Descriptor lifeline_;  // the reaper's input
  pid_t reaper_ = 0;
  pid_t program_ = 0;
};

// The program of this name on PATH.
std::optional<std::filesystem::path> on_path(const std::string& name);
bool is_program(const std::filesystem::path& path);

}  // namespace locklab::real
