#include "reports/timeline/svg.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/timeline/layout.hpp"
#include "reports/web/markup.hpp"

namespace locklab::chart {
namespace {

constexpr int kArrowOffset = 6;  // a request is left of its step's middle, and the reply right of it
constexpr int kHead = 4;
constexpr int kHalfDigit = 4;
constexpr int kBaseline = 4;  // below the middle of a line of text

class SvgWriter {
 public:
  SvgWriter(const Chart& chart, std::optional<Language> language)
      : chart_(chart), layout_(lay_out(chart)), language_(language) {}

  std::string paint() && {
    out_ = fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" class="timeline" viewBox="0 0 {0} {1}" )"
                       R"(width="{0}" height="{1}")",
                       layout_.width, layout_.height);
    out_ += language_ ? fmt::format("><style>{}</style>", plain_style())
                      : fmt::format(R"( aria-hidden="true" style="--aspect:calc({0}/{1});--width:{0}px">)",
                                    layout_.width, layout_.height);
    backdrop();
    for (const Stop& stop : chart_.stops) draw(stop);
    for (const Banner& banner : chart_.banners) draw(banner);
    for (std::size_t line = 0; line < chart_.lines.size() && !language_; ++line)
      rect("column", layout_.places.at(chart_.lines[line]), {1, layout_.height - 1});
    for (const Exchange& exchange : chart_.exchanges) draw(exchange);
    for (const Bar& bar : chart_.bars) draw(bar);
    for (const Mark& mark : chart_.marks) draw(mark);
    names();
    return out_ + "</svg>";
  }

 private:
  // A page, unlike a file of XML, needs no quotes round a word or a number, and a long run has thousands.
  void attribute(std::string_view name, const auto& value) {
    out_ += fmt::format(" {0}={1}{2}{1}", name, language_ ? "\"" : "", value);
  }

  void rect(std::string_view style, Extent x, Extent y, int radius = 0) {
    out_ += "<rect";
    attribute("x", x.from);
    attribute("y", y.from);
    attribute("width", x.size());
    attribute("height", y.size());
    if (radius > 0) attribute("rx", radius);
    out_ += fmt::format(R"( class="{}"/>)", style);
  }

  void text(std::string_view style, int x, int middle, const Phrase& label) {
    if (label.empty()) return;
    out_ += "<text";
    if (!style.empty()) attribute("class", style);
    attribute("x", x);
    attribute("y", middle + kBaseline);
    out_ += fmt::format(">{}</text>", svg_text(label, language_));
  }

  void open_group(std::string_view style, std::optional<ClientId> client = {}) {
    out_ += fmt::format(R"(<g class="{} {}">)", style, colour_class(client));
  }
  void close_group() { out_ += "</g>\n"; }

  void backdrop() {
    rect("paper", {0, layout_.width}, {0, layout_.height});
    for (const Gap& gap : layout_.gaps) {
      rect("gap", gap.x, {0, layout_.height});
      text("elapsed", gap.x.middle(), kAxisHeight / 2, gap.label);
    }
    for (const auto& [id, box] : layout_.lanes)
      rect("rule", {0, layout_.width}, {box.y.from, box.y.from + 1});
  }

  void draw(const Stop& stop) {
    for (const auto& [id, box] : layout_.lanes) {
      if (id.group != LaneId::Group::client || id.owner != index(stop.client)) continue;
      out_ += fmt::format(R"(<path class="stopped" d="M{} {}H{}" stroke-width="{}"/>)", layout_.x(stop.from),
                          box.y.middle(), layout_.x(stop.to), box.y.size());
    }
  }

  void draw(const Banner& banner) {
    Extent x = layout_.places.at(banner.place);
    if (banner.place + 2 == chart_.times.size()) x.to = layout_.width;
    open_group(banner.style);
    rect("wash", x, {0, layout_.height});
    rect("head", x, {0, kAxisHeight});
    text("banner", x.middle(), kAxisHeight / 2, banner.label);
    close_group();
  }

  // A message that waits runs along the foot of its client's lane.
  void draw(const Exchange& exchange) {
    const int foot = layout_.lanes.at(exchange.client).y.to - kRowGap;
    const int client = foot - kLanePadding + kRowGap;
    const int server = layout_.lanes.at(exchange.server).y.from + kLanePadding;
    const auto x = [&](Place place, int side) {
      return layout_.x(place) + (place == exchange.answered ? side : 0);
    };
    open_group("exchange", exchange.thread.client);
    const int start = x(exchange.sent, -kArrowOffset);
    const int arrival = x(exchange.answered, -kArrowOffset);
    out_ += fmt::format(R"(<path d="M{} {}V{}H{}V{}"/>)", start, client, foot, arrival, server - kHead);
    std::string tips =
        fmt::format("M{} {}a3 3 0 1 0 1 0", start, client - 2) + head(arrival, server, -2 * kHead);
    if (exchange.received) {
      const int back = x(*exchange.received, kArrowOffset);
      out_ += fmt::format(R"(<path class="reply" d="M{} {}V{}H{}V{}"/>)", x(exchange.answered, kArrowOffset),
                          server, foot, back, client + kHead);
      tips += head(back, client, 2 * kHead);
    }
    out_ += fmt::format(R"(<path class="tip" d="{}"/>)", tips);
    close_group();
  }

  static std::string head(int x, int tip, int length) {
    return fmt::format("M{} {}l{} {}h{}z", x, tip, -kHead, length, 2 * kHead);
  }

  void draw(const Bar& bar) {
    const int top = layout_.lanes.at(bar.lane).first_bar + bar.row * (kBarHeight + kRowGap);
    const Extent y{top, top + kBarHeight};
    open_group(fmt::format("bar {}", bar.style), bar.client);
    rect("box", {layout_.x(bar.from), layout_.x(bar.to) - 1}, y, 3);
    text("label", layout_.x(bar.from) + kLabelInset, y.middle(), bar.label);
    close_group();
  }

  void draw(const Mark& mark) {
    const int top = layout_.lanes.at(mark.lane).y.from + kLanePadding;
    const int left = layout_.x(mark.place) - width_of(mark) / 2;
    const Extent x{left + kNumberRadius / 2, left + width_of(mark)};
    const Extent y{top, top + kMarkHeight};
    const int middle = x.middle() + kNumberRadius / 3;
    const int half_line = mark.detail.empty() ? 0 : 7;
    open_group(fmt::format("mark {}", mark.style), mark.client);
    rect("box", x, y, 6);
    text("title", middle, y.middle() - half_line, mark.title);
    text("", middle, y.middle() + half_line, mark.detail);
    if (mark.number > 0) disc(x.from, top, std::to_string(mark.number));
    close_group();
  }

  void disc(int x, int y, const std::string& number) {
    // A line with round ends, which is a dot for one digit.
    const int reach = std::max(0, kHalfDigit * static_cast<int>(number.size()) + 2 - kNumberRadius);
    out_ += fmt::format(R"(<path class="disc" d="M{} {}h{}.1"/>)", x - reach, y, 2 * reach);
    text("number", x, y, plain(number));
  }

  void names() {
    open_group("names");
    rect("paper", {-1, layout_.names_width}, {0, layout_.height});
    rect("rule", {layout_.names_width - 1, layout_.names_width}, {0, layout_.height});
    for (const auto& [id, box] : layout_.lanes) {
      const bool is_client = id.group == LaneId::Group::client;
      open_group("lane", is_client ? std::optional(static_cast<ClientId>(id.owner)) : std::nullopt);
      rect("rule", {0, layout_.names_width}, {box.y.from, box.y.from + 1});
      text("name", kLabelInset + 2, box.y.middle(), chart_.lanes.at(id));
      close_group();
    }
    close_group();
  }

  const Chart& chart_;
  Layout layout_;
  std::optional<Language> language_;
  std::string out_;
};

}  // namespace

std::string svg(const Chart& chart, std::optional<Language> language) {
  return SvgWriter(chart, language).paint();
}

std::string plain_style() { return with_plain_colours(web_file("timeline.css")); }

}  // namespace locklab::chart
