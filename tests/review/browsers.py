"""What a reviewer does in a tab, in Chromium and in Firefox."""

import time
from contextlib import contextmanager

from tests.report import browsers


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


@contextmanager
def chromium(folder):
    with browsers.chromium() as browser:
        context = browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True, offline=True)
        yield Chromium(context, folder)


@contextmanager
def firefox(folder):
    with browsers.firefox_tab(folder) as tab:
        downloads = {"folderList": 2, "dir": str(folder), "alwaysOpenPanel": False}
        tab.driver.set_prefs({f"browser.download.{name}": value for name, value in downloads.items()})
        tab.driver.set_window_rect(width=500, height=900)  # Its narrowest.
        yield Firefox(tab.driver, folder)
