"""The page of `sheave view`, in headless Chromium."""
import base64
import csv
import math
import random
import shutil

import pytest

from harness import ROOT, SHEAVE, execute
from harness.page import open_browser, wait_for

pytest.importorskip("selenium")
from selenium.webdriver import ActionChains, Keys  # noqa: E402

pytestmark = pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chromium and ChromeDriver")


class Page:
    def __init__(self, browser, view):
        self.browser, self.view = browser, view
        browser.get(view.address)

    def find(self, selector):
        return wait_for(lambda: self.browser.find_elements("css selector", selector))[0]

    def labelled(self, label):
        return self.find(f'[aria-label="{label}"]')

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)", selector)

    def says(self, selector, text):
        wait_for(lambda: text in " ".join(self.texts(selector)))

    def shows(self, *values, rel=1e-4):
        """Waits until the legends have these values."""
        def read():
            return [float(text) if text[:1] in set("-0123456789") else text for text in self.texts(".entry output")]
        wanted = [value if isinstance(value, str) else pytest.approx(value, rel=rel) for value in values]
        wait_for(lambda: read() == wanted)

    def enter(self, label, text):
        self.labelled(label).send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.ENTER)

    def download(self, button, folder):
        folder.mkdir()
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})
        self.find(button).click()
        return wait_for(lambda: [file for file in folder.glob("*.[cp][sn][vg]") if file.stat().st_size])[0]

    def table(self, folder):
        with self.download("#export-csv", folder).open(newline="") as file:
            return list(csv.reader(file))


@pytest.fixture(scope="module")
def browser():
    browser = open_browser()
    yield browser
    browser.quit()


@pytest.fixture
def visit(browser, start):
    """A test fails if the page throws, or tries what its content security policy forbids."""
    yield lambda *arguments: Page(browser, start(*arguments))
    log = browser.get_log("browser")
    browser.get("about:blank")
    browser.get_log("browser")
    assert [entry["message"] for entry in log if entry["level"] == "SEVERE" and entry["source"] != "network"] == []


def test_a_slider_runs_again_and_its_change_can_be_copied(visit):
    page = visit("Decay.mo", "--select", "x[1]")
    page.shows(1000 * math.exp(-2))
    page.labelled("Slider of k").send_keys(Keys.HOME)
    page.shows(1000 * math.exp(-0.2))
    wait_for(lambda: page.labelled("twice").get_property("value") == "0.2")
    page.enter("n", "2")
    page.labelled("x[2]")
    page.find("#copy").click()
    page.says("#copy", "Copied")
    page.find("#parameter-search").send_keys(Keys.CONTROL, "v")
    assert page.find("#parameter-search").get_property("value") == "n = 2, k = 0.1"
    page.find("#display-units").click()
    page.find("#reset").click()
    page.shows(math.exp(-2))


def test_a_modifier_is_modelica_that_gives_the_same_run(visit, tmp_path):
    (tmp_path / "M.mo").write_text("""model M
      type Way = enumeration(Up, Down);
      model Part parameter Real a[2] = {1, 2}; end Part;
      Part parts[2];
      parameter Real angle(unit = "rad", displayUnit = "deg") = 0;
      parameter Way way = Way.Up;
      parameter Boolean on = false;
      Real y = 10*parts[2].a[1] + parts[1].a[2] + angle
        + (if way == Way.Down then 100 else 0) + (if on then 1000 else 0);
    end M;""")
    page = visit("M.mo")
    page.shows(12)
    page.enter("parts[2].a[1]", "3,5")
    page.enter("angle", "180")
    page.labelled("way").send_keys("D")
    page.labelled("on").click()
    page.shows(1137 + math.pi)
    (tmp_path / "N.mo").write_text(f"model N extends M({page.texts('#modifier')[0]}); end N;")
    run = execute([SHEAVE, "simulate", "M.mo", "N.mo", "N", "--stop-time", "0", "-o", "-"], tmp_path)
    assert float(run.out.split(",")[-1]) == pytest.approx(1137 + math.pi), run.err
    for text, advice in [("2 rad", "Type a number alone, in deg."), ("1,250", "Type 1250 or 1.250.")]:
        page.enter("angle", text)
        assert page.find('[aria-label="angle"][aria-invalid="true"]').get_property("validationMessage") == advice


def test_a_save_runs_again_and_an_error_leaves_the_curves(visit, edit):
    page = visit("Decay.mo", "--select", "minus")
    page.shows(-math.exp(-2))
    edit("-twice*x", "-twise*x")
    page.says(".message.error", "Decay.mo:8:13 'twise' is not declared")
    assert page.texts(".message.error pre") == ["der(x) = -twise*x;"] and page.texts(".message mark") == ["twise"]
    page.shows(-math.exp(-2))
    edit("-twise*x", "-3*x")
    page.shows(-math.exp(-3))
    assert page.texts(".message.error") == []


def test_runs_are_kept_and_overlaid_with_a_measurement_in_its_own_unit(visit, tmp_path):
    (tmp_path / "rig.csv").write_text("time,x[1] [cm]\n0,100\n1,25\n")
    page = visit("Decay.mo", "rig.csv", "--select", "x[1]")
    page.shows(1000 * math.exp(-2), 250)
    page.find("#keep:enabled").click()
    page.says("#runs", "Run 1")
    page.enter("k", "2")
    page.shows(1000 * math.exp(-4), 1000 * math.exp(-2), 250)
    assert page.texts(".legend > b") == ["mm"]
    page.browser.refresh()
    page.shows(1000 * math.exp(-4), 1000 * math.exp(-2), 250)
    assert page.texts("#modifier") == ["k = 2"]
    page.labelled("Show rig.csv").click()
    page.labelled("Drop Run 1").click()
    page.shows(1000 * math.exp(-4))


def test_variables_are_found_and_read_by_keyboard(visit):
    page = visit("Decay.mo", "--select", "low")
    page.shows("true")
    ActionChains(page.browser).send_keys("/", "what left", Keys.ENTER).perform()
    page.shows("true", 1000 * math.exp(-2))
    assert page.texts(".variable .name") == ["x[1]"]
    plot = page.labelled("Plot of x[1]")
    plot.send_keys(Keys.ARROW_RIGHT * 2)
    page.shows("false", 1000 * math.exp(-2 * 0.004))
    plot.send_keys(Keys.PAGE_DOWN)
    page.shows("true", 500)
    page.says("#readout", "Event at Decay.mo:6 Boolean low = x[1] < 0.5; · low: false → true")


def test_zoom_and_export(visit, tmp_path):
    page = visit("Decay.mo", "--select", "x[1]")
    page.shows(1000 * math.exp(-2))
    area = page.find(".u-over")
    quarter = area.size["width"] // 4
    ActionChains(page.browser).move_to_element(area).click_and_hold().move_by_offset(quarter // 2, 0).move_by_offset(
        quarter - quarter // 2, 0).release().perform()
    page.find("#whole:enabled")
    names, *rows = page.table(tmp_path / "zoomed")
    assert names == ["time [s]", "x[1] [mm]"]
    assert [float(rows[i][0]) for i in (0, -1)] == pytest.approx([0.5, 0.75], abs=0.01)
    assert [float(x) for _, x in rows] == pytest.approx([1000 * math.exp(-2 * float(t)) for t, _ in rows], rel=1e-4)
    assert page.download("#export-png", tmp_path / "picture").read_bytes().startswith(b"\x89PNG")
    ActionChains(page.browser).double_click(area).perform()
    page.find("#whole:disabled")


def test_a_spike_of_one_row_in_many_is_drawn(visit, tmp_path):
    (tmp_path / "long.csv").write_text("time,y\n" + "".join(f"{i},{int(i == 12345)}\n" for i in range(50000)))
    page = visit("long.csv")
    page.shows(0)
    tall_columns = """
      const canvas = document.querySelector("canvas"), { width, height } = canvas;
      const row = canvas.getContext("2d").getImageData(0, height / 4, width, 1).data;
      const area = document.querySelector(".u-over");
      return [...Array(width).keys()].filter((x) => row[4 * x + 3] > 99 && row[4 * x + 2] - row[4 * x] > 99)
        .map((x) => (x - area.offsetLeft) / area.offsetWidth);"""
    places = wait_for(lambda: page.browser.execute_script(tall_columns))
    assert places == pytest.approx([12345 / 50000] * len(places), abs=0.005)


def test_a_spectrum_and_one_variable_against_another(visit, tmp_path):
    (tmp_path / "Wave.mo").write_text("model Wave Real s = 5 + 3*sin(46*time), c = cos(46*time);"
                                      "annotation(experiment(StopTime = 4)); end Wave;")
    page = visit("Wave.mo")
    page.labelled("Plot of s, c")
    page.find("[value=spectrum]").click()
    page.shows("", "")
    names, *rows = page.table(tmp_path / "spectrum")
    assert names == ["frequency [Hz]", "s", "c"]
    peak = max(rows, key=lambda row: float(row[1]))
    assert [float(text) for text in peak] == pytest.approx([46 / 2 / math.pi, 3, 1], rel=0.005)
    page.find("[value=xy]").click()
    page.labelled("Plot of c")
    names, *rows = page.table(tmp_path / "circle")
    assert names == ["s", "c"]
    assert [math.hypot((float(s) - 5) / 3, float(c)) for s, c in rows] == pytest.approx([1] * 501)


def test_the_spectrum_of_a_measurement_with_uneven_rows_and_gaps(visit, tmp_path):
    generator = random.Random(5)
    times = [(row + generator.uniform(-0.3, 0.3)) / 2000 for row in range(1, 6000)]
    cells = [7 + 2 * math.sin(2 * math.pi * 12.3 * t) + 0.25 * math.cos(2 * math.pi * 50 * t) for t in times]
    (tmp_path / "rig.csv").write_text("time [ms],a [g]\n" + "".join(
        f"{1000 * t},{'' if row % 500 == 250 else cell}\n" for row, (t, cell) in enumerate(zip(times, cells))))
    page = visit("rig.csv")
    page.shows(cells[-1])
    page.find("[value=spectrum]").click()
    page.shows("")
    page.find("#decibels").click()
    page.says(".legend", "dB re 1 g")
    rows = [(float(hertz), 10 ** (float(level) / 20)) for hertz, level in page.table(tmp_path / "spectrum")[1:]]
    for hertz, amplitude in [(12.3, 2), (50, 0.25)]:
        peak = max((row for row in rows if abs(row[0] - hertz) < 3), key=lambda row: row[1])
        assert peak == pytest.approx((hertz, amplitude), rel=0.01)
    assert max(amplitude for hertz, amplitude in rows if min(abs(hertz - 12.3), abs(hertz - 50)) > 3) < 0.003


def test_the_spectrum_is_of_the_period_that_is_zoomed_to(visit, tmp_path):
    (tmp_path / "Two.mo").write_text(
        "model Two Real y = if time < 0.55 then sin(200*time) else 9*sin(400*time); end Two;")
    page = visit("Two.mo")
    page.labelled("Plot of y").send_keys(Keys.ARROW_RIGHT, "+")
    page.find("#whole:enabled")
    page.find("[value=spectrum]").click()
    page.says("#readout", "as zoomed in time")
    rows = [list(map(float, row)) for row in page.table(tmp_path / "spectrum")[1:]]
    assert max(rows, key=lambda row: row[1]) == pytest.approx([200 / 2 / math.pi, 1], rel=0.01)


def test_a_table_that_is_not_over_time_has_no_spectrum(visit, tmp_path):
    (tmp_path / "cam.csv").write_text("angle [deg],lift\n" + "".join(f"{i},{i % 3}\n" for i in range(20)))
    page = visit("cam.csv")
    page.shows(1)
    assert page.texts("#modes button:not([hidden])") == ["angle", "X–Y"]


def test_a_sweep_tells_its_cases_apart_and_says_which_failed(visit, tmp_path):
    (tmp_path / "M.mo").write_text("""model M
      type Way = enumeration(Up, Down);
      parameter Way way = Way.Up;
      parameter Real k = 1;
      Real y = k*Integer(way);
    equation
      assert(y*time < 5, "too far");
    end M;""")
    run = execute([SHEAVE, "sweep", "M.mo", "--vary", "way=Up,Down", "--vary", "k=1,3", "-o", "t.csv"], tmp_path)
    assert run.status == 0, run.err
    page = visit("t.csv")
    page.labelled("Plot of final(y)").send_keys(Keys.ARROW_RIGHT)
    page.shows(3)
    page.says("#readout", "Up · k = 3 · row 2")
    page.says("#messages", "no values for 1 of its 4 runs; row 4 says:")
    page.says("#messages", "too far")


def test_a_sweeps_table(visit, start, tmp_path):
    run = execute([SHEAVE, "sweep", "Decay.mo", "--vary", "k=3,1,2", "--select", "minus", "-o", "t.csv"], tmp_path)
    assert run.status == 0
    page = visit("t.csv")
    page.labelled("Plot of final(minus)").send_keys(Keys.ARROW_RIGHT)
    page.shows(-math.exp(-2))
    page.says("#readout", "k 1")


def test_a_long_run_shows_its_progress_and_can_be_stopped(visit, tmp_path):
    (tmp_path / "Long.mo").write_text("model Long Real x(start = 1, fixed = true), v(start = 0, fixed = true);"
                                      "equation der(x) = v; der(v) = -x; end Long;")
    page = visit("Long.mo", "--stop-time", "1e10", "--interval", "1e4")
    wait_for(lambda: page.find("#progress").get_property("value") > 0)
    page.labelled("Plot of x, v")
    page.find("#run").click()
    page.says("#status", "Stopped at")
    page.labelled("Plot of x, v")
    page.find("#stop-time").send_keys("1", Keys.ENTER)
    page.shows(math.cos(1), -math.sin(1))


def test_the_diagram_leads_to_a_components_variables_and_its_inside(visit, tmp_path):
    (tmp_path / "Rig.mo").write_text("""model Rig "A test rig"
      model Load
        Sheave.Rotational.Flange shaft;
        Sheave.Rotational.Inertia body(J = 2, phi(fixed = true), w(fixed = true));
      equation
        connect(shaft, body.flange_a);
      end Load;
      Sheave.Rotational.Torque motor(tau = 4);
      Load load;
    equation
      connect(motor.flange, load.shaft);
    end Rig;""")
    page = visit("Rig.mo")
    page.labelled("load.body.J")
    ActionChains(page.browser).click(page.find('[data-path="motor"] > .frame')).perform()
    page.says(".scope", "Only in motor")
    assert "tau" in page.texts(".variable .name") and page.texts(".parameter select, .parameter h3") == []
    page.find("#plot-picked").click()
    page.says(".entry", "motor.flange.phi")
    ActionChains(page.browser).double_click(page.find('[data-path="load"] > .frame')).perform()
    page.says("#crumbs", "Rig › load")
    page.browser.execute_script("arguments[0].focus()", page.find('[data-path="load.body"]'))
    ActionChains(page.browser).send_keys(Keys.ENTER).perform()
    page.says("#crumbs", "Rig › load › body")
    page.find("[value=documentation]").click()
    page.says("#documentation", "A rigid rotating body")
    ActionChains(page.browser).send_keys(Keys.ESCAPE).perform()
    wait_for(lambda: page.texts("#crumbs button") == ["Rig", "load"])


def test_a_component_plots_what_moves_in_it(visit, tmp_path):
    (tmp_path / "M.mo").write_text("""model M
      connector Pin = output Real;
      model Part Real colour[4] = {1, 2, 3, 4}, s = 5*time; Pin pin = 0; end Part;
      Part part;
    end M;""")
    page = visit("M.mo", "--select", "part.pin")
    page.shows(0)
    ActionChains(page.browser).click(page.find('[data-path="part"] > .frame')).perform()
    page.find("#plot-picked").click()
    page.shows(5)


def test_the_diagram_takes_the_room_that_it_needs_or_is_given(visit, edit):
    page = visit("Decay.mo")
    page.find("#diagram .blank")
    assert page.find("#model").size["height"] < 100
    edit("  Real minus", "  Sheave.Rotational.Fixed frame;\n  Real minus")
    page.find('[data-path="frame"]')
    assert 200 < page.find("#model").size["height"] < 400
    ActionChains(page.browser).send_keys("d").perform()
    assert page.find("#model").size["height"] > 700
    page.labelled("low").click()
    assert page.find("#plots").is_displayed()


def test_the_axis_stays_in_sight_and_the_cursor_on_its_curve(visit, tmp_path):
    (tmp_path / "many.csv").write_text("time,a [m],b [s],c [kg],d [K],e [A],f [V],g [N],h [W]\n"
                                       f"0{',0' * 8}\n1{',1' * 8}\n2{',2' * 8}\n")
    page = visit("many.csv")
    page.labelled("Plot of a").send_keys(Keys.ARROW_RIGHT)
    page.shows(1, 1, 1)
    script = page.browser.execute_script
    room_below = "const area = document.querySelector('.u-over'); " \
                 "return area.parentElement.offsetHeight - area.offsetTop - area.offsetHeight"
    assert script(room_below) < 10
    for name in "defgh":
        script("arguments[0].click()", page.labelled(name))
    wait_for(lambda: script(room_below) > 15)
    wait_for(lambda: script("const dot = document.querySelector('.dot');"
                            "return Math.abs(parseFloat(dot.style.top) - dot.parentElement.offsetHeight / 2) < 1"))


def test_a_librarys_text_and_html_are_shown_and_not_run(visit, tmp_path):
    pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
    (tmp_path / "Lib").mkdir()
    for name in ("Lib/in.png", "out.png"):
        (tmp_path / name).write_bytes(base64.b64decode(pixel))
    trap = "<img src=x onerror=window.ran=1>"
    (tmp_path / "Lib/package.mo").write_text(f"""package Lib model M "{trap}"
      parameter Real '{trap}' = 1 "{trap}";
      Real '<i>=y'(unit = "{trap}") = time "{trap}";
    equation
      assert(time < 0.5, "{trap}", AssertionLevel.warning);
      annotation(Diagram(graphics = {{Text(extent = {{{{0, 0}}, {{90, 9}}}}, textString = "{trap}")}}),
        Documentation(info = "<html><p id=\\"plots\\">Plain <em>prose</em></p><script>window.ran = 1</script>{trap}
          <a href=\\"javascript:window.ran=1\\">link</a><iframe src=\\"page.js\\"></iframe><form><input></form>
          <img src=\\"modelica://Lib/in.png\\"><img src=\\"modelica://Lib/../out.png\\"></html>"));
    end M; end Lib;""")
    page = visit("Lib", "Lib.M")
    for selector in ("#diagram text", "#documentation > p", "#parameters", ".legend", "#messages"):
        page.says(selector, trap)
    page.find("[value=documentation]").click()
    page.find("#documentation a").click()
    assert page.texts("#documentation em") == ["prose"]
    assert page.texts("#documentation :is(script, iframe, form, input, [href], [id], [onerror]), i") == []
    images = page.browser.find_elements("css selector", "main img, aside img, nav img")
    assert [image.get_attribute("src") for image in images] == [f"data:image/png;base64,{pixel}"]
    assert page.browser.execute_script("return window.ran") is None
    page.browser.get_log("browser")  # Chromium complains of the handlers even where they are parsed to be removed.


def test_the_demo_fits_a_laptop_in_both_themes(visit):
    page = visit(ROOT / "examples/Examples", "Examples.Machine")
    page.find(".u-over"), page.find('[data-path="belt"]')
    papers = set()
    for _ in range(2):
        papers.add(page.find("body").value_of_css_property("background-color"))
        assert page.browser.execute_script(
            "return ['html', '#plots'].map((name) => document.querySelector(name))"
            ".every((each) => each.scrollWidth <= each.clientWidth && each.scrollHeight <= each.clientHeight)")
        page.find("#theme").click()
    assert len(papers) == 2
    assert page.browser.execute_script(
        "return [...document.querySelectorAll('input, select, button')].filter((each) => each.checkVisibility()"
        " && !(each.ariaLabel || each.textContent || each.labels.length)).length") == 0
