"""Chromium and Firefox behind the few calls that the tests need. Playwright cannot drive Debian's Firefox."""

import shutil
import socket
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


class Tab:
    def texts(self, selector):
        return self.run("selector => [...document.querySelectorAll(selector)].map(each => each.textContent)", selector)

    def value(self, name):
        return self.run("name => document.querySelector(`[name=${name}]`).value", name)

    def wait_for(self, selector, expected):
        """Back and Forward end a moment after the call returns."""
        for _ in range(100):
            if self.texts(selector) == expected:
                return
            time.sleep(0.05)
        assert self.texts(selector) == expected


class ChromiumTab(Tab):
    def __init__(self, browser):
        self.page = page = browser.new_page(offline=True)
        self.run, self.click, self.choose = page.evaluate, page.click, page.select_option
        self.reload, self.back, self.forward, self.open = page.reload, page.go_back, page.go_forward, page.goto

    def type(self, selector, text):
        self.page.locator(selector).press_sequentially(text)


class FirefoxTab(Tab):
    def __init__(self, driver):
        self.driver = driver
        self.reload, self.back, self.forward = driver.refresh, driver.go_back, driver.go_forward
        self.open = driver.navigate

    def run(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", [argument], sandbox=None)

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def choose(self, selector, value):
        self.click(f'{selector} option[value="{value}"]')

    def type(self, selector, text):
        self.driver.find_element("css selector", selector).send_keys(text)


@contextmanager
def firefox_tab(folder):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("firefox is not on the PATH")
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    driver = Marionette(bin=program, port=port, headless=True, gecko_log=str(folder / "log"), workspace=str(folder))
    try:
        driver.start_session()
        yield FirefoxTab(driver)
    finally:
        driver.cleanup()
