#include "cli/io/stale_pages.hpp"

#include <cctype>
#include <filesystem>
#include <fstream>
#include <vector>

namespace locklab::cli {
namespace {

// Its name begins with a submission's number, and it holds the trace of a lab's check.
bool is_own_page(const std::filesystem::directory_entry& entry) {
  const std::string name = entry.path().filename();
  const std::size_t dash = name.find_first_not_of("0123456789");
  if (!(name.ends_with(".html") || name.ends_with(".json")) || dash == 0 || name[dash] != '-' ||
      !entry.is_regular_file())
    return false;
  std::ifstream file(entry.path());
  for (std::string line; std::getline(file, line);) {
    if (line.find(R"("harness":)") != std::string::npos) return true;
  }
  return false;
}

}  // namespace

void remove_stale_pages(const std::string& folder, const std::set<std::string>& fresh) {
  std::vector<std::filesystem::path> stale;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
    if (!fresh.contains(entry.path().stem().string() + ".html") && is_own_page(entry))
      stale.push_back(entry.path());
  }
  for (const std::filesystem::path& path : stale) std::filesystem::remove(path);
}

}  // namespace locklab::cli
