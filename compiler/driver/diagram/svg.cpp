#include "compiler/driver/diagram/svg.h"

#include <fmt/core.h>

#include <pugixml.hpp>

#include "compiler/driver/diagram/outline.h"

namespace sheave::diagram {
namespace {

using Node = pugi::xml_node;
using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

constexpr double kPixelsPerUnit = 4, kMargin = 6;
constexpr double kThinnest = 0.25, kPoint = 25.4 / 72;

std::string number(double value) { return fmt::format("{}", std::round(value * 1000) / 1000 + 0.0); }
std::string colour(const Colour& parts) { return fmt::format("#{:02x}{:02x}{:02x}", parts[0], parts[1], parts[2]); }
std::string matrix(const Transform& map) {
  return fmt::format("matrix({:.6g} {:.6g} {:.6g} {:.6g} {} {})", map.a, map.b, map.c, map.d, number(map.e),
                     number(map.f));
}

/// XML has no way to write most control characters.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return static_cast<unsigned char>(letter) < ' ' && letter != '\n'; }, ' ');
  return text;
}

void set(Node node, Attributes attributes) {
  for (const auto& [name, value] : attributes) node.append_attribute(name) = printable(value).c_str();
}

Node add(Node parent, const char* tag, Attributes attributes = {}, const std::string& text = {}) {
  Node node = parent.append_child(tag);
  set(node, attributes);
  if (!text.empty()) node.text() = printable(text).c_str();
  return node;
}

/// As a multiple of the font's size. It is a guess that errs on the wide side for the usual sans-serif fonts.
double text_width(std::string_view line) {
  double width = 0;
  for (const char letter : line) {
    if ((letter & 0xC0) == 0x80) continue;
    const auto is_one_of = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    width += is_one_of("ijltfrI.,:;'()[]/ -") ? 0.31
             : is_one_of("mwMW%@")            ? 0.88
             : letter >= 'A' && letter <= 'Z' ? 0.71
                                              : 0.57;
  }
  return width;
}

std::string font_family(const std::string& name) {
  if (name == "serif" || name.starts_with("Times")) return "serif";
  return name == "monospace" || name.starts_with("Courier") ? "monospace" : "";
}

class Writer {
 public:
  std::string write(const Scene& scene) {
    Node root = add(document_, "svg", {{"xmlns", "http://www.w3.org/2000/svg"}});
    add(root, "title", {}, scene.type);
    definitions_ = add(root, "defs");
    const Node paper = add(root, "rect", {{"class", "paper"}, {"fill", "#fff"}});
    const Transform page = Transform::scaling(1, -1);
    for (const Shape& shape : scene.background) draw(root, shape, page);
    for (const Part& part : scene.parts) draw(root, part, page);
    for (const Wire& wire : scene.wires) {
      if (wire.shapes.empty()) continue;
      const Node group = add(root, "g", {{"class", "connection"}});
      if (wire.is_absent) set(group, {{"opacity", "0.3"}});
      add(group, "title", {}, wire.description);
      for (const Shape& shape : wire.shapes) draw(group, shape, page);
    }
    if (bounds_.empty()) {
      set(root, {{"class", "blank"}});
      draw(root,
           {.kind = Shape::Kind::Text,
            .extent = {{-80, -3}, {80, 3}},
            .colour = {90, 98, 110},
            .text = scene.type + " has no components to draw"},
           page);
    }

    const Bounds view = bounds_.widened(kMargin);
    const Point size = view.high - view.low;
    set_box(paper, view);
    set(root, {{"viewBox",
                fmt::format("{} {} {} {}", number(view.low.x), number(view.low.y), number(size.x), number(size.y))},
               {"width", number(std::ceil(size.x * kPixelsPerUnit))},
               {"height", number(std::ceil(size.y * kPixelsPerUnit))},
               {"font-family", "Helvetica, Arial, 'Liberation Sans', sans-serif"},
               {"stroke-linejoin", "round"},
               {"fill-rule", "evenodd"}});
    struct Text final : pugi::xml_writer {
      void write(const void* data, std::size_t size) override { bytes.append(static_cast<const char*>(data), size); }
      std::string bytes;
    } text;
    document_.save(text, "", pugi::format_indent | pugi::format_no_declaration);
    return std::move(text.bytes);
  }

 private:
  static void set_box(Node node, const Bounds& box) {
    const Point size = box.high - box.low;
    set(node,
        {{"x", number(box.low.x)}, {"y", number(box.low.y)}, {"width", number(size.x)}, {"height", number(size.y)}});
  }

  void draw(Node parent, const Part& part, const Transform& page) {
    const Transform map = page * *part.placement;
    const Node group = add(
        parent, "g",
        {{"class", part.is_connector ? "connector" : "component"}, {"data-path", part.path}, {"data-type", part.type}});
    if (part.is_absent) set(group, {{"opacity", "0.3"}});
    add(group, "title", {},
        fmt::format("{}: {}{}{}", part.name, part.type, part.description.empty() ? "" : "\n", part.description));
    // What a page highlights, and what takes a click between the strokes of an icon.
    Bounds box;
    box.add(part.picture.extent, map);
    set_box(add(group, "rect", {{"class", "frame"}, {"fill", "none"}, {"pointer-events", "all"}}), box);
    for (const Shape& shape : part.picture.shapes) draw(group, shape, map);
    for (const Part& port : part.ports) {
      if (port.is_absent) continue;
      const Node inner = add(group, "g", {{"class", "port"}, {"data-path", port.path}});
      add(inner, "title", {}, fmt::format("{}.{}: {}", part.name, port.name, port.type));
      for (const Shape& shape : port.picture.shapes) draw(inner, shape, map * *port.placement);
    }
  }

  /// Points are mapped here and not by SVG's transforms, since lines and text must not be stretched or mirrored.
  void draw(Node parent, const Shape& shape, const Transform& layer) {
    const Transform map = layer * shape.transform;
    if (!std::isnormal(map.scale())) return;
    if (shape.kind == Shape::Kind::Text) return draw_text(parent, shape, map);
    if (shape.kind == Shape::Kind::Bitmap) return draw_bitmap(parent, shape, map);
    const Outline outline = outline_of(shape);
    if (outline.empty()) return;
    const bool is_filled = shape.fill != FillPattern::None && shape.closure != Closure::None;
    const bool is_shaded = is_filled && shape.fill >= FillPattern::HorizontalCylinder;
    if (is_shaded) add(parent, "path", {{"d", path(outline, {})}, {"transform", matrix(map)}, {"fill", paint(shape)}});
    stroke(parent, outline, shape, map, is_filled && !is_shaded ? paint(shape) : "none", shape.pattern);
    for (std::size_t end = 0; end < shape.arrows.size() && shape.pattern != LinePattern::None; ++end) {
      const Outline head = arrow_of(shape, end);
      const bool is_solid = shape.arrows[end] == Arrow::Filled;
      if (!head.empty()) stroke(parent, head, shape, map, is_solid ? colour(shape.colour) : "none", LinePattern::Solid);
    }
  }

  static std::string path(const Outline& outline, const Transform& map) {
    std::string text;
    for (const Segment& segment : outline) {
      text += segment.command;
      for (const Point point : segment.points) {
        text += (text.back() == segment.command ? "" : " ") + number(map(point).x) + ',' + number(map(point).y);
      }
    }
    return text;
  }

  void stroke(Node parent, const Outline& outline, const Shape& shape, const Transform& map, const std::string& fill,
              LinePattern pattern) {
    constexpr const char* kDashes[] = {"", "", "1.5 1", "0.3 0.7", "1.5 0.7 0.3 0.7", "1.5 0.7 0.3 0.7 0.3 0.7"};
    for (const Segment& segment : outline) {
      for (const Point point : segment.points) bounds_.add(map(point));
    }
    if (fill == "none" && pattern == LinePattern::None) return;
    const Node node = add(parent, "path", {{"d", path(outline, map)}, {"fill", fill}});
    if (pattern == LinePattern::None) return;
    // An icon is shrunk about ten times, which would leave nothing of its lines.
    const double width = std::max(shape.thickness * map.scale(), std::clamp(shape.thickness, kThinnest, 2 * kThinnest));
    set(node, {{"stroke", colour(shape.colour)}, {"stroke-width", number(width)}});
    if (pattern != LinePattern::Solid) set(node, {{"stroke-dasharray", kDashes[static_cast<std::size_t>(pattern)]}});
  }

  std::string paint(const Shape& shape) {
    if (shape.fill == FillPattern::Solid) return colour(shape.fill_colour);
    const std::string inner = colour(shape.fill_colour), edge = colour(shape.colour);
    const std::string id = fmt::format("fill{}-{}-{}", static_cast<int>(shape.fill), inner.substr(1), edge.substr(1));
    if (!definitions_.find_child_by_attribute("id", id.c_str())) define(id, shape.fill, inner, edge);
    return "url(#" + id + ')';
  }

  void define(const std::string& id, FillPattern fill, const std::string& inner, const std::string& edge) {
    using enum FillPattern;
    if (fill < HorizontalCylinder) {
      const int turn = fill == Vertical ? 90 : fill == Backward ? -45 : fill >= Forward ? 45 : 0;
      const Node tile = add(definitions_, "pattern",
                            {{"id", id},
                             {"width", "1.5"},
                             {"height", "1.5"},
                             {"patternUnits", "userSpaceOnUse"},
                             {"patternTransform", fmt::format("rotate({})", turn)}});
      add(tile, "rect", {{"width", "1.5"}, {"height", "1.5"}, {"fill", inner}});
      const bool is_crossed = fill == Cross || fill == CrossDiag;
      add(tile, "path",
          {{"d", is_crossed ? "M0,.75H1.5M.75,0V1.5" : "M0,.75H1.5"}, {"stroke", edge}, {"stroke-width", "0.2"}});
      return;
    }
    const Node gradient = add(definitions_, fill == Sphere ? "radialGradient" : "linearGradient", {{"id", id}});
    if (fill == HorizontalCylinder) set(gradient, {{"x2", "0"}, {"y2", "1"}});
    if (fill != Sphere) add(gradient, "stop", {{"offset", "0"}, {"stop-color", edge}});
    add(gradient, "stop", {{"offset", fill == Sphere ? "0" : "0.5"}, {"stop-color", inner}});
    add(gradient, "stop", {{"offset", "1"}, {"stop-color", edge}});
  }

  void draw_bitmap(Node parent, const Shape& shape, const Transform& map) {
    const Extent& box = shape.extent;
    if (shape.text.empty() || box.width() == 0 || box.height() == 0) return;
    const Extent image{{0, box.height()}, {box.width(), 0}};
    bounds_.add(box, map);
    add(parent, "image",
        {{"width", number(box.width())},
         {"height", number(box.height())},
         {"transform", matrix(map * Transform::mapping(image, box))},
         {"href", shape.text}});
  }

  /// Text fits its extent, and is turned so that it never stands on its head.
  void draw_text(Node parent, const Shape& shape, const Transform& map) {
    constexpr double kUsual = 3.5, kLeading = 1.15, kBaseline = 0.35;
    std::vector<std::string> lines{""};
    for (const char letter : shape.text) {
      if (letter == '\n') lines.emplace_back();
      if (letter != '\n' && (letter != ' ' || !lines.back().empty())) lines.back() += letter;
    }
    double widest = 0;
    for (const std::string& line : lines) widest = std::max(widest, text_width(line) * (shape.bold ? 1.08 : 1));
    if (widest == 0) return;

    Point along = map.direction({1, 0});
    const double width = shape.extent.width() * along.length(), count = static_cast<double>(lines.size());
    const double height = shape.extent.height() * map.direction({0, 1}).length();
    double size = height > 0 ? height / count / (lines.size() > 1 ? kLeading : 1) : kUsual;
    if (width > 0) size = std::min(size, width / widest);
    if (shape.font_size > 0)
      size = map.scale() < 0.5 ? std::min(size, shape.font_size * kPoint) : shape.font_size * kPoint;

    along = along * (1 / along.length());
    const bool is_reversed = std::abs(along.x) > 1e-6 ? along.x < 0 : along.y > 0;
    if (is_reversed) along = along * -1;
    const int side = (static_cast<int>(shape.alignment) - 1) * (is_reversed ? -1 : 1);
    const Point anchor = map(shape.extent.centre()) + along * (side * width / 2);
    const Transform frame{along.x, along.y, -along.y, along.x, anchor.x, anchor.y};
    const double half = size * kLeading * count / 2;
    bounds_.add({{-(side + 1) * size * widest / 2, -half}, {(1 - side) * size * widest / 2, half}}, frame);

    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (lines[i].empty()) continue;
      const double y = size * (kBaseline + kLeading * (static_cast<double>(i) - (count - 1) / 2));
      const Node node = add(
          parent, "text",
          {{"transform", matrix(frame)}, {"y", number(y)}, {"font-size", number(size)}, {"fill", colour(shape.colour)}},
          lines[i]);
      if (side >= 0) set(node, {{"text-anchor", side == 0 ? "middle" : "end"}});
      if (const std::string family = font_family(shape.font); !family.empty()) set(node, {{"font-family", family}});
      if (shape.bold) set(node, {{"font-weight", "bold"}});
      if (shape.italic) set(node, {{"font-style", "italic"}});
      if (shape.underlined) set(node, {{"text-decoration", "underline"}});
    }
  }

  pugi::xml_document document_;
  Node definitions_;
  Bounds bounds_;
};

}  // namespace

std::string to_svg(const Scene& scene) { return Writer().write(scene); }

}  // namespace sheave::diagram
