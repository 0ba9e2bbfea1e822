"""Someone who uses the app's pages through the framework's test client, with the work done in this process."""

import io
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urljoin

import lxml.html
from jinja2 import MemcachedBytecodeCache
from werkzeug.datastructures import MultiDict
from werkzeug.test import Client

from fairstats.app.desk import Desk
from fairstats.app.gate import Gate
from fairstats.app.site import make_site
from fairstats.app.tasks import Workspace, carry_out

PORT = 8765
ORIGIN = f"http://127.0.0.1:{PORT}"
# Each page's template is compiled once, and not for every test.
COMPILED = MemcachedBytecodeCache(SimpleNamespace(get=(_held := {}).get, set=_held.__setitem__))


def at_once(task):
    task.end(carry_out(Workspace(task.folder, lambda _: None), task.function, task.arguments))


class Visitor:
    def __init__(self, folder, start=at_once):
        self.stops = []
        self.desk = Desk(folder, start)
        self.site = make_site(self.desk, stop=lambda: self.stops.append(True))
        self.site.testing = True
        self.site.jinja_env.bytecode_cache = COMPILED
        self.gate = Gate(self.site, PORT)
        self.client = Client(self.gate)
        self.url = self.gate.address
        self.visit("")

    def fetch(self, address, **options):
        path = urljoin(self.url, address).removeprefix(ORIGIN)
        return self.client.open(path, base_url=ORIGIN, buffered=True, **options)

    def visit(self, address, **options):
        self.url = urljoin(self.url, address)
        self.response = self.fetch(self.url, **options)
        if self.response.status_code == 303:
            return self.visit(self.response.location)
        self.page = lxml.html.fromstring(self.response.text)
        return self

    def post(self, address, data):
        return self.visit(address, method="POST", data=data, headers={"Origin": ORIGIN})

    def home(self):
        return self.visit(self.gate.address)

    def drop(self, *files):
        """Each is a path, or a name and its contents."""
        (form,) = self.page.xpath("//form[.//input[@name='files']]")
        return self.post(form.action, {"files": list(map(upload, files))})

    def press(self, text="Continue", /, **entries):
        """Send a button's form as the page filled it in, but for these entries."""
        button = self.page.xpath("//button[normalize-space()=$text or @aria-label=$text]", text=text)[0]
        form = next(button.iterancestors("form"))
        data = MultiDict(form.form_values())
        for name, value in entries.items():
            assert name in form.inputs, name
            data.setlist(name, value if isinstance(value, list) else [value])
        if button.get("name"):
            data[button.get("name")] = button.get("value", "")
        return self.post(form.action or "", data)

    def sort(self, places):
        groups = {self.sorted_value(each): each.get("id") for each in self.page.xpath("//*[@role='radiogroup']")}
        return self.press(**{groups[value]: place for value, place in places.items()})

    def sorted_value(self, group):
        return self.page.get_element_by_id(group.get("aria-labelledby")).text_content()

    def follow(self, text):
        return self.visit(self.page.xpath("//a[normalize-space()=$text]/@href", text=text)[0])

    def download(self, name):
        """One of the result's files, such as analysis.json."""
        response = self.fetch(self.page.xpath("//iframe/@src")[0].partition("view/")[0] + name)
        assert response.status_code == 200, response.text
        return response.data

    def texts(self, path):
        return [" ".join(each.text_content().split()) for each in self.page.xpath(path)]

    @property
    def heading(self):
        return self.texts("//h1")[0]

    @property
    def text(self):
        return self.texts("//main")[0]

    @property
    def errors(self):
        """By the field that each stands beside."""
        found = self.page.xpath("//p[@class='error'][@id]")
        return {each.get("id").removesuffix("-error"): each.text_content() for each in found}

    @property
    def entries(self):
        return MultiDict(
            [pair for form in self.page.forms for pair in form.form_values() if pair[1] and pair[0][0] != "_"]
        )

    @property
    def places(self):
        groups = self.page.xpath("//*[@role='radiogroup']")
        return {self.sorted_value(each): self.entries.get(each.get("id")) for each in groups}


def upload(file):
    name, content = (file.name, file.read_bytes()) if isinstance(file, Path) else file
    return io.BytesIO(content.encode() if isinstance(content, str) else content), name
