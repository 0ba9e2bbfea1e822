"""One way to drive the app in two browsers: Chromium through Playwright, and Firefox through Selenium."""

import json
import shutil
import time
import tomllib
from contextlib import contextmanager
from urllib.parse import urljoin

from tests.app.running import fetch

_PATIENCE = 60
_OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.enabled": False,
    "app.normandy.enabled": False,
    "extensions.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
}


class Window:
    """A subclass gives `run`, `_click`, `_type`, `_select`, `_upload`, `_visit`, `_back` and `_reload`."""

    def __init__(self, address, folder):
        self.address, self.folder = address, folder

    def until(self, condition):
        deadline = time.monotonic() + _PATIENCE
        while True:
            try:
                if self.run(condition):
                    return self
            except self.between_pages:
                pass
            assert time.monotonic() < deadline, (condition, self.text)
            time.sleep(0.03)

    def _leave(self, move):
        """A page that the browser restores has its old mark, and must reload itself to count as arrived."""
        self.run("window.wasLeft = true")
        move()
        return self.until(
            "!window.wasLeft && document.readyState == 'complete' && !document.querySelector('[data-task]')"
        )

    def visit(self, address):
        return self._leave(lambda: self._visit(address))

    def back(self):
        return self._leave(self._back)

    def reload(self):
        return self._leave(self._reload)

    def press(self, text="Continue"):
        """A button or a link, below the masthead."""
        named = f"[normalize-space()='{text}' or @aria-label='{text}']"
        return self._leave(lambda: self._click(f"//*[self::button or self::a][not(ancestor::header)]{named}"))

    def go_on(self, times):
        for _ in range(times):
            self.press()
        return self

    def drop(self, files, field="files"):
        """By name, the contents of each."""
        folder = self.folder / str(len(list(self.folder.iterdir())))
        folder.mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        paths = [str(folder / name) for name in files]
        return self._leave(lambda: self._upload(paths, field)) if field == "files" else self._upload(paths, field)

    def start(self, files, question="selection"):
        self.visit(self.address).drop(files).press()
        return self.tick("report", question).press() if question else self

    def _unfolded(self):
        self.run("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        return self

    def saved(self):
        return self.until("document.querySelector('.saving').dataset.state == 'saved'")

    def tick(self, name, value):
        self._unfolded()._click(f"//input[@name='{name}'][@value='{value}']")
        return self

    def type(self, name, text):
        self._unfolded()._type(f"//*[@name='{name}']", text)
        return self

    def select(self, name, value):
        self._unfolded()._select(f"//select[@name='{name}']", value)
        return self

    def sort(self, value, place):
        self._unfolded()._click(f"//li[.//span[@id][.='{value}']]//input[@value='{place}']")
        return self

    def entries(self, name):
        return self.run(f"new FormData(document.querySelector('[data-answers]')).getAll('{name}')")

    def texts(self, selector):
        return self.run(f"[...document.querySelectorAll('{selector}')].map((each) => each.innerText.trim())")

    @property
    def places(self):
        return self.run("""Object.fromEntries([...document.querySelectorAll('.sorting li')].map((each) =>
            [each.querySelector('[id]').textContent, each.querySelector(':checked')?.value ?? null]))""")

    @property
    def text(self):
        return self.run("document.body.innerText")

    @property
    def url(self):
        return self.run("location.href")

    @property
    def step(self):
        return self.run("location.pathname").rpartition("/")[2]

    def finish(self):
        """On to the result, by Continue alone."""
        for _ in range(12):
            if self.step == "check":
                return self.press("Run the audit")
            self.press()
        raise AssertionError(self.text)

    def download(self, name):
        return fetch(urljoin(self.run("document.querySelector('iframe').src"), f"../{name}"))

    @property
    def result(self):
        return json.loads(self.download("analysis.json"))

    @property
    def settings(self):
        return tomllib.loads(self.download("settings.toml").decode())


class Chromium(Window):
    def __init__(self, page, address, folder):
        from playwright.sync_api import Error

        super().__init__(address, folder)
        self.page, self.between_pages = page, Error
        self.run, self._visit = page.evaluate, page.goto
        self._back, self._reload = page.go_back, page.reload

    def another_tab(self):
        return Chromium(self.page.context.new_page(), self.address, self.folder).visit(self.url)

    def _click(self, path):
        self.page.locator(path).first.click()

    def _type(self, path, text):
        self.page.fill(path, text)

    def _select(self, path, value):
        self.page.locator(path).first.select_option(value)

    def _upload(self, paths, field):
        self.page.set_input_files(f"[name={field}]", paths)


class Firefox(Window):
    def __init__(self, driver, address, folder):
        from selenium.common import JavascriptException

        super().__init__(address, folder)
        self.driver, self.between_pages = driver, JavascriptException
        self._visit, self._back, self._reload = driver.get, driver.back, driver.refresh

    def run(self, script):
        return self.driver.execute_script(f"return {script}")

    def _click(self, path):
        self.driver.find_element("xpath", path).click()

    def _type(self, path, text):
        (field := self.driver.find_element("xpath", path)).clear()
        field.send_keys(text)

    def _select(self, path, value):
        self._click(f"{path}//option[@value='{value}']")

    def _upload(self, paths, field):
        self.driver.find_element("name", field).send_keys("\n".join(paths))


@contextmanager
def firefox_driver():
    from selenium import webdriver

    program, geckodriver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    assert program, "put firefox-esr or firefox on PATH"
    assert geckodriver, "put geckodriver on PATH"
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    for name, value in _OFFLINE.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        yield driver
