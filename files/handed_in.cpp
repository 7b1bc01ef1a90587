#include "files/handed_in.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "files/files.hpp"
#include "files/inputs.hpp"
#include "files/zip.hpp"
#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kNoSuchPath{"there is no file or folder named {0}", "没有名为 {0} 的文件或文件夹"};
constexpr DiagnosticId<1> kSubmissionIsLink{"{0} is a link or a device: hand in the file itself",
                                            "{0} 是链接或设备：请提交文件本身"};
constexpr DiagnosticId<2> kTooManyFiles{
    "{0} holds over {1} files, which is the limit: leave out what is not to be graded",
    "{0} 里的文件超过了 {1} 个的上限：请去掉不需要评分的文件"};
constexpr DiagnosticId<2> kUnpacksTooLarge{
    "{0} holds over {1} MiB of Lua and zips, which is the limit: leave out what is not to be graded",
    "{0} 里的 Lua 文件和压缩包超过了 {1} MiB 的上限：请去掉不需要评分的文件"};
constexpr DiagnosticId<2> kNestedTooDeep{
    "{0} is over {1} zips deep, which is the limit: hand in the file itself",
    "{0} 的压缩包嵌套超过了 {1} 层的上限：请提交文件本身"};
constexpr DiagnosticId<2> kLuaTooLarge{
    "{0} is too large for a design, which has at most {1} KiB: is it the right file?",
    "{0} 太大了，设计最多 {1} KiB：是不是给错了文件？"};

}  // namespace locklab::err

namespace locklab {
namespace {

namespace fs = std::filesystem;

constexpr int kDeepestZip = 3;

// Of the whole, or of one zip inside it. Once either is spent, nothing more is read.
struct Room {
  std::string of;
  std::size_t most_files = 0;
  std::size_t most_mib = 0;
  std::size_t files = 0;
  std::size_t bytes = 0;

  void take(std::size_t more_files, std::size_t more_bytes) {
    if ((files += more_files) > most_files) throw InputError(err::kTooManyFiles(of, most_files));
    if ((bytes += std::min(more_bytes, (most_mib << 20U) + 1)) > most_mib << 20U)
      throw InputError(err::kUnpacksTooLarge(of, most_mib));
  }
};

bool is_zip(std::string_view name) { return folded(name).ends_with(".zip"); }
bool may_be_lua(std::string_view name) { return is_named_lua(name) || folded(name).ends_with(".txt"); }

bool is_litter(std::string_view name) {
  return name == "__MACOSX" || name.starts_with("._") || name == ".DS_Store" || name == "Thumbs.db" ||
         name == ".git" || name == ".history";
}

class Collector {
 public:
  Collector(const std::string& path, const std::string& output)
      : root_(path), output_(output), whole_{path, 100'000, 256} {}

  std::vector<HandedIn> run() {
    if (fs::is_directory(root_)) {
      add_folder({.on_disk = root_});
    } else if (is_zip(root_)) {
      add_zip({.on_disk = root_}, fs::path(root_), 1, whole_);
    } else {
      add_file({.on_disk = root_}, true);
    }
    return std::move(all_);
  }

 private:
  [[nodiscard]] std::string shown(const HandedIn& item) const {
    return item.parts.empty() ? root_
                              : (fs::path(root_) / fmt::format("{}", fmt::join(item.parts, "/"))).string();
  }

  void add_folder(const HandedIn& folder) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder.on_disk, error), end; !error && entry != end;
         entry.increment(error)) {
      whole_.take(1, 0);
      entries.push_back(*entry);
    }
    std::ranges::sort(entries);
    for (const fs::directory_entry& entry : entries) {
      const std::string name = entry.path().filename();
      if (is_litter(name)) continue;
      HandedIn item{folder.parts, entry.path(), fs::is_directory(entry.symlink_status())};
      item.parts.push_back(from_utf8_or_gbk(name));
      if (!item.is_folder) {
        add_file(std::move(item), may_be_lua(name));
      } else if (output_.empty() || !same_file(item.on_disk, output_)) {
        all_.push_back(item);
        add_folder(item);
      }
    }
  }

  void add_file(HandedIn item, bool is_read) {
    const bool unpacks = is_zip(item.on_disk);
    try {
      // A link could show a student any file of the teacher's, and a pipe would never end.
      if ((is_read || unpacks) && !fs::is_regular_file(fs::symlink_status(item.on_disk)))
        throw InputError(err::kSubmissionIsLink(shown(item)));
      if (is_read) item.text = read_design_file(item.on_disk);
    } catch (const InputError& error) {
      item.problem = error.cause;
    }
    whole_.take(0, item.text.size());
    if (unpacks && !item.problem) return add_inner_zip(item, fs::path(item.on_disk), 1);
    all_.push_back(std::move(item));
  }

  // What is wrong with one student's zip costs nobody else.
  void add_inner_zip(HandedIn zip, const Zip::Source& source, int depth) {
    Room room{shown(zip), 10'000, 64};
    const std::size_t before = all_.size();
    zip.is_folder = true;
    all_.push_back(zip);
    try {
      add_zip(zip, source, depth, room);
    } catch (const InputError& error) {
      all_.resize(before + 1);
      all_.back().problem = error.cause;
      return;
    }
    whole_.take(room.files, room.bytes);
  }

  void add_zip(const HandedIn& zip, const Zip::Source& source, int depth, Room& room) {
    if (depth > kDeepestZip) throw InputError(err::kNestedTooDeep(shown(zip), kDeepestZip));
    Zip archive(source, shown(zip));
    room.take(archive.count(), 0);
    for (const Zip::Entry& entry : archive.entries()) {
      HandedIn item{zip.parts, zip.on_disk, entry.is_folder};
      item.parts.insert(item.parts.end(), entry.parts.begin(), entry.parts.end());
      if (entry.parts.empty() || std::ranges::any_of(entry.parts, is_litter)) continue;
      if (!entry.is_folder && is_zip(entry.parts.back())) {
        add_packed_zip(archive, entry, std::move(item), depth, room);
        continue;
      }
      if (!entry.is_folder && may_be_lua(entry.parts.back()))
        read_packed(archive, entry, item, kDesignLimitKib);
      room.take(0, item.text.size());
      all_.push_back(std::move(item));
    }
  }

  void add_packed_zip(Zip& archive, const Zip::Entry& entry, HandedIn item, int depth, Room& room) {
    constexpr std::size_t kLargestKib = 64 << 10;
    const bool is_students = &room == &whole_;
    room.take(0, is_students ? 0 : entry.size);
    read_packed(archive, entry, item, kLargestKib);
    if (item.problem) return all_.push_back(std::move(item));
    std::string bytes = std::exchange(item.text, {});
    if (is_students) return add_inner_zip(std::move(item), std::span<char>(bytes), depth + 1);
    add_zip(item, std::span<char>(bytes), depth + 1, room);
  }

  void read_packed(Zip& archive, const Zip::Entry& entry, HandedIn& item, std::size_t limit_kib) const {
    try {
      if (entry.size > limit_kib << 10U && is_zip(entry.parts.back()))
        throw InputError(err::kUnpacksTooLarge(shown(item), limit_kib >> 10U));
      if (entry.size > limit_kib << 10U) throw InputError(err::kLuaTooLarge(shown(item), limit_kib));
      item.text = archive.read(entry);
    } catch (const InputError& error) {
      item.problem = error.cause;
    }
  }

  std::string root_;
  std::string output_;
  Room whole_;
  std::vector<HandedIn> all_;
};

}  // namespace

// Notepad adds the .txt, and Canvas a number before it.
bool is_named_lua(std::string_view name) {
  const std::string lower = folded(name);
  return lower.ends_with(".lua") || (lower.ends_with(".txt") && lower.find(".lua") != std::string::npos);
}

std::vector<HandedIn> handed_in_at(const std::string& path, const std::string& output) {
  if (!fs::exists(path)) throw InputError(err::kNoSuchPath(path));
  return Collector(path, output).run();
}

}  // namespace locklab
