#include "files/zip.hpp"

#include <iconv.h>
#include <unzip.h>

#include <algorithm>

#include <cstdio>
#include <utility>
#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kBadZip{"{0} is damaged, has a password, or is no plain zip file: pack it again",
                                  "{0} 已损坏、带有密码，或不是普通的 zip 文件：请重新打包"};

}  // namespace locklab::err

namespace locklab {
namespace {

unzFile open_zip(const Zip::Source& source) {
  const auto* bytes = std::get_if<std::span<char>>(&source);
  if (bytes == nullptr) return unzOpen64(std::get<std::filesystem::path>(source).c_str());
  zlib_filefunc64_def streams{};
  fill_fopen64_filefunc(&streams);
  streams.zopen64_file = [](void* /*opaque*/, const void* stream, int /*mode*/) {
    return const_cast<void*>(stream);
  };
  return unzOpen2_64(fmemopen(bytes->data(), bytes->size(), "r"), &streams);
}

}  // namespace

std::string from_gbk(std::string bytes) {
  iconv_t converter = iconv_open("UTF-8", "GB18030");
  if (converter == reinterpret_cast<iconv_t>(-1)) return as_utf8(bytes);
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  return unread > 0 ? as_utf8(bytes) : text.substr(0, text.size() - room);
}

std::string from_utf8_or_gbk(const std::string& bytes) {
  return bytes == as_utf8(bytes) ? bytes : from_gbk(bytes);
}

Zip::Zip(const Source& source, std::string shown_as)
    : file_(open_zip(source), unzClose), shown_as_(std::move(shown_as)) {
  unz_global_info64 whole{};
  if (!file_ || unzGetGlobalInfo64(file_.get(), &whole) != UNZ_OK) refuse();
  count_ = whole.number_entry;
}

// A name that is not marked as UTF-8 may be that all the same, as from macOS. A short one in GBK can look so
// too, so the archive's other names decide.
std::vector<Zip::Entry> Zip::entries() {
  constexpr unsigned kMarkOfUtf8 = 1U << 11U;
  constexpr std::size_t kLongestName = 1'024;
  std::vector<Entry> all;
  std::vector<std::pair<std::string, bool>> names;
  bool is_gbk = false;
  for (std::size_t place = 0; place < count_; ++place) {
    unz_file_info64 info{};
    std::string name(kLongestName, '\0');
    if ((place == 0 ? unzGoToFirstFile(file_.get()) : unzGoToNextFile(file_.get())) != UNZ_OK ||
        unzGetCurrentFileInfo64(file_.get(), &info, name.data(), name.size(), nullptr, 0, nullptr, 0) !=
            UNZ_OK)
      refuse();
    name.resize(std::min<std::size_t>(info.size_filename, kLongestName));
    const bool is_marked = (info.flag & kMarkOfUtf8) != 0;
    is_gbk = is_gbk || (!is_marked && as_utf8(name) != name);
    names.emplace_back(name, is_marked);
    all.push_back({.size = info.uncompressed_size, .offset = unzGetOffset64(file_.get())});
  }
  for (std::size_t place = 0; place < all.size(); ++place) {
    const auto& [bytes, is_marked] = names[place];
    std::string name = is_gbk && !is_marked ? from_gbk(bytes) : as_utf8(bytes);
    std::ranges::replace(name, '\\', '/');
    all[place].is_folder = name.ends_with('/');
    for (const std::string_view part : split(name, '/')) {
      if (!part.empty() && part != ".") all[place].parts.emplace_back(part);
    }
  }
  std::ranges::stable_sort(all, {}, &Entry::parts);
  return all;
}

std::string Zip::read(const Entry& entry) {
  std::string bytes(entry.size, '\0');
  if (unzSetOffset64(file_.get(), entry.offset) != UNZ_OK || unzOpenCurrentFile(file_.get()) != UNZ_OK)
    refuse();
  const int size = unzReadCurrentFile(file_.get(), bytes.data(), static_cast<unsigned>(bytes.size()));
  // That checks the sum.
  if (unzCloseCurrentFile(file_.get()) != UNZ_OK || std::cmp_not_equal(size, bytes.size())) refuse();
  return bytes;
}

void Zip::refuse() const { throw InputError(err::kBadZip(shown_as_)); }

}  // namespace locklab
