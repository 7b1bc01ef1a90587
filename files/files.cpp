#include "files/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <memory>
#include <random>

#include "model/support/error.hpp"

namespace locklab::err {

constexpr DiagnosticId<2> kCannotWrite{"cannot write {0}: {1}", "无法写入 {0}：{1}"};
constexpr DiagnosticId<3> kFileTooLarge{
    "{0} is too large for a {1}, which has at most {2} KiB: is it the right file?",
    "{0} 太大了，{1}最多 {2} KiB：是不是给错了文件？"};
constexpr DiagnosticId<3> kCannotRead{"cannot read the {0} {1}: {2}", "无法读取{0} {1}：{2}"};
constexpr DiagnosticId<2> kCannotMakeFolder{"cannot make the folder {0}: {1}", "无法创建文件夹 {0}：{1}"};
constexpr DiagnosticId<> kIsFolder{"it is a folder: name a file", "它是文件夹：请指定文件"};
constexpr DiagnosticId<> kIsDevice{"it is a device or a pipe: name a file", "它是设备或管道：请指定文件"};
constexpr DiagnosticId<> kNoFolder{"its folder does not exist: make it first",
                                   "它所在的文件夹不存在：请先创建"};
constexpr DiagnosticId<> kExists{"it exists already: choose another name", "它已经存在：请换个文件名"};

}  // namespace locklab::err

namespace locklab {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

Diagnostic last_error() { return Diagnostic::verbatim(std::generic_category().message(errno)); }

[[noreturn]] void cannot_write(const std::string& path, const Diagnostic& cause) {
  throw InputError(err::kCannotWrite(path, cause));
}

fs::path resolved(const std::string& path) {
  std::error_code error;
  fs::path whole = fs::weakly_canonical(fs::absolute(path), error);
  return error ? fs::path(path) : whole;
}

// Ctrl-C waits for the end of its life.
class Uninterrupted {
 public:
  Uninterrupted() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

// A hidden file beside the target, which either takes the target's place or is removed.
class Draft {
 public:
  Draft(std::string shown_as, const fs::path& target)
      : shown_as_(std::move(shown_as)),
        target_(target),
        path_(target.parent_path() / fmt::format(".locklab-{:08x}", std::random_device{}())),
        file_(std::fopen(path_.c_str(), "wbxe")) {
    if (!file_) cannot_write(shown_as_, last_error());
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(path_.c_str()); }

  void fill(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
        std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0) {
      cannot_write(shown_as_, last_error());
    }
  }

  void publish() {
    std::error_code error;
    if (const fs::file_status old = fs::status(target_, error); fs::exists(old)) {
      fs::permissions(path_, old.permissions(), error);
    }
    fs::rename(path_, target_, error);
    if (error) cannot_write(shown_as_, Diagnostic::verbatim(error.message()));
  }

 private:
  Uninterrupted uninterrupted_;
  std::string shown_as_;
  fs::path target_;
  fs::path path_;
  File file_;
};

}  // namespace

std::string read_file(const std::string& path, const Diagnostic& kind, std::size_t limit_kib) {
  const File file(std::fopen(path.c_str(), "rbe"));
  std::string text;
  std::array<char, 65'536> block{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (text.size() > limit_kib * 1024) {
      throw InputError(err::kFileTooLarge(path, kind, limit_kib));
    }
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw InputError(err::kCannotRead(kind, path, last_error()));
  }
  return text;
}

bool same_file(const std::string& one, const std::string& other) {
  std::error_code missing;
  return fs::equivalent(one, other, missing) || resolved(one) == resolved(other);
}

void make_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw InputError(err::kCannotMakeFolder(path, error.message()));
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)), target_(resolved(path_)) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (fs::is_directory(status) || !target_.has_filename()) cannot_write(path_, err::kIsFolder());
  if (fs::exists(status)) {
    if (!fs::is_regular_file(status)) cannot_write(path_, err::kIsDevice());
    if (access(path_.c_str(), W_OK) != 0) cannot_write(path_, last_error());
  } else if (status.type() != fs::file_type::not_found) {
    cannot_write(path_, Diagnostic::verbatim(error.message()));
  } else if (!fs::is_directory(target_.parent_path(), error)) {
    cannot_write(path_, err::kNoFolder());
  }
  const Draft trial(path_, target_);
}

void OutputFile::write(std::string_view text) const {
  Draft draft(path_, target_);
  draft.fill(text);
  draft.publish();
}

void OutputFile::create(std::string_view text) const {
  Draft draft(path_, target_);
  draft.fill(text);
  // Claiming the name is one step, so a file that appears meanwhile is safe too.
  if (!File(std::fopen(target_.c_str(), "wbxe"))) {
    cannot_write(path_, errno == EEXIST ? err::kExists() : last_error());
  }
  draft.publish();
}

}  // namespace locklab
