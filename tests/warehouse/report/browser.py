"""Headless Chromium, opening a report from file://."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlencode

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.support import ROOT

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
]
PATIENCE_S = 30

PIXEL_OF_POINT = """
    const [chart, x, y] = arguments;
    chart.scrollIntoView({block: "center"});
    const {xaxis, yaxis} = chart._fullLayout, box = chart.getBoundingClientRect();
    return [box.left + xaxis._offset + xaxis.l2p(x), box.top + yaxis._offset + yaxis.l2p(y)];
"""
PIXEL_OF_CELL = """
    const [row, column] = arguments;
    const strip = document.querySelectorAll(".strip")[row];
    strip.scrollIntoView({block: "center"});
    const box = strip.getBoundingClientRect();
    const {xaxis} = document.querySelector(".cells")._fullLayout;
    return [box.left + xaxis.l2p(column), box.top + box.height / 2];
"""
# The colours that plotly has painted behind the middle of each strip's cells.
PIXELS_OF_ROWS = """
    const done = arguments[0], map = document.querySelector(".cells");
    const drawn = map.querySelector(".hm image"), box = drawn.getBoundingClientRect();
    const image = Object.assign(new Image(), {src: drawn.href.baseVal});
    image.decode().then(() => {
        const canvas = new OffscreenCanvas(box.width, box.height).getContext("2d");
        canvas.drawImage(image, 0, 0, box.width, box.height);
        done([...document.querySelectorAll(".strip")].map((strip) => {
            const {top, height} = strip.getBoundingClientRect();
            return map.data[0].z[1].map((_, column) => [...canvas.getImageData(
                map._fullLayout.xaxis.l2p(column), top + height / 2 - box.top, 1, 1).data]);
        }));
    });
"""
BOXES = """
    return [...document.querySelectorAll(arguments[0])].map((node) =>
        node.getBoundingClientRect().toJSON());
"""
TABLE_ROWS = """
    return [...document.querySelectorAll(`${arguments[0]} tbody tr`)].map((row) =>
        Object.fromEntries([...row.cells].map((cell) => [cell.dataset.title, cell.innerText])));
"""
SETTLE = """
    const done = arguments[0];
    const look = () => document.querySelector("[aria-busy]") ? setTimeout(look, 5) : done();
    requestAnimationFrame(() => setTimeout(look));
"""
RUN_AXE = """
    const done = arguments[0];
    axe.run({preload: false, resultTypes: ["violations"]}).then(({violations}) => done(
        violations.map(({id, impact, nodes}) => [impact, id, nodes[0].html])));
"""


class Browser:
    def __init__(self, driver):
        self.driver, self.tabs = driver, {}
        driver.set_script_timeout(PATIENCE_S)
        self.emulate()

    def emulate(self, *, width=1280, height=900, scheme="light", touch=False):
        self.device = {"width": width, "height": height, "scheme": scheme, "touch": touch}
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": touch})

    def open(self, site, page="", **parameters):
        """Each site keeps a tab of its own, since loading plotly again takes a second."""
        if site not in self.tabs:
            self.driver.switch_to.new_window("tab")
            self.tabs[site] = self.driver.current_window_handle
        self.driver.switch_to.window(self.tabs[site])
        self.emulate(**self.device)
        self.driver.get(f"{(site / 'index.html').as_uri()}#/{page}?{urlencode(parameters)}")
        self.settle()

    def address(self):
        """The page and the parameters that the address bar shows."""
        page, _, parameters = self.script("return location.hash")[2:].partition("?")
        return page, dict(parse_qsl(parameters))

    def back(self):
        self.driver.back()
        self.settle()

    def reload(self):
        self.driver.refresh()
        self.settle()

    def settle(self):
        """Wait until the page has handled its events and drawn all that it has started."""
        self.driver.execute_async_script(SETTLE)

    def wait_until(self, condition):
        return WebDriverWait(self.driver, PATIENCE_S, 0.02).until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(n => n.textContent)"
        return self.script(script, selector)

    def hrefs(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(n => n.href)"
        return self.script(script, selector)

    def boxes(self, selector):
        return self.script(BOXES, selector)

    def rows(self, within="main"):
        """The rows of tables, each as its cells' text by column."""
        return self.script(TABLE_ROWS, within)

    def unfold(self):
        self.script("for (const node of document.querySelectorAll('details')) node.open = true")
        self.settle()

    def focused(self):
        return self.driver.switch_to.active_element

    def type(self, *keys):
        ActionChains(self.driver, duration=0).send_keys(*keys).perform()
        self.settle()

    def click(self, selector):
        self.one(selector).click()
        self.settle()

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def traces(self, chart):
        return {trace["name"]: trace for trace in self.script("return arguments[0].data", chart)}

    def point(self, chart, x, y):
        """The pixel of a chart's point, which is scrolled into view."""
        return self.script(PIXEL_OF_POINT, chart, x, y)

    def cell(self, row, column):
        """The pixel of a heat map's cell, which is scrolled into view."""
        return self.script(PIXEL_OF_CELL, row, column)

    def orange_cells(self):
        """For each row of the heat map, the columns that are painted as clearly worse."""
        return [
            [column for column, (red, _, blue, _) in enumerate(row) if red - blue > 100]
            for row in self.driver.execute_async_script(PIXELS_OF_ROWS)
        ]

    def spans(self):
        """The range of commits that each chart shows."""
        charts = "[...document.querySelectorAll('.chart:not(.scaling), .cells')]"
        return self.script(f"return {charts}.map((chart) => chart.layout.xaxis.range)")

    def tooltip(self):
        return self.one("#tooltip").text

    def hover(self, pixel):
        """Move the mouse, and return the tooltip's text."""
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(*pixel)
        actions.perform()
        return self.wait_until(self.tooltip)

    def drag(self, start, end):
        actions = ActionBuilder(self.driver, duration=20)
        actions.pointer_action.move_to_location(*start).pointer_down()
        actions.pointer_action.move_to_location(*end).pointer_up()
        actions.perform()
        self.settle()

    def tap(self, pixel):
        """Touch the screen, and return the tooltip's text."""
        finger = dict(zip("xy", pixel, strict=True))
        for kind, fingers in (("touchStart", [finger]), ("touchEnd", [])):
            event = {"type": kind, "touchPoints": fingers}
            self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", event)
        return self.wait_until(self.tooltip)

    def accessibility_faults(self):
        """What axe finds on the page, as its impact, its rule and the first element at fault."""
        if self.script("return typeof axe") == "undefined":
            self.script(AXE.read_text(encoding="utf-8"))
        return self.driver.execute_async_script(RUN_AXE)

    def press_mouse(self, times=1):
        actions = ActionBuilder(self.driver, duration=0)
        for _ in range(times):
            actions.pointer_action.click()
        actions.perform()

    def errors(self):
        """What the console has logged as an error since the last call, blocked requests too."""
        entries = self.driver.get_log("browser")
        return [entry["message"] for entry in entries if entry["level"] == "SEVERE"]


@contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        for flag in [*FLAGS, f"--user-data-dir={profile}"]:
            options.add_argument(flag)
        if os.name == "posix" and os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        # Given the driver's path, selenium downloads nothing.
        with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
            yield Browser(driver)
