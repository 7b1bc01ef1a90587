#include "reports/explorer/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "reports/cause/cause.hpp"
#include "reports/explorer/buttons.hpp"
#include "reports/explorer/lanes.hpp"
#include "reports/explorer/words.hpp"
#include "reports/pages/listing.hpp"
#include "reports/story/story.hpp"
#include "reports/text/command.hpp"
#include "reports/web/markup.hpp"
#include "reports/words/messages.hpp"
#include "reports/words/vocabulary.hpp"
#include "sim/run/record.hpp"

namespace locklab {
namespace {

// Pieces of markup, each kept once. The graph itself is only numbers, which name them.
class Pieces {
 public:
  std::size_t number_of(std::string markup) {
    const auto [known, fresh] = numbers_.try_emplace(std::move(markup), numbers_.size());
    if (fresh) all_ += known->first + '\n';
    return known->second;
  }
  [[nodiscard]] const std::string& all() const { return all_; }

 private:
  std::map<std::string, std::size_t> numbers_;
  std::string all_;
};

// What is told of these depends on the way by which a position was reached, and not only on the position.
bool looks_back(const Event& event) {
  return std::holds_alternative<event::Woke>(event.what) ||
         std::holds_alternative<event::Received>(event.what);
}

void append(Trace& run, Instant& now, const Game::Turn& turn) {
  for (Event event : turn.events) {
    event.at += now.time_since_epoch();
    if (auto* change = std::get_if<event::KeyChanged>(&event.what); change != nullptr && change->expires)
      *change->expires += now.time_since_epoch();
    if (!looks_back(event)) run.events.push_back(std::move(event));
  }
  now += turn.passes;
}

class Writer {
 public:
  explicit Writer(const Game& game) : game_(game), lanes_(game) {}

  // [turns to win or -1, [cell...], [[button, story, next position, cause if it wins]...]]
  std::string position_json(std::size_t place) {
    const Game::Position& position = game_.positions[place];
    std::vector<std::size_t> cells;
    for (const LaneCell& cell : lanes_.cells(position)) cells.push_back(pieces.number_of(cell_markup(cell)));
    std::vector<std::string> turns;
    const auto [way, now] = run_to(place);
    for (const Game::Turn& turn : position.turns) {
      const std::size_t button = pieces.number_of(button_markup(turn));
      const std::size_t story = pieces.number_of(story_markup(way, now, turn));
      const std::string cause = game_.positions[turn.to].won
                                    ? fmt::format(",{}", pieces.number_of(cause_markup(way, now, turn)))
                                    : "";
      turns.push_back(fmt::format("[{},{},{}{}]", button, story, turn.to, cause));
    }
    return fmt::format("[{},[{}],[{}]]", position.to_win ? static_cast<int>(*position.to_win) : -1,
                       fmt::join(cells, ","), fmt::join(turns, ","));
  }

  Pieces pieces;

 private:
  static std::string cell_markup(const LaneCell& cell) {
    return fmt::format(R"(<div class="cell {}{}{}"><p><span>{}</span><small>{}</small></p></div>)",
                       colour_class(cell.client), cell.client ? " owned" : "", cell.paused ? " paused" : "",
                       html(cell.text), html(cell.detail));
  }

  [[nodiscard]] std::string button_markup(const Game::Turn& turn) const {
    const bool of_client = turn.choice && is_thread_move(turn.choice->move);
    const char* other = turn.choice && turn.choice->move != Move::newcomer ? "fault" : "time";
    return fmt::format(R"(<button type="button" class="{}" data-kind="{}" data-passes="{}">{}</button>)",
                       of_client ? colour_class(turn.choice->thread.client) : "",
                       of_client ? "client" : other, turn.passes.count(),
                       html(turn_label(turn, game_.scenario)));
  }

  [[nodiscard]] std::pair<Trace, Instant> run_to(std::size_t place) const {
    Trace run{.scenario = game_.scenario, .events = game_.setup};
    Instant now{};
    for (const Game::Turn* turn : way_to(game_, place)) append(run, now, *turn);
    return {std::move(run), now};
  }

  [[nodiscard]] std::string story_markup(Trace run, Instant now, const Game::Turn& turn) const {
    const std::size_t first = run.events.size();
    append(run, now, turn);
    std::vector<Phrase> sentences;
    if (!turn.choice) sentences.push_back(sentence(msg::kTimePassed(turn.passes)));
    if (turn.choice == Choice{Move::newcomer})
      sentences.push_back(sentence(turn.counterexample ? msg::kNewcomersFail() : msg::kNewcomersPass()));
    int design_line = 0;
    for (const StoryLine& line : tell_in_full(run, first)) {
      sentences.push_back(label_of(line).empty() ? line.text : msg::kTagged(label_of(line), line.text));
      if (design_line == 0) design_line = line.design_line;
    }
    if (sentences.empty()) sentences.push_back(sentence(turn_label(turn, game_.scenario)));
    return fmt::format(R"(<p data-line="{}">{}</p>)", design_line, html(join(sentences, msg::kNextSentence)));
  }

  std::string cause_markup(Trace run, Instant now, const Game::Turn& turn) {
    if (turn.counterexample) {
      const auto [known, fresh] = causes_.try_emplace(turn.counterexample.get());
      if (fresh) known->second = cause_markup(*turn.counterexample);
      return known->second;
    }
    append(run, now, turn);
    end_at_violation(run, game_.goal);
    return cause_markup(run);
  }

  // The games that share a counterexample differ in how long a pause lasted.
  [[nodiscard]] std::string cause_markup(const Trace& run) const {
    const Cause cause = cause_of(run, Lengths::untold);
    return fmt::format("<span>{}</span>", html(join(std::array{cause.sentence, blame(cause, game_.design)},
                                                    msg::kNextSentence)));
  }

  const Game& game_;
  Lanes lanes_;
  std::map<const Trace*, std::string> causes_;
};

Phrase goal_of(const Game& game) {
  const bool last_item = game.goal == Property::oversell && game.scenario.stock == 1;
  return last_item ? msg::kSellTwice() : msg::kBringAbout(meaning(game.goal));
}

}  // namespace

Phrase why_unwinnable(const Game& game) {
  const auto& why = game.checked == Verdict::holds      ? msg::kGoalHolds
                    : game.checked == Verdict::violated ? msg::kNeedsFinerTiming
                                                        : msg::kGoalUnsettled;
  return msg::kNextSentence(
      msg::kCannotWin(), why(term(game.goal), code(scenario_command("check", game.design, game.scenario))));
}

std::string explorer_page(const Game& game, Language language) {
  Writer writer(game);
  std::vector<std::string> positions;
  positions.reserve(game.positions.size());
  for (std::size_t place = 0; place < game.positions.size(); ++place)
    positions.push_back(writer.position_json(place));
  std::string lanes;
  for (const Phrase& name : Lanes(game).names())
    lanes += fmt::format(R"(<tr><th scope="row">{}</th></tr>)", html(capitalised(name)));
  std::vector<Fact> facts = size_facts(game.scenario);
  facts.push_back(faults_fact(game.scenario.faults.empty() ? msg::kNoFault() : fault_names(game.scenario),
                              game.scenario));
  const std::string body =
      fill_template("explorer.html", {{"design", html(design_heading(game.design))},
                                      {"role", html(msg::kYouSchedule())},
                                      {"goal", html(goal_of(game))},
                                      {"help", html(msg::kHowToPlay())},
                                      {"timeline_heading", html(msg::kTimeline())},
                                      {"time_column", html(msg::kTimeColumn())},
                                      {"lanes", lanes},
                                      {"moves_heading", html(msg::kNextMoves())},
                                      {"client_moves", html(msg::kClientMoves())},
                                      {"time_moves", html(msg::kTimeMoves())},
                                      {"fault_moves", html(msg::kFaultMoves())},
                                      {"time_stands", html(msg::kTimeStands())},
                                      {"undo", html(msg::kUndo())},
                                      {"restart", html(msg::kStartAgain())},
                                      {"hint", html(msg::kHint())},
                                      {"hinted", html(msg::kHinted())},
                                      {"undo_to_win", html(msg::kUndoToWin())},
                                      {"cannot_win", game.can_be_won() ? "" : html(why_unwinnable(game))},
                                      {"won", html(msg::kYouWin())},
                                      {"over", html(msg::kGameOver(meaning(game.goal)))},
                                      {"story_heading", html(msg::kSoFar())},
                                      {"source_heading", html(msg::kDesign())},
                                      {"source", listing(game.design)},
                                      {"facts", fact_items(facts)},
                                      {"pieces", writer.pieces.all()},
                                      {"positions", fmt::format("[{}]", fmt::join(positions, ","))}});
  return page_html({design_heading(game.design), body, {"listing.css", "explorer.css"}, {"explorer.js"}},
                   language);
}

}  // namespace locklab
