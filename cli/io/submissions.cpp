#include "cli/io/submissions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/io/inputs.hpp"
#include "model/support/text.hpp"

namespace locklab::cli {
namespace {

constexpr std::size_t kMostSubmissions = 10'000;

// macOS packs a "._name" of its own beside every file.
bool is_submission(const std::filesystem::directory_entry& entry) {
  const std::string name = entry.path().filename();
  return folded(name).ends_with(".lua") && !name.starts_with("._") && !entry.is_directory();
}

}  // namespace

std::vector<std::string> submissions_in(const std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (!fs::exists(path)) throw InputError(fmt::format("there is no file or folder named {}", path));
    const std::size_t before = files.size();
    if (!fs::is_directory(path)) files.push_back(path);
    for (const auto& entry : fs::is_directory(path) ? fs::recursive_directory_iterator(
                                                          path, fs::directory_options::skip_permission_denied)
                                                    : fs::recursive_directory_iterator()) {
      if (is_submission(entry)) files.push_back(entry.path());
      if (files.size() > kMostSubmissions)
        throw InputError(
            fmt::format("there are over {} submissions: grade fewer at a time", kMostSubmissions));
    }
    if (files.size() == before) throw InputError(fmt::format("the folder {} has no .lua file", path));
    std::sort(files.begin() + static_cast<std::ptrdiff_t>(before), files.end());
  }
  return files;
}

std::string read_submission(const std::string& file) {
  // A link could show a student any file of the teacher's, and a pipe would never end.
  if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(file)))
    throw InputError(fmt::format("{} is a link or a device: hand in the file itself", file));
  return read_design_file(file);
}

}  // namespace locklab::cli
