#include "real/probe/client.hpp"

#include <fmt/format.h>

#include <csignal>

#include "model/servers/call.hpp"
#include "model/support/text.hpp"

namespace locklab::probe {
namespace {

// Retries in Node draw their jitter from Math.random, which only its flag makes repeat itself. A JVM would
// wake twenty times a second to write statistics into a file, which a crash leaves behind.
Words with_flags(Words command, int seed) {
  const std::filesystem::path name = std::filesystem::path(command.front()).filename();
  if (name == "node" || name == "nodejs")
    command.insert(command.begin() + 1, fmt::format("--random-seed={}", seed));
  if (name == "java") command.insert(command.begin() + 1, {"-XX:-UsePerfData", "-XX:TieredStopAtLevel=1"});
  return command;
}

}  // namespace

Client::Client(const ClientProgram& program, const Start& start) : names_tasks_(start.names_tasks) {
  const int seed = static_cast<int>(index(start.id)) + 1;
  std::vector<std::string> environment;
  if (!program.real_time)
    environment = clock_.emplace(start.at, seed, output_.path(), start.ports).environment();
  environment.insert(environment.end(), {fmt::format("LOCKLAB_REDIS=redis://127.0.0.1:{}",
                                                     fmt::join(start.ports, ",redis://127.0.0.1:")),
                                         "LOCKLAB_DIR=" + start.folder.string(), "NO_COLOR=1", "TERM=dumb"});
  process_.start_foreign(with_flags(program.command, seed), environment, output_.path(), errors_.path());
}

bool Client::hear(std::vector<Output>& outputs) {
  if (exited_) return false;
  // It is asked first, so that all it printed before is read.
  const std::optional<std::string> ending = process_.ending();
  exited_ = ending.has_value();
  std::vector<PrintedLine> printed;
  std::vector<PrintedLine> complaints;
  const bool wrote = output_.read(printed, exited_);
  const bool complained = errors_.read(complaints, exited_);
  for (PrintedLine& line : printed) {
    remember(line.text);
    outputs.push_back(output_of(std::move(line), names_tasks_));
  }
  for (PrintedLine& line : complaints) {
    remember(line.text);
    const Output meant = output_of(line, false);
    outputs.push_back(meant.is_move() ? Output{Output::Kind::other, std::move(line.text)} : meant);
  }
  if (ending) outputs.push_back({Output::Kind::exit, *ending == "exited with status 0" ? "" : *ending});
  return wrote || complained || exited_;
}

void Client::remember(const std::string& line) {
  constexpr std::size_t kLines = 12;
  if (line.empty()) return;
  std::string& kept = tail_.emplace_back(as_utf8(line));
  std::erase_if(kept, [](unsigned char byte) { return byte < ' ' && byte != '\t'; });
  if (tail_.size() > kLines) tail_.pop_front();
}

void Client::stop() {
  if (!clock_) kill(-process_.id(), SIGSTOP);
}

void Client::go_on() {
  if (!clock_) kill(-process_.id(), SIGCONT);
}

}  // namespace locklab::probe
