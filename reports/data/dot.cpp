#include "reports/data/dot.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/support/text.hpp"
#include "reports/words/characters.hpp"

namespace locklab {
namespace {

constexpr int kDotLineWidth = 80;

// Graphviz reads escapes and HTML entities in a label. \l ends a line that is set flush left.
std::string dot_label(std::string_view lines) {
  std::string label = "label=\"";
  for (const std::string_view line : split(lines, '\n')) {
    for (const char byte : shortened(printable(line), kDotLineWidth)) {
      if (byte == '"' || byte == '\\') label += '\\';
      label += byte;
      if (byte == '&') label += "amp;";
    }
    label += "\\l";
  }
  return label + '"';
}

std::string dot_step(const StateGraph::Step& step) {
  std::string label = step.label;
  for (const Property property : kProperties) {
    if (step.violated.has(property)) label += fmt::format("\nviolates {}", name(property));
  }
  return fmt::format("  s{} -> s{} [{}{}];\n", step.from, step.to, dot_label(label),
                     step.violated.empty() ? "" : ", color=red, fontcolor=red, penwidth=2");
}

}  // namespace

std::string dot_text(const StateGraph& graph, const Result& result) {
  const bool cut = std::ranges::count(result.findings, Verdict::unknown, &Finding::verdict) > 0;
  std::string text = fmt::format(
      "digraph states {{\n"
      "  graph [{}, labelloc=t, fontname=Helvetica];\n"
      "  node [shape=box, style=rounded, fontname=Helvetica, fontsize=10];\n"
      "  edge [fontname=Helvetica, fontsize=9];\n",
      dot_label(result.design.name + (cut ? "\nincomplete: the search reached a limit" : "")));
  for (std::size_t place = 0; place < graph.states.size(); ++place) {
    text += fmt::format("  s{} [{}{}];\n", place, dot_label(graph.states[place]),
                        place == 0 ? ", peripheries=2" : "");
  }
  for (const StateGraph::Step& step : graph.steps) text += dot_step(step);
  return text + "}\n";
}

}  // namespace locklab
