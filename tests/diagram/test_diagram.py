"""`sheave diagram`. Expected places follow from specification 18.6; in the SVG, y points down."""
import base64
import itertools
import os
import random
import re
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from harness import ROOT, SHEAVE, execute, has_library, standard_library

SVG = "{http://www.w3.org/2000/svg}"
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==")

PARTS = """
  connector Pin
    Real v; flow Real i;
    annotation(Icon(graphics = {Rectangle(extent = {{-100, -100}, {100, 100}}, lineColor = {0, 0, 255})}));
  end Pin;
  partial model Base
    Pin p annotation(Placement(transformation(extent = {{-110, -10}, {-90, 10}})));
    Pin n annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));
    annotation(Icon(graphics = {Line(points = {{-100, 0}, {100, 50}}, color = {1, 0, 0})}));
  end Base;
  model Part
    extends Base;
    parameter Real t(unit = "s", displayUnit = "ms") = 0.1;
    parameter Boolean heated = false;
    Pin heat if heated annotation(Placement(transformation(extent = {{-10, -110}, {10, -90}})));
    annotation(Icon(graphics = {
      Line(visible = heated, points = {{0, 0}, {0, -100}}, color = {2, 0, 0}),
      Text(extent = {{-100, 60}, {100, 100}}, textString = "%name: t=%t, 5%%")}));
  end Part;
"""


def sheave(folder, *arguments, status=0):
    run = execute([SHEAVE, "diagram", *arguments], folder)
    assert run.status == status, run.err
    return run


@pytest.fixture
def draw(tmp_path):
    def draw(body, *options):
        (tmp_path / "M.mo").write_text(f"model M\n{PARTS}{body}\nend M;\n")
        run = sheave(tmp_path, "M.mo", "-o", "-", *options)
        assert run.err == ""
        return ElementTree.fromstring(run.out)
    return draw


def group(svg, path):
    [found] = svg.findall(f".//*[@data-path='{path}']")
    return found


def points(path):
    return [(float(x), -float(y)) for x, y in re.findall(r"(-?[\d.]+),(-?[\d.]+)", path.get("d"))]


def stroked(element, colour):
    return [points(path) for path in element.iter(f"{SVG}path") if path.get("stroke") == colour]


def texts(element):
    return [text.text for text in element.iter(f"{SVG}text")]


def frame(part):
    x, y, width, height = (float(part.find(f"{SVG}rect").get(name)) for name in ("x", "y", "width", "height"))
    return x, -y - height, x + width, -y


def centre(port):
    corners = points(port.find(f"{SVG}path"))
    return tuple(round(sum(values) / len(values), 2) for values in zip(*corners))


def wires(svg):
    return [points(wire.find(f"{SVG}path")) for wire in svg.findall("*[@class='connection']")]


@pytest.mark.parametrize("transformation, line", [
    ("extent = {{0, 0}, {20, 20}}", [(0, 10), (20, 15)]),
    ("extent = {{20, 0}, {0, 20}}", [(20, 10), (0, 15)]),
    ("extent = {{0, 0}, {20, 20}}, rotation = 90, origin = {100, 0}", [(90, 0), (85, 20)]),
])
def test_an_icon_is_mapped_to_its_extent_then_turned_then_moved(draw, transformation, line):
    svg = draw(f"Part a annotation(Placement(transformation({transformation})));")
    assert stroked(group(svg, "a"), "#010000") == [line]
    assert centre(group(svg, "a.p")) == line[0]


def test_icons_follow_parameters(draw):
    body = "parameter Real slow = 2; Part a(t = 0.25), b(heated = slow > 1, t = 2*slow);"
    svg = draw(body)
    assert "a: t=250 ms, 5%" in texts(group(svg, "a")) and "b: t=2*slow, 5%" in texts(group(svg, "b"))
    assert [len(stroked(group(svg, name), "#020000")) for name in "ab"] == [0, 1]
    assert [len(group(svg, name).findall("*[@class='port']")) for name in "ab"] == [2, 3]
    assert stroked(draw(body, "--set", "slow=0"), "#020000") == []


def test_text_is_never_mirrored_nor_upside_down(draw):
    svg = draw("Part a annotation(Placement(transformation(extent = {{10, 10}, {-10, -10}})));"
               "Part b annotation(Placement(transformation(extent = {{50, -10}, {30, 10}})));")
    turns = [re.findall(r"[-\d.e]+", text.get("transform"))[:4] for text in svg.iter(f"{SVG}text")]
    assert [[float(value) for value in turn] for turn in turns] == [[1, 0, 0, 1]] * 2


def test_extends_can_map_and_hide_what_it_inherits(draw):
    placed = "annotation(Placement(transformation(extent = {{-100, -100}, {100, 100}})));"
    svg = draw("model Small extends Base annotation(IconMap(extent = {{0, 0}, {100, 100}})); end Small;"
               "model Bare extends Base annotation(IconMap(primitivesVisible = false)); end Bare;"
               f"Small a {placed} Bare b {placed}")
    assert stroked(group(svg, "a"), "#010000") == [[(0, 50), (100, 75)]]
    assert (centre(group(svg, "a.n")), centre(group(svg, "b.n"))) == ((100, 50), (100, 0))
    assert stroked(group(svg, "b"), "#010000") == []


def test_a_coordinate_system_is_inherited(draw):
    svg = draw("model Wide annotation(Icon(coordinateSystem(extent = {{0, 0}, {400, 100}}))); end Wide;"
               "model W extends Wide;"
               "  annotation(Icon(graphics = {Line(points = {{0, 0}, {200, 100}}, color = {3, 0, 0})})); end W;"
               "W a annotation(Placement(transformation(extent = {{0, 0}, {40, 20}})));")
    assert stroked(svg, "#030000") == [[(0, 0), (20, 20)]]


def test_primitives(draw):
    svg = draw("""annotation(Diagram(graphics = {
      Ellipse(extent = {{-20, -10}, {20, 10}}, endAngle = 90, lineColor = {4, 0, 0}),
      Line(points = {{0, 0}, {10, 0}, {10, 10}}, smooth = Smooth.Bezier, color = {5, 0, 0}),
      Rectangle(extent = DynamicSelect([0, 0; 4, 2], [0, 0; 4, time]), origin = {1, 1}, lineColor = {6, 0, 0}),
      Line(points = {{0, 0}, {30, 0}}, arrow = {Arrow.None, Arrow.Filled}, arrowSize = 2, color = {7, 0, 0})}));""")
    [sector] = stroked(svg, "#040000")
    assert (sector[0], sector[1], sector[-1]) == ((0, 0), (20, 0), (0, 10))
    assert stroked(svg, "#050000") == [[(0, 0), (5, 0), (10, 0), (10, 5), (10, 10)]]
    assert stroked(svg, "#060000") == [[(1, 1), (5, 1), (5, 3), (1, 3)]]
    assert sorted(stroked(svg, "#070000")[1]) == [(27, -1), (27, 1), (30, 0)]


def test_a_connection_keeps_its_line_and_fades_with_an_absent_component(draw):
    svg = draw("Part a, b if false; equation connect(a.n, b.p) annotation(Line(points = {{1, 2}, {3, 4}}));")
    assert wires(svg) == [[(1, 2), (3, 4)]]
    assert group(svg, "a").get("opacity") is None
    assert group(svg, "b").get("opacity") == svg.find("*[@class='connection']").get("opacity") == "0.3"


def test_plain_text_is_laid_out_as_a_chain(draw):
    svg = draw("Part c, a, b; equation connect(b.n, c.p); connect(b.p, a.n);")
    a, b, c = (frame(group(svg, name)) for name in "abc")
    assert a[2] < b[0] and b[2] < c[0] and a[1] == b[1] == c[1]
    assert [len(wire) for wire in wires(svg)] == [2, 2]


@pytest.mark.parametrize("seed", range(5))
def test_laid_out_parts_do_not_overlap_and_wires_go_round_them(draw, seed):
    chance = random.Random(seed)
    ports = [f"c{i}.{pin}" for i in range(9) for pin in "pn"]
    pairs = sorted({tuple(sorted(chance.sample(ports, 2))) for _ in range(12)})
    svg = draw("Part c0 annotation(Placement(transformation(extent = {{0, 0}, {20, 20}})));"
               + "".join(f"Part c{i};" for i in range(1, 9))
               + "equation " + "".join(f"connect({a}, {b});" for a, b in pairs))
    frames = [frame(group(svg, f"c{i}")) for i in range(9)]

    def overlap(a, b):
        return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]

    assert not any(overlap(a, b) for a, b in itertools.combinations(frames, 2))
    assert [(wire[0], wire[-1]) for wire in wires(svg)] == [
        (centre(group(svg, a)), centre(group(svg, b))) for a, b in pairs]
    for (x1, y1), (x2, y2) in (piece for wire in wires(svg) for piece in zip(wire, wire[1:])):
        assert x1 == x2 or y1 == y2
        assert not any(overlap((min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)), box) for box in frames)


def test_a_class_without_graphics_gets_a_box_and_ports(draw):
    svg = draw("model Plain Pin x, y; end Plain; Plain a, b; equation connect(a.y, b.x);")
    assert sorted(texts(group(svg, "a"))) == ["Plain", "a"]
    assert wires(svg) == [[centre(group(svg, "a.y")), centre(group(svg, "b.x"))]]


def test_the_inside_of_a_component(draw, tmp_path):
    body = "model Pair Part left(t = t), right; parameter Real t; end Pair; Pair pairs[2](each right(t = 3));"
    assert "right: t=3000 ms, 5%" in texts(group(draw(body, "--component", "pairs[2]"), "pairs[2].right"))
    assert "name one of its elements" in sheave(tmp_path, "M.mo", "--component", "pairs", status=2).err
    assert "has no component 'pear'" in sheave(tmp_path, "M.mo", "--component", "pear", status=2).err
    sheave(tmp_path, "M.mo", "--component", "pairs[3]", status=2)
    assert sheave(tmp_path, "M.mo", "M.Base", "-o", "-").out.count('class="connector"') == 2


def test_text_stays_text(draw):
    svg = draw("""Part 'a"<b>' "</title><script>x</script>\\a";
      annotation(Diagram(graphics = {Text(extent = {{0, 0}, {90, 9}}, textString = "<script>&amp;")}));""")
    assert "<script>&amp;" in texts(svg) and not list(svg.iter(f"{SVG}script"))
    assert svg.find("*[@class='component']").get("data-path") == "'a\"<b>'"


def test_only_pictures_inside_the_library_are_embedded(tmp_path):
    library = tmp_path / "Lib"
    library.mkdir()
    for file in (library / "in.png", tmp_path / "out.png"):
        file.write_bytes(PNG)
    (library / "link.png").symlink_to(tmp_path / "out.png")
    (library / "notes.png").write_text("not a picture")
    names = ["modelica://Lib/in.png", "modelica://Lib/../out.png", "modelica://Lib/%2e%2e/out.png",
             "modelica://Lib/link.png", "modelica://Lib/notes.png", f"file://{tmp_path}/out.png", "out.png"]
    bitmaps = ", ".join(f'Bitmap(extent = {{{{0, 0}}, {{9, 9}}}}, fileName = "{name}")' for name in names)
    (library / "package.mo").write_text(
        f"package Lib model M annotation(Diagram(graphics = {{{bitmaps}}})); end M; end Lib;")
    svg = ElementTree.fromstring(sheave(tmp_path, "Lib", "Lib.M", "-o", "-").out)
    assert [image.get("href") for image in svg.iter(f"{SVG}image")] == [
        "data:image/png;base64," + base64.b64encode(PNG).decode()]


def test_an_error_leaves_the_earlier_picture(tmp_path):
    (tmp_path / "M.mo").write_text("model M Real x; end M;")
    sheave(tmp_path, "M.mo")
    before = (tmp_path / "M.svg").read_text()
    assert "M has no components to draw" in before
    (tmp_path / "M.mo").write_text("model M Missing x; end M;")
    assert "M.mo:1:9: error" in sheave(tmp_path, "M.mo", status=1).err
    assert (tmp_path / "M.svg").read_text() == before
    sheave(tmp_path, "M.mo", "-o", "M.mo", status=2)


@pytest.mark.parametrize("file", sorted((ROOT / "examples/Examples").glob("[A-Z]*.mo")), ids=lambda file: file.stem)
def test_the_examples(tmp_path, file):
    run = sheave(tmp_path, file.parent, f"Examples.{file.stem}", "-o", "-")
    assert run.err == "" and len(wires(ElementTree.fromstring(run.out))) == file.read_text().count("connect(")


@pytest.mark.skipif(not has_library("Modelica"), reason="needs the Modelica Standard Library")
def test_an_example_of_the_standard_library(tmp_path):
    run = sheave(tmp_path, "Modelica.Blocks.Examples.PID_Controller", "-o", "-")
    svg = ElementTree.fromstring(run.out)
    assert run.err == "" and {"inertia1", "J=1 kg.m2"} <= set(texts(group(svg, "inertia1")))


@pytest.mark.skipif(not has_library("Modelica"), reason="needs the Modelica Standard Library")
def test_every_example_of_the_standard_library(tmp_path):
    def fault(name):
        run = execute([SHEAVE, "diagram", name, "-o", "-"], tmp_path)
        if run.status != 0:
            return f"{name}: {run.err}"
        numbers = " ".join(each.get(key, "") for each in ElementTree.fromstring(run.out).iter()
                           for key in ("d", "transform", "viewBox"))
        return re.search("nan|inf", numbers) and f"{name}: a place is not finite"
    names = standard_library.examples(standard_library.find())
    assert len(names) > 400 and "Modelica.Blocks.Examples.PID_Controller" in names
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert list(filter(None, pool.map(fault, names))) == []
