#include "host/report/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/report/show.hpp"

namespace starling::report {
namespace {

std::string tooltip(std::string_view tip) { return tip.empty() ? "" : fmt::format("<title>{}</title>", escaped(tip)); }

}  // namespace

std::string colour(std::size_t index) { return fmt::format("c{}", index % kColours); }

void Canvas::rect(const Box& box, std::string_view classes, std::string_view tip) {
  body_ += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" class="{}">{}</rect>)", box.x,
                       box.y, box.width, box.height, classes, tooltip(tip));
}

void Canvas::line(double x1, double y1, double x2, double y2, std::string_view classes) {
  polyline(fmt::format("{:.1f},{:.1f} {:.1f},{:.1f}", x1, y1, x2, y2), classes);
}

void Canvas::polyline(std::string_view points, std::string_view classes) {
  body_ += fmt::format(R"(<polyline points="{}" class="{}"/>)", points, classes);
}

void Canvas::dot(double x, double y, std::string_view classes, std::string_view tip) {
  body_ +=
      fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4.5" class="{}">{}</circle>)", x, y, classes, tooltip(tip));
}

void Canvas::text(double x, double y, std::string_view words, std::string_view classes, double room) {
  const auto glyphs = static_cast<std::size_t>(std::max(room / kGlyphWidth, 2.0));
  // fmt cuts between code points.
  const bool fits = fmt::formatted_size("{:.{}}", words, glyphs) == words.size();
  const std::string content =
      fits ? escaped(words) : escaped(fmt::format("{:.{}}…", words, glyphs - 1)) + tooltip(words);
  body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="{}">{}</text>)", x, y + 4, classes, content);
}

double Canvas::legend(double x, double y, const std::vector<std::string>& names) {
  constexpr double kRow = 20;
  double at = x;
  double height = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) continue;
    const double width = 30 + kGlyphWidth * names[i].size();
    if (height == 0 || at + width > kChartWidth) {
      at = x;
      height += kRow;
    }
    rect({at, y + height - 15, 10, 10}, colour(i));
    text(at + 15, y + height - 10, names[i], {}, kChartWidth - at - 15);
    at += width;
  }
  return height;
}

std::string Canvas::finish(double height, std::string_view title) const {
  return fmt::format(R"(<svg viewBox="0 0 {} {:.0f}" role="img" aria-label="{}">{}</svg>)", kChartWidth, height,
                     escaped(title), body_);
}

Scale::Scale(double least, double most, bool logarithmic, double from_pixel, double to_pixel)
    : logarithmic_(logarithmic), from_pixel_(from_pixel), to_pixel_(to_pixel) {
  constexpr double kMostSteps = 10;
  if (logarithmic) {
    least = std::log10(least);
    most = std::log10(most);
  }
  const double rough = most / kMostSteps - least / kMostSteps;
  if (logarithmic) {
    step_ = std::max(1.0, std::ceil(rough));
  } else if (std::isnormal(rough)) {
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    step_ = decade * (rough <= decade ? 1 : rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10);
  }
  first_ = std::floor(least / step_);
  last_ = std::max(std::ceil(most / step_), first_ + 1);
}

double Scale::operator()(double value) const {
  const double steps = (logarithmic_ ? std::log10(value) : value) / step_;
  return std::lerp(from_pixel_, to_pixel_, (steps - first_) / std::max(last_ - first_, 1.0));
}

std::vector<double> Scale::ticks() const {
  std::vector<double> values;
  for (int i = 0; i <= last_ - first_; ++i) {
    const double value = (first_ + i) * step_;
    values.push_back(logarithmic_ ? std::pow(10, value) : value);
  }
  return values;
}

std::string show_tick(double value) { return fmt::format("{:.6g}", value); }

}  // namespace starling::report
