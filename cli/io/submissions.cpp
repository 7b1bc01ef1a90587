#include "cli/io/submissions.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/io/inputs.hpp"
#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kNoSuchPath{"there is no file or folder named {0}", "没有名为 {0} 的文件或文件夹"};
constexpr DiagnosticId<1> kTooManySubmissions{"there are over {0} submissions: grade fewer at a time",
                                              "作业超过 {0} 份：请分批评分"};
constexpr DiagnosticId<1> kNoLuaInFolder{"the folder {0} has no .lua file", "文件夹 {0} 里没有 .lua 文件"};
constexpr DiagnosticId<1> kSubmissionIsLink{"{0} is a link or a device: hand in the file itself",
                                            "{0} 是链接或设备：请提交文件本身"};

}  // namespace locklab::err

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
    if (!fs::exists(path)) throw InputError(err::kNoSuchPath(path));
    const std::size_t before = files.size();
    if (!fs::is_directory(path)) files.push_back(path);
    for (const auto& entry : fs::is_directory(path) ? fs::recursive_directory_iterator(
                                                          path, fs::directory_options::skip_permission_denied)
                                                    : fs::recursive_directory_iterator()) {
      if (is_submission(entry)) files.push_back(entry.path());
      if (files.size() > kMostSubmissions) throw InputError(err::kTooManySubmissions(kMostSubmissions));
    }
    if (files.size() == before) throw InputError(err::kNoLuaInFolder(path));
    std::sort(files.begin() + static_cast<std::ptrdiff_t>(before), files.end());
  }
  return files;
}

std::string read_submission(const std::string& file) {
  // A link could show a student any file of the teacher's, and a pipe would never end.
  if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(file)))
    throw InputError(err::kSubmissionIsLink(file));
  return read_design_file(file);
}

}  // namespace locklab::cli
