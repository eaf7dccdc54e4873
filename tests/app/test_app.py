"""The window's model, with no window."""

import queue
import subprocess
import sys
import threading
import weakref
from contextlib import closing
from functools import partial

import numpy as np
import pytest

from phototagger.app import tagging
from phototagger.app.actions import ACTIONS
from phototagger.app.app import App
from phototagger.app.jobs.queues import JobQueue
from phototagger.app.pages.review import NO, YES
from phototagger.app.session import Preferences
from phototagger.app.tagging import completions, split_tags
from phototagger.app.views import ALL, WAITING, View, sidebar_lines
from phototagger.core.wording import shown
from phototagger.library import Library


class Headless(App):
    """It runs on plain threads. Delays never end, and every question gets `answer`."""

    answer = None

    def __init__(self, library):
        self._posted, self.errors = queue.SimpleQueue(), []
        super().__init__(library, Preferences())
        self.failed.connect(self.errors.append)
        self.settle()

    def start_thread(self, run):
        (thread := threading.Thread(target=run)).start()
        return thread.join

    def post(self, function, seconds=0):
        if not seconds:
            self._posted.put(function)

    def ask_text(self, *_):
        return self.answer

    ask_path = confirm = ask_text

    def settle(self):
        while any(each.pending for each in self.queues):
            self._posted.get(timeout=120)()

    def go(self, *view):
        self.browser.go(View(*view))
        self.settle()

    def do(self, action, answer=None):
        assert ACTIONS[action].when(self), action
        self.answer = answer
        ACTIONS[action].run(self)
        self.settle()

    def enabled(self):
        return {name for name, action in ACTIONS.items() if action.when(self)}


@pytest.fixture
def app(tagged, monkeypatch):
    monkeypatch.setattr(Library, "needs_training", lambda _: False)
    with closing(Headless(tagged)) as made:
        yield made
    assert made.errors == []


def test_the_model_loads_no_qt():
    script = "import sys, phototagger.app.actions; print('PySide6' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_what_is_enabled_follows_the_view_and_the_selection(app):
    assert {"accept", "undo"} <= app.enabled()
    assert app.enabled().isdisjoint({"rename", "relocate", "redo"})
    app.go("tag", "light|day")
    assert "rename" in app.enabled()
    app.go("folder", str(app.catalog.roots[0].path))
    assert app.enabled() & {"rename", "relocate"} == {"relocate"}
    app.select([])
    assert app.enabled() & {"accept", "next"} == {"next"}
    app.do("waiting")
    assert app.enabled().isdisjoint({"accept", "next"})


def test_a_tagged_photo_stays_in_untagged_until_the_view_is_opened_again(app):
    app.go("untagged")
    first, second, *_ = listed = app.browser.listing.ids.tolist()
    tag = app.suggested.shown[0].tag
    app.do("accept")
    assert [chip.tag for chip in tagging.chips(app.catalog, app.selected_ids)] == [tag]
    assert (app.suggested.states()[0], app.suggested.highlighted) == ("accepted", 1)
    assert (app.catalog.undo.action, app.browser.listing.ids.tolist()) == ("accept", listed)
    app.do("next")
    assert app.selection == [second]
    app.go("untagged")
    assert first not in app.browser.listing.ids


def test_the_rows_of_the_previous_photo_cannot_be_decided(app):
    app.go("untagged")
    head = app.catalog.head
    app.browser.step(1)
    app.do("accept")
    assert app.catalog.head == head


def test_a_review_decides_only_what_was_seen(app):
    review = app.review
    review.start("mine")
    app.settle()
    page = [each.id for each in review.page]
    review.right_up_to(2)
    review.flip([1])
    review.skip([3])
    assert review.marks[:5] == [YES, NO, YES, None, NO]
    review.seen.update(page[1:5])
    review.confirm()
    app.settle()
    assert app.library.photo_ids("mine").tolist() == [page[2]]
    assert set(app.library.photo_ids("rejected:mine")) == {page[1], page[4]}
    assert page[3] not in [each.id for each in review.page]
    assert app.catalog.undo.action == "review"


def test_going_back_leaves_one_thing_at_a_time(app):
    app.review.start("mine")
    for expected in WAITING, ALL:
        app.browser.back()
        assert app.browser.view == expected
    app.go("typed", "night")
    assert len(app.browser.listing.ids) == app.library.tags()["light|night"]
    app.do("loupe")
    app.browser.back()
    assert (app.browser.in_loupe, app.browser.view.id) == (False, "typed")
    app.browser.back()
    assert app.browser.view == ALL


def test_the_view_follows_a_renamed_tag_and_leaves_a_deleted_one(app):
    app.go("tag", "place|city")
    count = len(app.browser.listing.ids)
    app.do("rename", " urban | {town} ")
    assert (app.browser.view.title, len(app.browser.listing.ids)) == ("urban › {town}", count)
    assert sidebar_lines(app.catalog, None)[app.browser.view].photos == count
    app.do("delete")
    assert (app.browser.view, app.catalog.undo.action) == (ALL, "delete")


def test_neighbours_are_visited_and_left(app):
    start, nearest = app.anchor, next(iter(app.nearest.row.captions))
    app.nearest.visit(nearest)
    app.settle()
    assert nearest not in app.nearest.row.captions
    app.do("previous")
    assert app.selection == [start]


def test_a_device_that_is_gone_is_named(app):
    app.said.connect((said := []).append)
    app.prefer(device="Unplugged card")
    app.nearest.find_devices()
    app.settle()
    assert (app.preferences.device, said[-1].split(" is gone")[0]) == ("", "Unplugged card")


def test_work_that_was_replaced_lets_go_of_what_it_held():
    queue, held = JobQueue(lambda function: None, print), np.zeros(1)
    queue.submit(partial(np.add, held), key="same")
    held = weakref.ref(held)
    assert held() is not None
    queue.submit(print, key="same")
    assert held() is None


@pytest.mark.parametrize("fails", [False, True])
def test_an_idle_queue_holds_nothing_of_its_last_work(fails):
    held, freed, posted = [np.zeros(1)], threading.Event(), queue.SimpleQueue()
    weakref.finalize(held[0], freed.set)

    def work(_):
        array = held.pop()
        return array[1] if fails else array

    jobs = JobQueue(posted.put, lambda error: None)
    jobs.submit(work)
    (thread := threading.Thread(target=jobs.run)).start()
    posted.get(timeout=30)()
    was_freed = freed.wait(30)
    jobs.close()
    thread.join()
    assert was_freed


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("place > Scotland > Skye", ["place › Scotland › Skye", "place > Scotland > Skye"]),
        ("place/Skye", ["place › Skye", "place/Skye"]),
        ("AC/DC", ["AC/DC", "AC › DC"]),
        ("Skye", ["Skye", "light › Skye", "place › Skye"]),
    ],
)
def test_a_new_tag_is_offered_with_its_levels(tagged, typed, offers):
    found = completions(typed, catalog := tagged.catalog())[: len(offers)]
    assert [each.label for each in found] == [f"New tag “{each}”" for each in offers]
    assert [shown(*split_tags(each.text, catalog)) for each in found] == offers


def test_a_folder_is_relocated_only_once_what_was_found_is_confirmed(collection, tmp_path):
    collection.add("a.jpg")
    collection.scan()
    asked, answers = [], iter([False, True])
    with closing(Headless(collection.library)) as app:
        app.confirm = lambda _, question: asked.append(question) or next(answers)
        new = collection.folder.rename(tmp_path / "new")
        app.go("folder", str(collection.folder))
        app.do("relocate", collection.library.folder)
        assert app.errors.pop().startswith("None of the photos")
        for place in collection.folder, new:
            app.do("relocate", new)
            assert app.catalog.roots[0].path == place
        assert asked[0].startswith(f"Found 1 photo in {new}.")
        assert app.catalog.undo.caption == "Relocate “photos”"
