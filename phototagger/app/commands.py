"""The actions that ask a question first, or take more than a line."""

from functools import partial
from pathlib import Path

from phototagger.app.app import App
from phototagger.app.pages.review import EVERYWHERE
from phototagger.app.views import ALL
from phototagger.core.progress import Progress
from phototagger.core.records import Relocation
from phototagger.core.tags import format_tag, parse_tag
from phototagger.core.wording import CTRL, counted, shown, written
from phototagger.demo import make_demo
from phototagger.library import Library


def add_folder(app: App, folder_tags: bool = False) -> None:
    if folder := app.ask_path("folder", "Add a folder of photos"):
        app.jobs.add(folder, folder_tags=folder_tags)


def import_table(app: App) -> None:
    if table := app.ask_path("file", "Import tags from a table", "Tables (*.csv *.tsv *.txt)"):
        app.jobs.add(tags=table)


def export_table(app: App) -> None:
    if table := app.ask_path("new", "Export tags as a table", "tags.csv"):
        app.edit(lambda: f"Exported {counted(app.library.export(table), 'photo')}.")


def import_keywords(app: App) -> None:
    if path := app.ask_path("file", "Import a Lightroom keyword list", "Keyword lists (*.txt)"):
        app.edit(lambda: f"Imported {counted(app.library.import_keyword_list(path), 'tag')}.")


def export_keywords(app: App) -> None:
    if path := app.ask_path("new", "Export a Lightroom keyword list", "keywords.txt"):
        app.edit(lambda: f"Exported {counted(app.library.export_keyword_list(path), 'tag')}.")


def back_up(app: App) -> None:
    if folder := app.ask_path("folder", "The folder for the backup"):
        app.edit(lambda: f"Backed up to {app.library.backup(folder)}.")


def new_library(app: App) -> None:
    if folder := app.ask_path("new", "Name the new library's folder", "photos.library"):
        app.switch_wanted(folder)


def open_library(app: App) -> None:
    if (folder := app.ask_path("folder", "Open a library's folder")) and Library.exists(folder):
        app.switch_wanted(folder)
    elif folder:
        app.failed(f"{folder} is not a library. For photos, use “Add folder”.")


def open_demo(app: App) -> None:
    app.files.submit(make_demo, app.switch_wanted, key="demo", title="Making the demo")


def install_from_folder(app: App) -> None:
    if folder := app.ask_path("folder", "The folder with model.safetensors and tokenizer.json"):
        app.jobs.switch_descriptor(None, folder)


def faces_on_from_folder(app: App) -> None:
    if folder := app.ask_path("folder", "The folder with dlib's two model files"):
        app.face_scan.start(folder)


def turn_faces_off(app: App) -> None:
    question = (
        "Delete every stored face? People stay on their photos as tags. If you turn faces on"
        " again, every photo is searched anew."
    )
    if app.confirm("Turn faces off", question):
        app.face_scan.turn_off()


def review_person(app: App) -> None:
    if app.people.person:
        app.review.scope = EVERYWHERE
        app.review.start(app.people.person, by_photo=True)


def tag_by_folder(app: App) -> None:
    folder = app.browser.view.subject
    app.edit(lambda: f"Tagged {counted(app.library.tag_by_folder(folder), 'photo')}.")


def relocate_folder(app: App) -> None:
    def check(new: Path, progress: Progress) -> Relocation:
        return app.library.plan_relocation(old.subject, new, progress=progress)

    def ask(plan: Relocation) -> None:
        def relocate(progress: Progress) -> int:
            return app.library.relocate(old.subject, plan.new, progress=progress)

        if not plan.found:
            app.failed(plan.summary())
        elif app.confirm("Relocate", f"{plan.summary()}\n\nPoint “{old.title}” there?"):
            app.files.submit(relocate, relocated, title="Relocating")

    def relocated(found: int) -> None:
        app.edit(lambda: f"Relocated {counted(found, 'photo')}.", partial(app.browser.go, ALL))

    old = app.browser.view
    if new := app.ask_path("folder", f"Where is “{old.title}” now?"):
        app.files.submit(partial(check, new), ask, key="relocate", title="Checking")


def forget_folder(app: App) -> None:
    folder, go_home = Path(app.browser.view.subject), partial(app.browser.go, ALL)
    photos = counted(len(app.catalog.photos.under(folder)), "photo")
    question = (
        f"Remove {folder} from the library? The tags and rejections of its {photos} are forgotten,"
        " and that cannot be undone. No file on disk is deleted."
    )
    if app.confirm("Remove", question):
        app.edit(lambda: f"Removed {counted(app.library.forget(folder), 'photo')}.", go_home)


def rename_tag(app: App) -> None:
    question = "Its new name. To move it, join levels with › or |, as in animals › birds."
    tag = app.tag
    levels = tuple(format_tag((name,)) for name in parse_tag(tag))  # Each with its escapes.
    if new := app.ask_text("Rename", question, shown(levels)):
        app.move_tag(tag, written(new))


def merge_tag(app: App) -> None:
    tag, vocabulary = app.tag, app.catalog.vocabulary
    if other := app.ask_text("Merge", f"The tag that takes over the photos of “{shown(tag)}”:"):
        app.move_tag(tag, vocabulary.text(vocabulary.require(written(other))))


def delete_tag(app: App) -> None:
    def deleted() -> None:
        app.said(f"Deleted “{shown(tag)}” from the tree and its photos. {CTRL}Z brings it back.")
        app.browser.go(ALL)

    app.edit(partial(app.library.delete_tag, tag := app.tag), deleted)


def edit_synonyms(app: App) -> None:
    tag, now = app.tag, "; ".join(app.catalog.vocabulary.row_of(app.tag).synonyms)
    text = app.ask_text("Save", f"Other names for “{shown(tag)}”, with ; between them:", now)
    if text is not None:
        app.edit(partial(app.library.set_synonyms, tag, text.split(";")))


def is_never_suggested(app: App) -> bool:
    return bool(app.tag) and app.catalog.vocabulary.row_of(app.tag).never_suggest


def toggle_never_suggest(app: App) -> None:
    change = partial(app.library.set_never_suggest, app.tag, not is_never_suggested(app))
    app.edit(change, app.inputs_changed)


def is_heading(app: App) -> bool:
    return bool(app.tag) and app.catalog.vocabulary.row_of(app.tag).heading


def toggle_heading(app: App) -> None:
    app.edit(partial(app.library.set_heading, app.tag, not is_heading(app)), app.inputs_changed)


def is_judged_by(basis: str | None, app: App) -> bool:
    return bool(app.tag) and app.catalog.vocabulary.row_of(app.tag).judged_by == basis


def judge_by(basis: str | None, app: App) -> None:
    app.edit(partial(app.library.set_judged_by, app.tag, basis), app.inputs_changed)


def select_same_outing(app: App) -> None:
    def select(photos: list[int]) -> None:
        app.select([each for each in photos if each in app.catalog.photos])
        app.said(f"Selected the {counted(len(photos), 'photo')} of this outing.")

    photo = app.selection[0]
    app.queries.submit(lambda _: app.library.same_outing(photo), select, key="shot")


def select_same_shot(app: App) -> None:
    def select(photos: list[int]) -> None:
        app.select([each for each in photos if each in app.catalog.photos])
        several = f"Selected {len(photos):,} frames of this shot."
        app.said(several if photos[1:] else "This photo has no near-duplicate.")

    photo = app.selection[0]
    app.queries.submit(lambda _: app.library.same_shot(photo), select, key="shot")


def cancel(app: App) -> None:
    app.files.cancel()
    app.learning.cancel()
    app.face_scan.queue.cancel()
    app.people.queue.cancel()
