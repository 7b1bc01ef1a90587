#include "real/probe/client.hpp"

#include <fmt/format.h>

#include <csignal>

#include "model/servers/call.hpp"
#include "model/support/text.hpp"

namespace locklab::probe {
namespace {

// Retries in Node draw their jitter from Math.random, which only this flag makes repeat itself.
Words with_seed(Words command, int seed) {
  const std::filesystem::path name = std::filesystem::path(command.front()).filename();
  if (name == "node" || name == "nodejs")
    command.insert(command.begin() + 1, fmt::format("--random-seed={}", seed));
  return command;
}

Output output_of(std::string line) {
  const std::string word = folded(line);
  if (word == "enter") return {Output::Kind::enter};
  return word == "leave" ? Output{Output::Kind::leave} : Output{Output::Kind::other, std::move(line)};
}

}  // namespace

Client::Client(const ClientProgram& program, ClientId id, const std::string& addresses, Instant at) {
  const int seed = static_cast<int>(index(id)) + 1;
  std::vector<std::string> environment;
  if (!program.real_time) environment = clock_.emplace(at, seed).environment();
  environment.insert(environment.end(), {"LOCKLAB_REDIS=" + addresses, "NO_COLOR=1", "TERM=dumb"});
  process_.start_foreign(with_seed(program.command, seed), environment, output_.path(), errors_.path());
}

bool Client::hear(std::vector<Output>& outputs) {
  if (exited_) return false;
  // It is asked first, so that all it printed before is read.
  const std::optional<std::string> ending = process_.ending();
  exited_ = ending.has_value();
  std::vector<std::string> printed;
  std::vector<std::string> complaints;
  const bool wrote = output_.read(printed, exited_);
  const bool complained = errors_.read(complaints, exited_);
  for (std::string& line : printed) {
    remember(line);
    outputs.push_back(output_of(std::move(line)));
  }
  for (std::string& line : complaints) {
    remember(line);
    outputs.push_back({Output::Kind::other, std::move(line)});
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

std::string Client::output_text() const {
  return tail_.empty() ? "It printed nothing."
                       : fmt::format("Its output ends:\n  {}", fmt::join(tail_, "\n  "));
}

void Client::stop() {
  if (!clock_) kill(-process_.id(), SIGSTOP);
}

void Client::go_on() {
  if (!clock_) kill(-process_.id(), SIGCONT);
}

}  // namespace locklab::probe
