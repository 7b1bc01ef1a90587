// Reads a zip file, by minizip. Every failure is an InputError.
#pragma once
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace locklab {

// As Windows in Chinese spells the names of files. What is not GBK either keeps only its valid UTF-8.
std::string from_gbk(std::string bytes);
std::string from_utf8_or_gbk(const std::string& bytes);

class Zip {
 public:
  struct Entry {
    std::vector<std::string> parts;  // of its name, in UTF-8
    bool is_folder = false;
    std::uint64_t size = 0;
    std::uint64_t offset = 0;
  };

  // A file on the disk, or bytes that outlive it.
  using Source = std::variant<std::filesystem::path, std::span<char>>;

  Zip(const Source& source, std::string shown_as);

  [[nodiscard]] std::size_t count() const { return count_; }
  // By name.
  std::vector<Entry> entries();
  // No more than its `size`, whatever it really unpacks to.
  std::string read(const Entry& entry);

 private:
  [[noreturn]] void refuse() const;

  std::unique_ptr<void, int (*)(void*)> file_;
  std::string shown_as_;
  std::size_t count_ = 0;
};

}  // namespace locklab
