#include <fmt/core.h>

#include "cli/commands/all.hpp"
#include "cli/flags/flags.hpp"
#include "cli/io/console.hpp"
#include "files/files.hpp"
#include "files/inputs.hpp"
#include "model/support/error.hpp"
#include "model/support/text.hpp"
#include "reports/text/command.hpp"

namespace locklab::err {

constexpr DiagnosticId<> kLabOrFrom{"--lab and --from each name a file to start from: give one of them",
                                    "--lab 和 --from 都指定了起始文件：请只给一个"};
constexpr DiagnosticId<1> kDesignSuffix{"the name of a design's file ends in .lua: write {0}.lua",
                                        "设计文件的名字以 .lua 结尾：请写 {0}.lua"};

}  // namespace locklab::err

namespace locklab::cli {
namespace {

constexpr std::string_view kStarter = "token-lua";

ExitCode start_lab(const Arguments& arguments, const std::string& path) {
  if (arguments.has("--from")) throw InputError(err::kLabOrFrom());
  const Lab lab = open_lab(arguments.text("--lab"));
  OutputFile(path).create(starter_of(lab));
  const std::string_view said =
      pick(language(arguments),
           "Wrote {0}, the start of the lab {1}. Mend it, then run:\n  locklab grade {3} {2}\n",
           "已写入 {0}（实验 {1} 的起点）。修改之后运行：\n  locklab grade {3} {2}\n");
  print(fmt::format(fmt::runtime(said), path, lab.name, shell_quoted(path), shell_quoted(lab.file)));
  return ExitCode::ok;
}

ExitCode run_new(const Arguments& arguments) {
  const std::string path = arguments.text("FILE");
  if (!folded(path).ends_with(".lua")) {
    throw InputError(err::kDesignSuffix(path));
  }
  if (arguments.has("--lab")) return start_lab(arguments, path);
  const Design design = open_design(arguments.text("--from", kStarter));
  OutputFile(path).create(design.source);
  const std::string_view said =
      pick(language(arguments), "Wrote {}, a copy of {}. Edit it, then run:\n  locklab test {}\n",
           "已写入 {}（复制自 {}）。修改之后运行：\n  locklab test {}\n");
  print(fmt::format(fmt::runtime(said), path, design.file, shell_quoted(path)));
  return ExitCode::ok;
}

}  // namespace

Command new_command() {
  return {
      .name = "new",
      .summary = "Start a design of your own",
      .details = "It copies a design into a new Lua file for you to edit, and never overwrites a file.",
      .parameters = {{"FILE", "", "The .lua file to write", true},
                     {"--from", "DESIGN", fmt::format("The design to copy ({})", kStarter)},
                     Parameter{
                         "--lab", "NAME",
                         "Copy the starter file of a lab, such as expiry, or of a .json file of your own"}
                         .among(built_in_labs(), &BuiltInLab::name)},
      .examples = {"locklab new my-lock.lua", "locklab new my-redlock.lua --from redlock"},
      .run = run_new,
  };
}

}  // namespace locklab::cli
