#include "files/submissions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <regex>
#include <set>

#include "files/handed_in.hpp"
#include "model/spec/lab.hpp"
#include "model/support/error.hpp"
#include "model/support/text.hpp"

namespace locklab::err {

constexpr DiagnosticId<1> kTooManySubmissions{"there are over {0} submissions: grade fewer at a time",
                                              "作业超过 {0} 份：请分批评分"};
constexpr DiagnosticId<1> kNothingToGrade{"{0} has no .lua file", "{0} 里没有 .lua 文件"};
constexpr DiagnosticId<> kHandedInNothing{"Nothing was handed in.", "没有提交任何文件。"};
constexpr DiagnosticId<1> kHandedInNoLua{"No .lua file was handed in, but only {0}.",
                                         "没有提交 .lua 文件，只有 {0}。"};
constexpr DiagnosticId<1> kHandedInSeveral{"Several locks were handed in, which differ: {0}. Hand in one.",
                                           "提交了多份不同的锁：{0}。请只提交一份。"};

}  // namespace locklab::err

namespace locklab {
namespace {

constexpr std::size_t kMostSubmissions = 10'000;

using Files = std::vector<const HandedIn*>;

// Moodle has NAME_ID_assignsubmission_file_, and Canvas name_[LATE_]ID_FILEID_original or name_ID_text.html.
std::optional<Student> student_named_in(const std::string& name) {
  static const std::regex moodle("(.+)_(\\d+)_assignsubmission_.*");
  static const std::regex canvas("([^\\d]*?)_(?:LATE_|late_)?(\\d+)_(?:\\d{3,}_.+|(?:text|link)\\.html)");
  std::smatch found;
  if (!std::regex_match(name, found, moodle) && !std::regex_match(name, found, canvas)) return std::nullopt;
  return Student{.name = found[1], .id = found[2]};
}

std::string name_of(const HandedIn& file) {
  return file.parts.empty() ? std::filesystem::path(file.on_disk).filename().string() : file.parts.back();
}

bool is_lua(const HandedIn& file) {
  return !file.is_folder && (file.parts.empty() || is_named_lua(file.parts.back()));
}

// What a student may hand in by mistake, and a teacher does not keep beside a class.
bool is_other_homework(const HandedIn& file) {
  const std::string ending = folded(std::filesystem::path(name_of(file)).extension().string());
  return std::ranges::count(
             std::array{".7z", ".doc", ".docx", ".java", ".jpg", ".pdf", ".png", ".py", ".rar"}, ending) > 0;
}

std::string names_of(const Files& files) {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> names;
  for (const HandedIn* file : files) names.push_back(excerpt(name_of(*file)));
  if (names.size() > kMostNamed) names.insert(names.erase(names.begin() + kMostNamed, names.end()), "...");
  return fmt::format("{}", fmt::join(names, ", "));
}

// Unless none would be left.
void prefer(Files& files, const auto& is_good) {
  if (std::ranges::any_of(files, is_good)) std::erase_if(files, std::not_fn(is_good));
}

// Groups the files under one path by student.
class Sorter {
 public:
  Sorter(const std::string& path, const std::string& lab, const std::vector<HandedIn>& all)
      : path_(path), lab_(lab), all_(all) {}

  std::vector<Submission> as_one(Student student) const {
    Files files;
    for (const HandedIn& file : all_) files.push_back(&file);
    student.file = path_;
    return {submission_of({student, files})};
  }

  std::vector<Submission> by_student() {
    const std::size_t top = wrapper_depth();
    Files unowned;
    for (const HandedIn& file : all_) {
      if (!add_to_owner(file)) unowned.push_back(&file);
    }
    const bool is_export = !rows_.empty();
    // With no export's names, each Lua file is a submission, and so is each folder that has none.
    std::map<std::string, Files> by_top;
    for (const HandedIn* file : unowned) {
      if (is_lua(*file)) rows_.push_back({{shown(*file)}, {file}});
      if (file->parts.size() > top) by_top[file->parts[top]].push_back(file);
    }
    for (const auto& [name, files] : by_top) {
      const auto has_owner = [&](const HandedIn& it) {
        return it.parts.size() > top && it.parts[top] == name && owned_.contains(&it);
      };
      const HandedIn& first = *files.front();
      const bool is_students = first.parts.size() > top + 1 || first.is_folder || first.problem ||
                               (!is_export && is_other_homework(first));
      if (is_students && !name.starts_with('.') &&
          std::ranges::none_of(files, [](const HandedIn* it) { return is_lua(*it); }) &&
          !(is_export && std::ranges::any_of(all_, has_owner)))
        rows_.push_back({{shown(first, top + 1)}, files});
    }
    std::ranges::stable_sort(rows_, {}, [](const Row& row) { return row.files.front(); });
    std::vector<Submission> submissions;
    for (const Row& row : rows_) submissions.push_back(submission_of(row));
    return submissions;
  }

 private:
  struct Row {
    Student student;
    Files files;
  };

  [[nodiscard]] std::string shown(const HandedIn& file, std::size_t parts = SIZE_MAX) const {
    std::filesystem::path whole = path_;
    for (std::size_t place = 0; place < std::min(parts, file.parts.size()); ++place)
      whole /= file.parts[place];
    return whole;
  }

  // How many folders hold all the rest, as when a class's folder was zipped.
  [[nodiscard]] std::size_t wrapper_depth() const {
    for (std::size_t depth = 0;; ++depth) {
      std::set<std::string> names;
      bool has_more = false;
      for (const HandedIn& file : all_) {
        if (file.parts.size() > depth) names.insert(file.parts[depth]);
        has_more = has_more || file.parts.size() > depth + 1;
      }
      if (names.size() != 1 || !has_more || !is_any_lua_) return depth;
    }
  }

  bool add_to_owner(const HandedIn& file) {
    for (std::size_t place = 0; place < file.parts.size(); ++place) {
      std::optional<Student> student = student_named_in(file.parts[place]);
      if (!student) continue;
      student->file = shown(file, place + 1);
      const auto [known, is_new] =
          places_.try_emplace({shown(file, place), student->name, student->id}, rows_.size());
      if (is_new) rows_.push_back({*student});
      rows_[known->second].files.push_back(&file);
      owned_.insert(&file);
      return true;
    }
    return false;
  }

  [[nodiscard]] bool is_for_another_lab(const HandedIn& file) const {
    return std::ranges::any_of(built_in_labs(), [&](const BuiltInLab& it) {
      return it.name != lab_ && folded(name_of(file)).ends_with(std::string(it.name) + ".lua");
    });
  }

  [[nodiscard]] Submission submission_of(const Row& row) const {
    const auto has_acquire = [](const HandedIn* it) {
      static const std::regex defined(R"(function {1,9}acquire\b|\bacquire {0,9}=)");
      return std::regex_search(it->text, defined);
    };
    Files locks = row.files;
    std::erase_if(locks, [&](const HandedIn* it) { return !is_lua(*it) && !has_acquire(it); });
    prefer(locks, has_acquire);
    prefer(locks, [](const HandedIn* it) { return is_lua(*it); });
    prefer(locks, [&](const HandedIn* it) { return !is_for_another_lab(*it); });
    if (locks.empty()) return {row.student, {}, why_no_lock(row.files)};
    if (std::ranges::any_of(locks, [&](const HandedIn* it) { return it->text != locks.front()->text; }))
      return {row.student, {}, err::kHandedInSeveral(names_of(locks))};
    return {{shown(*locks.front()), row.student.name, row.student.id},
            locks.front()->text,
            locks.front()->problem};
  }

  static Diagnostic why_no_lock(Files files) {
    for (const HandedIn* file : files) {
      if (file->problem) return *file->problem;
    }
    std::erase_if(files, [](const HandedIn* it) { return it->is_folder; });
    return files.empty() ? err::kHandedInNothing() : err::kHandedInNoLua(names_of(files));
  }

  const std::string& path_;
  const std::string& lab_;
  const std::vector<HandedIn>& all_;
  bool is_any_lua_ = std::ranges::any_of(all_, is_lua);
  std::vector<Row> rows_;
  std::map<std::array<std::string, 3>, std::size_t> places_;  // of each student's row, by folder, name and id
  std::set<const HandedIn*> owned_;
};

}  // namespace

Class class_at(const std::vector<std::string>& paths, const std::string& lab, const std::string& output,
               bool one_each) {
  Class found;
  bool has_students = one_each;
  for (const std::string& path : paths) {
    const std::vector<HandedIn> all = handed_in_at(path, output);
    for (const HandedIn& file : all) {
      const bool is_read = is_lua(file) || !file.text.empty() || file.problem;
      if (is_read && (found.files.empty() || found.files.back() != file.on_disk))
        found.files.push_back(file.on_disk);
      has_students = has_students || is_lua(file);
    }
    Sorter sorter(path, lab, all);
    const std::optional<Student> owner =
        student_named_in((std::filesystem::path(path) / "").parent_path().filename());
    std::vector<Submission> more = owner || one_each ? std::vector<Submission>{} : sorter.by_student();
    if (more.empty()) more = sorter.as_one(owner.value_or(Student{}));
    for (Submission& submission : more) {
      has_students = has_students || !submission.student.id.empty();
      found.submissions.push_back(std::move(submission));
    }
    if (found.submissions.size() > kMostSubmissions)
      throw InputError(err::kTooManySubmissions(kMostSubmissions));
  }
  if (!has_students) throw InputError(err::kNothingToGrade(paths.front()));
  return found;
}

}  // namespace locklab
