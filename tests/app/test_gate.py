"""Every route is behind the gate, and nothing that is uploaded can name a file."""

import base64
import hashlib
import json
import re

import pytest

from fairstats.app.fields import is_offered
from fairstats.spec import PATH_SETTINGS
from tests.app.test_guided_path import APPLICANTS, to_result
from tests.app.visitor import ORIGIN, PORT


def routes(user):
    for rule in user.site.url_map.iter_rules():
        path = re.sub(r"<[^>]+>", "x", re.sub(r"<any\((\w+)[^>]+>", r"\1", rule.rule))
        yield from ((method, path) for method in rule.methods)


def test_every_route_needs_the_token_the_host_and_the_origin(user):
    reached = []
    inner = user.site.wsgi_app
    user.site.wsgi_app = lambda environ, start: reached.append(environ) or inner(environ, start)
    token, own = f"/{user.gate.token}", {"Origin": ORIGIN}
    walked = list(routes(user))
    for method, path in walked:
        attempts = [
            (path, own),
            (token[:-1] + path, own),
            (f"{token}x{path}", own),
            (f"/é{path}", own),
            (token + path, own | {"Host": "foreign.example"}),
            (token + path, {"Host": f"foreign.example:{PORT}", "Origin": f"http://foreign.example:{PORT}"}),
            (token + path, own | {"Host": f"127.0.0.1:{PORT + 1}"}),
            (token + path, {"Origin": f"http://127.0.0.1:{PORT + 1}"}),
            (token + path, {"Origin": "null"}),
            *[(token + path, {})] * (method == "POST"),
        ]
        for address, headers in attempts:
            response = user.fetch(address, method=method, headers=headers)
            assert (response.status_code, user.gate.token in response.text) == (403, False), (method, address, headers)
    assert (reached, user.stops) == ([], [])

    for method, path in walked:
        response = user.fetch(token + path, method=method, headers=own)
        assert response.status_code != 403
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert len(reached) == len(walked) > 40


def test_the_refusal_is_a_page_that_may_use_only_its_own_style(user):
    user.visit("/")
    digest = base64.b64encode(hashlib.sha256(user.page.findtext(".//style").encode()).digest()).decode()

    assert (user.response.status_code, user.heading) == (403, "This address does not open fairstats")
    assert user.page.xpath("//@href | //@src | //script") == []
    assert f"default-src 'none'; style-src 'sha256-{digest}';" in user.response.headers["Content-Security-Policy"]


def test_the_address_given_to_the_browser_works_once(user):
    address = user.gate.address_for_one_use()

    assert user.gate.token not in address
    assert user.fetch(address).location == user.gate.address
    assert user.fetch(address).status_code == 403


def test_a_report_is_sandboxed_and_users_text_stays_text(user):
    data = APPLICANTS.replace("Sex", "<b>Sex</b>").replace("Withdrew", "<script>x</script>")
    user.drop(("<i>a.csv", data)).press().press(report="selection").press(by="<b>Sex</b>")
    assert "<script>x</script>" in user.places
    user.sort({"<script>x</script>": "out"}).press()
    assert user.page.xpath("//main//script | //main//b[.='Sex']") == []
    (frame,) = user.press("Run the audit").page.xpath("//iframe")

    assert frame.get("sandbox") == ""
    assert user.fetch(frame.get("src")).headers["Content-Security-Policy"].startswith("sandbox; default-src 'none'")


@pytest.mark.parametrize("name", ["../../outside.csv", "..\\..\\outside.csv", "/outside.csv"])
def test_an_upload_stays_in_its_folder(user, tmp_path, name):
    user.drop((name, APPLICANTS))

    assert [path.parent.parent for path in tmp_path.rglob("*outside.csv")] == [tmp_path / "app" / "uploads"]


def test_uploaded_settings_name_no_file(user, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "custom.css").write_text("/* from the disk */")
    (tmp_path / "private.csv").write_text("Applicant,Secret\nA1,x\n")
    paths = {name: (tmp_path / path).as_posix() for name, path in
             {"data": "private.csv", "templates": "own", "logo": "private.csv", "baseline": "private.csv",
              "output": "out.html", "exhibits": "exhibits", "per_split": "splits"}.items()}  # fmt: skip
    settings = "".join(f'{name} = "{path}"\n' for name, path in paths.items())
    settings += f'join = [{{ data = "{paths["data"]}", on = "Applicant" }}]\nby = "Sex"\ndecision = "Outcome"\n'
    settings += 'selected = "Hired"\nrejected = "Rejected"\ndrop = { Outcome = "Withdrew" }\n'
    user.drop(("a.csv", APPLICANTS), ("saved.toml", settings))
    assert "Its logo and templates will not be used" in user.text
    user.press().press().press("Run the audit")
    result = json.loads(user.download("analysis.json"))

    assert [source["name"] for source in result["sources"]] == ["a.csv"]
    assert not any(result["settings"].get(name) for name in ("join", *PATH_SETTINGS))
    assert b"from the disk" not in user.download("analysis.html")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["app", "own", "private.csv"]


def test_no_form_takes_a_path(user, tmp_path):
    to_result(user).follow("Details")
    names = (*PATH_SETTINGS, "join", "data", "output")
    user.post("", dict.fromkeys(names, str(tmp_path)) | {"_shown": json.dumps(dict.fromkeys(names))})
    settings = user.press("Run the audit").download("settings.toml").decode()

    assert not any(map(is_offered, (*PATH_SETTINGS, "join")))
    assert tmp_path.name not in settings
    assert user.post(f"{user.gate.address}verify/", {"report": str(tmp_path)}).errors.keys() == {"report"}


def test_too_large_an_upload_is_refused_in_the_words_that_the_page_gave(user):
    assert "up to 2 GB" in user.text
    user.site.config["MAX_CONTENT_LENGTH"] = 100
    user.drop(("a.csv", APPLICANTS))

    assert (user.response.status_code, "up to 2 GB" in user.text) == (413, True)
