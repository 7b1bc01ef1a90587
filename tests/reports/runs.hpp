// Runs written by hand, so that a test of wording does not depend on what a search finds.
#pragma once
#include "sim/run/result.hpp"

namespace locklab::testing {

inline constexpr ThreadId kA{ClientId{0}};
inline constexpr ThreadId kB{ClientId{1}};

class RunWriter {
 public:
  RunWriter() { run_.design = {.name = "mine", .file = "mine.lua", .source = "-- a lock\n"}; }

  RunWriter& at(int millis) {
    now_ = Instant{Millis{millis}};
    return *this;
  }
  RunWriter& then(Event::What what) {
    if (const auto* violated = std::get_if<event::Violated>(&what)) run_.property = violated->property;
    run_.events.push_back({now_, std::move(what)});
    return *this;
  }
  RunWriter& call(ThreadId thread, Words words, const Reply& reply) {
    const Call call{.words = std::move(words)};
    return then(event::Sent{thread, call}).then(event::Answered{thread, call, reply});
  }
  RunWriter& ask(Service service, ThreadId thread, Words words, const Reply& reply = Reply::status("OK")) {
    const Call call{.service = service, .words = std::move(words)};
    return then(event::Sent{thread, call}).then(event::Answered{thread, call, reply});
  }
  // Writes the key, and has not yet seen the reply.
  RunWriter& set(ThreadId thread) {
    const std::string token(1, letter(thread.client));
    return call(thread, {"SET", "lock", token, "NX", "PX", "30000"}, Reply::status("OK"))
        .then(event::KeyChanged{{}, "lock", token, now_ + Millis{30'000}, thread.client});
  }
  RunWriter& enter(ThreadId thread) {
    return then(event::Received{thread, Reply::status("OK")}).then(event::Entered{thread, "lock"});
  }
  RunWriter& take(ThreadId thread) { return set(thread).enter(thread); }

  [[nodiscard]] const Trace& run() const { return run_; }

 private:
  Trace run_;
  Instant now_{};
};

inline Trace paused_holder() {
  RunWriter writer;
  writer.take(kA).then(event::Paused{kA.client});
  writer.at(30'001).then(event::KeyExpired{{}, "lock", kA.client}).take(kB);
  return writer.then(event::Violated{Property::double_hold, kB, kA.client}).run();
}

// A's DEL times out, and then deletes the key that B has taken since.
inline Trace late_delete() {
  const Call del{.words = {"DEL", "lock"}};
  RunWriter writer;
  writer.take(kA)
      .then(event::Left{kA, "lock"})
      .then(event::Sent{kA, del})
      .then(event::RequestDelayed{kA, del});
  writer.at(1000).then(event::Abandoned{kA, {}, 0}).then(event::TimedOut{kA, del}).then(event::Ended{kA});
  writer.at(30'001).then(event::KeyExpired{{}, "lock", kA.client}).take(kB);
  writer.then(event::Answered{kA, del, Reply::integer(1), 0, false, 0}).then(event::KeyChanged{{}, "lock"});
  return writer.then(event::Violated{Property::foreign_release, kA, kB.client}).run();
}

inline Trace expired_session() {
  RunWriter writer;
  writer.ask(Service::zookeeper, kA, {"create", "/l/a", "", "ephemeral"}, Reply::text("/l/a"));
  writer.then(event::ZnodeChanged{"/l", ""}).then(event::ZnodeChanged{"/l/a", "", kA.client}).enter(kA);
  writer.then(event::Partitioned{kA.client, kZooKeeper}).at(20'000).then(event::SessionExpired{kA.client});
  writer.then(event::ZnodeChanged{"/l/a"}).enter(kB);
  return writer.then(event::Violated{Property::double_hold, kB, kA.client}).run();
}

// As a search gives it that found `run`, and no oversell.
inline Result result_with(const Trace& run) {
  return {
      .method = Method::test,
      .design = run.design,
      .scenario = run.scenario,
      .findings = {{Property::double_hold, Verdict::violated, run}, {Property::oversell, Verdict::not_found}},
      .stats = {.runs = 20'000, .seconds = 0.25},
      .seed = 7,
      .exercised = {Property::oversell}};
}

inline Result result_without_violation() {
  Result result = result_with(paused_holder());
  result.findings.erase(result.findings.begin());
  return result;
}

}  // namespace locklab::testing
