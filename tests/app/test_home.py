"""The list of work so far, deleting from it, and downloads that take long."""

import re

import pytest

from fairstats.app.tasks import Ending
from fairstats.app.wording import STOPPED
from tests.app.test_guided_path import APPLICANTS, to_details, to_result
from tests.app.visitor import ORIGIN, Visitor, at_once, upload


def holding(folder, name):
    """A user for whom the first task of this name never ends by itself."""
    held = []

    def start(task):
        task.ended.set()  # So that no page waits for it.
        return held.append(task) if task.function.__name__ == name and not held else at_once(task)

    return Visitor(folder, start), held


def states(user):
    return user.home().texts("//*[@id='work']//*[contains(@class, 'badge')]")


def delete(user, place=0):
    return user.visit(user.home().page.xpath("//a[.='Delete']/@href")[place]).press("Delete")


def kept(user):
    return sorted(path.name for path in user.desk.folder.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("name", "begin"),
    [("look_at", lambda user: user.drop(("a.csv", APPLICANTS))), ("preview", lambda user: to_details(user).press()),
     ("run_audit", to_result)],
    ids=["reading", "checking", "running"],
)  # fmt: skip
@pytest.mark.parametrize(
    ("ending", "state"), [(Ending("cancelled"), "Canceled"), (Ending("failed", problem=STOPPED), "Failed")]
)
def test_work_is_running_until_it_ends(tmp_path, name, begin, ending, state):
    user, held = holding(tmp_path, name)
    begin(user)
    assert states(user) == ["Running"]

    held[0].end(ending)
    assert states(user) == [state]
    assert re.search(rf"Started at \d\d:\d\d\. {state} at \d\d:\d\d\.", user.text)


def test_audits_reviews_and_checks_are_listed_newest_first(user):
    report = upload(("theirs.html", to_result(user).download("analysis.html")))
    user.follow("Review").press("Run the review")
    user.follow("Verify").press("Verify", report=report, data=[upload(("b.csv", APPLICANTS))])
    verdict = user.texts("//*[contains(@class, 'verdict')]")[0]
    user.home().drop(("c.csv", APPLICANTS)).press()

    assert states(user) == ["Next: Purpose", "Finished", "Finished", "Finished"]
    titles = ["New audit", "Verification of theirs.html", "Review", "Hiring or promotion"]
    assert user.texts("//*[@id='work']//li/div/a") == titles
    assert verdict in user.text

    for _ in range(3):  # The review goes first, and leaves its audit.
        delete(user)
    assert states(user) == ["Finished"]
    assert (states(delete(user)), kept(user), user.desk.tasks) == ([], [], {})


def test_a_deleted_audit_leaves_its_review_and_only_the_files_that_others_use(user):
    to_result(user, title="First").press("Start another audit of these files").press().press(report="selection")
    user.press(decision="Outcome").sort({"Withdrew": "out"}).press(title="Second")
    user.follow("Review").press("Run the review").download("analysis.docx")
    document = user.page.xpath("//iframe/@src")[0]
    (review,) = user.desk.reviews.values()

    assert states(delete(user, 2)) == ["Next: Run it", "Next: Check"]
    assert list(review.names.values()) == ["Second"]
    assert user.fetch(document).status_code == 404
    assert kept(user) == ["a.csv", "tally.pickle"]
    assert user.follow("Review").press("Run the review").heading == "Your review is ready"

    assert (states(delete(user, 1)), kept(user), user.desk.reviews) == ([], [], {})


def test_deleting_stops_the_work_and_asks_first(tmp_path):
    user, held = holding(tmp_path, "run_audit")
    to_result(user).home().follow("Delete")
    assert (user.heading, held[0].state) == ("Delete “Hiring or promotion”?", "running")

    assert (states(user.press("Delete")), held[0].state) == ([], "cancelled")


def test_a_long_download_is_followed_canceled_and_asked_for_again(tmp_path):
    user, _ = holding(tmp_path, "write")
    address = to_result(user).page.xpath("//a[.='Word']/@href")[0]
    waiting = user.fetch(f"{address}?prepare").json
    assert user.fetch(waiting["progress"]).json["state"] == "running"

    user.fetch(waiting["cancel"], method="POST", headers={"Origin": ORIGIN})
    assert user.fetch(waiting["progress"]).json["state"] == "cancelled"
    assert user.fetch(f"{address}?prepare").json == {"notes": []}
    assert user.fetch(address).data.startswith(b"PK")


def test_an_earlier_report_that_was_replaced_is_not_left_behind(user):
    report = to_result(user).download("analysis.html")
    for name in ("first.html", "second.html"):
        user.follow("Details").press(baseline=upload((name, report)))

    assert kept(delete(user)) == []
