"""A headless browser under Selenium, with the few phrases that the page's tests repeat."""

import os
import pathlib
import shutil

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait


class Phrases:
    def load(self, page, address=""):
        # Without a blank page in between, only the address would change.
        self.get("about:blank")
        self.get(f"{pathlib.Path(page).resolve().as_uri()}#{address}")
        self.settle()

    def settle(self):
        self.wait_for('document.body.ariaBusy === "false"')

    def value(self, expression):
        return self.execute_script(f"return {expression}")

    def wait_for(self, expression):
        WebDriverWait(self, 120, 0.02).until(lambda _: self.value(expression))

    def texts(self, selector):
        shown = "[...document.querySelectorAll(arguments[0])].filter((node) => node.checkVisibility())"
        return self.execute_script(f"return {shown}.map((node) => node.textContent)", selector)

    def node(self, selector, text=None):
        matching = "[...document.querySelectorAll(arguments[0])]"
        script = f"return {matching}.find((node) => [null, node.textContent].includes(arguments[1]))"
        found = self.execute_script(script, selector, text)
        return found or self.find_element(By.ID, f"no {selector} {text}")

    def click(self, selector, text=None):
        node = self.node(selector, text)
        self.execute_script('arguments[0].scrollIntoView({block: "center"})', node)
        node.click()
        self.settle()

    def hover(self, selector, text=None):
        webdriver.ActionChains(self, duration=0).move_to_element(self.node(selector, text)).perform()

    def press(self, *keys):
        webdriver.ActionChains(self).send_keys(*keys).perform()
        self.settle()


class Chromium(Phrases, webdriver.Chrome):
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = os.environ.get("CHROMIUM") or shutil.which("chromium")
        for flag in ["--headless", "--disable-component-update", "--disable-quic"]:
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
        super().__init__(options=options, service=service)
        self.resize(1360, 900)

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


class Firefox(Phrases, webdriver.Firefox):
    def __init__(self):
        options = webdriver.FirefoxOptions()
        options.add_argument("--headless")
        options.set_preference("network.proxy.type", 0)
        options.set_preference("network.dns.disabled", True)
        service = webdriver.firefox.service.Service(shutil.which("geckodriver"), log_path=os.devnull)
        super().__init__(options=options, service=service)
        self.resize(1360, 900)

    def resize(self, width, height):
        self.set_window_size(width, height)
