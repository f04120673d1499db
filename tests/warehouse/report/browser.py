"""Headless Chromium, opening a report from file://."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from urllib.parse import urlencode

from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_S = 60

PIXEL_OF_POINT = """
    const [chart, x, y] = arguments;
    chart.scrollIntoView({block: "center"});
    const {xaxis, yaxis} = chart._fullLayout, box = chart.getBoundingClientRect();
    return [box.left + xaxis._offset + xaxis.l2p(x), box.top + yaxis._offset + yaxis.l2p(y)];
"""


class Browser:
    def __init__(self, driver):
        self.driver = driver
        self.emulate()

    def emulate(self, *, width=1280, height=900, scheme="light"):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)

    def open(self, site, page="", **parameters):
        self.driver.get(f"{(site / 'index.html').as_uri()}#/{page}?{urlencode(parameters)}")
        self.settle()

    def reload(self):
        self.driver.refresh()
        self.settle()

    def settle(self):
        """Wait until the page has handled its events and drawn all that it has started."""
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
        self.wait_until(lambda: not self.all("[aria-busy]"))

    def wait_until(self, condition):
        return WebDriverWait(self.driver, PATIENCE_S, 0.02).until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(n => n.textContent)"
        return self.script(script, selector)

    def click(self, selector):
        self.one(selector).click()
        self.settle()

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def traces(self, chart):
        return {trace["name"]: trace for trace in self.script("return arguments[0].data", chart)}

    def hover(self, chart, x, y):
        """Move the mouse to a point of a chart, and return the tooltip's text."""
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(*self.script(PIXEL_OF_POINT, chart, x, y))
        actions.perform()
        return self.wait_until(lambda: self.one("#tooltip").text)

    def press_mouse(self):
        actions = ActionBuilder(self.driver, duration=0)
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
