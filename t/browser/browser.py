"""Headless Chromium under Selenium, with the few phrases that the page's tests repeat."""

import os
import pathlib
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.ui import WebDriverWait


class Browser(webdriver.Chrome):
    def __init__(self, page):
        options = webdriver.ChromeOptions()
        options.binary_location = os.environ.get("CHROMIUM") or shutil.which("chromium")
        for flag in ["--headless", "--window-size=1360,1040", "--disable-component-update", "--disable-quic"]:
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        super().__init__(options=options, service=Service(shutil.which("chromedriver")))
        self.get(pathlib.Path(page).resolve().as_uri())

    def value(self, expression):
        return self.execute_script(f"return {expression}")

    def wait_for(self, expression):
        WebDriverWait(self, 120, 0.02).until(lambda _: self.value(expression))

    def texts(self, selector):
        return self.execute_script("return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)", selector)

    def press(self, *keys):
        webdriver.ActionChains(self).send_keys(*keys).perform()
