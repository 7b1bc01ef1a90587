// What the tests of real servers share: a scratch folder, wrapper scripts, and waiting for a condition.
#pragma once
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace locklab::real {

class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder() { std::filesystem::remove_all(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // An executable shell script. In its `body`, "$redis" is the installed server and "$here" is this folder.
  [[nodiscard]] std::string script(const std::string& body) const;
  // The process ids that scripts have added to "$here/pids".
  [[nodiscard]] std::vector<int> noted_processes() const;

 private:
  std::filesystem::path path_;
};

bool is_running(int process);

// Whether `condition` comes true within some seconds.
bool eventually(const std::function<bool()>& condition);

}  // namespace locklab::real
