// Users' files. Every failure is an InputError that names the file and the cause.
#pragma once
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include "model/support/diagnostic.hpp"

namespace locklab {

// `kind` is what the file should be, such as "design". At most `limit_kib` KiB are read, so an endless pipe
// is refused too.
std::string read_file(const std::string& path, const Diagnostic& kind, std::size_t limit_kib);

// Whether two paths, which need not exist yet, lead to one file.
bool same_file(const std::string& one, const std::string& other);

void make_folder(const std::string& path);

// A file that is written whole or not at all. A link is followed, and a replaced file keeps its permissions.
class OutputFile {
 public:
  // Proves that the file can be written, and leaves nothing: construct it before long work.
  explicit OutputFile(std::string path);

  void write(std::string_view text) const;
  // Refuses if the file exists.
  void create(std::string_view text) const;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;  // as typed
  std::filesystem::path target_;
};

}  // namespace locklab
