"""One tab in Chromium or Firefox. Playwright cannot drive Debian's Firefox, so that goes through Marionette."""

import shutil
import socket
import time
from contextlib import contextmanager

import pytest


def found(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not on the PATH")


def eventually(get):
    for _ in range(400):
        if value := get():
            return value
        time.sleep(0.05)
    raise AssertionError("it never happened")


class Tab:
    def text(self, selector="body"):
        return self.js(f"document.querySelector({selector!r}).innerText")

    def button(self, words):
        self.click(f"//button[contains(., '{words}')]")

    def back(self):
        before = self.js("location.hash")
        self.js("history.back()")
        eventually(lambda: self.js("location.hash") != before)


class Chromium(Tab):
    """With a touch screen. It fails the test if the page logs anything, throws or asks for another file."""

    def __init__(self, context, downloads):
        self.context, self.downloads, self.page, self.complaints = context, downloads, None, []

    def open(self, address):
        """In a new tab, after closing the last."""
        if self.page:
            self.page.close()
        self.page = page = self.context.new_page()
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", self.complaints.append)
        page.on("request", lambda request: request.url in address or self.complaints.append(request.url))
        page.goto(address)

    def js(self, expression):
        assert not self.complaints
        return self.page.evaluate(expression)

    def press(self, keys):
        for key in keys:
            self.page.keyboard.press({"\n": "Enter", "\x1b": "Escape"}.get(key, key))

    def click(self, path):
        self.page.locator(path).first.tap()
        self.page.wait_for_timeout(0)

    def write(self, id, text):
        self.page.fill(f"#{id}", text)

    def upload(self, path):
        self.page.set_input_files("#file", path)

    def reload(self):
        self.page.reload()

    def save(self):
        with self.page.expect_download() as download:
            self.button("Save file")
        download.value.save_as(path := self.downloads / download.value.suggested_filename)
        return path

    def screenshot(self):
        return self.page.screenshot()


class Firefox(Tab):
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def open(self, address):
        handle = self.driver.open(type="tab", focus=True)["handle"]
        self.driver.close()
        self.driver.switch_to_window(handle)
        self.driver.navigate(address)

    def js(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def press(self, keys):
        typed = keys.translate({10: "\ue007", 27: "\ue00c"})
        self.driver.actions.sequence("key", "keyboard").send_keys(typed).perform()

    def click(self, path):
        self.driver.find_element("xpath", path).click()

    def write(self, id, text):
        self.driver.find_element("id", id).send_keys(text)

    def upload(self, path):
        self.write("file", str(path))

    def reload(self):
        self.driver.refresh()

    def save(self):
        before = set(self.downloads.glob("*.json"))
        self.button("Save file")
        return eventually(lambda: [new for new in set(self.downloads.glob("*.json")) - before if new.stat().st_size])[0]

    def screenshot(self):
        return self.driver.screenshot(format="binary", full=False)


@contextmanager
def chromium(folder):
    from playwright.sync_api import sync_playwright

    program = found("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])
        yield Chromium(
            browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True, offline=True), folder
        )


@contextmanager
def firefox(folder):
    program = found("firefox-esr", "firefox")
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    prefs = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    prefs |= {"browser.download.alwaysOpenPanel": False}
    driver = Marionette(
        bin=program, port=port, headless=True, prefs=prefs, workspace=str(folder), gecko_log=str(folder)
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=390, height=900)
        yield Firefox(driver, folder)
    finally:
        driver.cleanup()
