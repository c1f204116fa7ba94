"""Every command of the window, as one table behind the menus and shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

from PySide6.QtWidgets import QInputDialog, QWidget

from gdviz.engine.analysis.presets import PRESETS, Preset, with_preset
from gdviz.engine.analysis.rivals import add_rival
from gdviz.engine.experiment import editing
from gdviz.engine.experiment.comparisons import only_run
from gdviz.engine.experiment.viewing import Counting
from gdviz.gui.controllers.authoring import Authoring
from gdviz.gui.controllers.documents import Documents
from gdviz.gui.controllers.homework import Homework
from gdviz.gui.controllers.player import Player
from gdviz.gui.controllers.programs import ProgramRunner
from gdviz.gui.controllers.sources import Sources
from gdviz.gui.controllers.teaching import Teaching
from gdviz.gui.controllers.tuning import tune
from gdviz.gui.dialogs.help import show_about, show_shortcuts
from gdviz.gui.layout.workspace import Workspace
from gdviz.gui.state.preferences import Preferences
from gdviz.gui.state.state import State
from gdviz.gui.state.store import Change, Store
from gdviz.gui.theme import DARK, LIGHT
from gdviz.gui.widgets.page_stack import toggle_maximised
from gdviz.gui.widgets.rate import RateRows

PRESENTING_ZOOM = 1.45
SWARMS = {0: "None", 100: "100 starts", 1024: "1,024 starts", 10_000: "10,000 starts"}


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[[], object]
    keys: str = ""
    enabled: Callable[[State], bool] | None = None
    checked: Callable[[State], bool] | None = None


# A menu holds commands, None for a line, and the names of submenus.
Menu = list[Command | str | None]


def menus(
    window: QWidget,
    store: Store,
    preferences: Preferences,
    *,
    player: Player,
    sources: Sources,
    documents: Documents,
    teaching: Teaching,
    authoring: Authoring,
    homework: Homework,
    programs: ProgramRunner,
    workspace: Callable[[], Workspace],
    tour: Callable[[], None],
) -> dict[str, Menu]:
    """`workspace` is fetched late: its panels hold these commands, so it is made after them."""

    def export() -> None:
        from gdviz.gui.export.dialog import ExportDialog  # kept out of the start-up time

        ExportDialog(window, store, workspace(), documents.suggestion).open()

    def gallery() -> None:
        from gdviz.gui.gallery.dialog import Gallery

        Gallery(window, store.state.theme, sources, teaching).open()

    def copy() -> None:
        from gdviz.gui.export.dialog import copy_view

        copy_view(store, workspace())

    def toggle_theme() -> None:
        theme = LIGHT if store.state.theme.name == "dark" else DARK
        preferences["theme"] = theme.name
        store.set(theme=replace(theme, zoom=store.state.theme.zoom))

    def rename() -> None:
        name, given = QInputDialog.getText(
            window, "Rename run", "Name", text=store.state.experiment.run.title
        )
        if given:
            store.edit(lambda e: e.with_run(name=name.strip()))

    def branch() -> None:
        store.edit(lambda e: editing.branch_run(e, store.state.selected_t))

    def rate() -> RateRows:
        return cast(RateRows, window.findChild(RateRows))

    def edit(change: Change) -> Callable[[], None]:
        return partial(store.edit, change)

    return {
        "&File": [
            Command("open", "&Open…", sources.choose_file, "Ctrl+O"),
            "Open &recent",
            "Ear&lier work",
            Command("examples", "&Examples…", gallery, "Ctrl+E"),
            Command("read_again", "Read &with options…", sources.read_again, "Ctrl+Shift+O"),
            None,
            Command("save", "&Save", documents.save, "Ctrl+S"),
            Command("save_as", "Save &as…", documents.save_as, "Ctrl+Shift+S"),
            Command("save_data", "Save &data as CSV…", documents.save_data_as,
                    enabled=lambda s: s.experiment.table is not None),
            Command("export", "E&xport…", export, "Ctrl+Shift+E"),
            None,
            Command("check_program", "Check my pro&gram…",
                    lambda: programs.choose_files(preferences.folder)),
            Command("clear_program", "Stop chec&king it", programs.clear,
                    enabled=lambda s: s.programs is not None),
            Command("compare", "&Check a history of my run…",
                    lambda: homework.choose_file(preferences.folder)),
            Command("clear_comparison", "Clear &my run", homework.clear,
                    enabled=lambda s: s.theirs is not None),
            None,
            Command("quit", "&Quit", window.close, "Ctrl+Q"),
        ],
        "&Edit": [
            Command("undo", "&Undo", store.undo, "Ctrl+Z", lambda _: bool(store.history.past)),
            Command("redo", "&Redo", store.redo, "Ctrl+Shift+Z; Ctrl+Y",
                    lambda _: bool(store.history.future)),
            None,
            Command("copy_view", "&Copy view", copy, "Ctrl+Shift+C"),
            Command("paste", "&Paste as new data", sources.paste, "Ctrl+V"),
        ],
        "&Run": [
            Command("play", "Play", lambda: player.play(not store.state.playing), "Space",
                    checked=lambda s: s.playing),
            Command("step_forward", "Step forward", lambda: player.step(1), "Right"),
            Command("step_back", "Step back", lambda: player.step(-1), "Left"),
            Command("restart", "Restart", player.restart, "Home"),
            Command("go_to_end", "Go to end", player.go_to_end, "End"),
            Command("phases", "Step by &phases",
                    lambda: store.walk(0 if store.state.phase is None else None), "Ctrl+P",
                    checked=lambda s: s.phase is not None),
            None,
            "&Compare",
            Command("duplicate_run", "&Duplicate run", edit(editing.duplicate_run), "Ctrl+D"),
            Command("branch_run", "&Branch from here", branch, "Ctrl+B"),
            Command("rename_run", "Re&name run…", rename),
            Command("hide_run", "&Hide run", edit(lambda e: e.with_run(visible=not e.run.visible)),
                    checked=lambda s: not s.experiment.run.visible),
            Command("delete_run", "De&lete run", edit(editing.delete_run),
                    enabled=lambda s: len(s.experiment.runs) > 1),
            None,
            Command("type_rate", "T&ype α", lambda: rate().focus_field(), "Ctrl+L"),
            Command("raise_rate", "&Raise α", lambda: rate().nudge(1), "Ctrl+Up"),
            Command("lower_rate", "Lo&wer α", lambda: rate().nudge(-1), "Ctrl+Down"),
            Command("tune", "&Tune every rate", partial(tune, store)),
            None,
            "&Swarm",
        ],
        "&Compare": [
            *(Command(f"compare_{name}", preset.title, partial(_compare, store, name),
                      enabled=partial(_suits, preset))
              for name, preset in PRESETS.items()),
            None,
            Command("add_run", "&Add one run",
                    edit(lambda e: add_rival(e, store.state.results.trace.plan)), "Ctrl+N"),
            Command("side_by_side", "&Side by side",
                    lambda: store.view(side_by_side=not store.state.side_by_side), "Ctrl+Shift+B",
                    lambda s: len(s.results.shown) > 1, lambda s: s.side_by_side),
            Command("only_run", "&Keep only the selected run", edit(only_run),
                    enabled=lambda s: len(s.experiment.runs) > 1),
        ],
        "&Swarm": [
            Command(f"swarm_{starts}", title, partial(_release_swarm, store, starts),
                    enabled=lambda s: not s.results.trace.landscape.hidden,
                    checked=partial(_swarms, starts))
            for starts, title in SWARMS.items()
        ],
        "&View": [
            Command("dark", "&Dark theme", toggle_theme, "Ctrl+Shift+D",
                    checked=lambda s: s.theme.name == "dark"),
            Command("present", "&Present", partial(_toggle_presenting, store), "F5",
                    checked=lambda s: s.presenting),
            Command("maximise", "&Maximise the view",
                    lambda: toggle_maximised(store, workspace().active_group), "Ctrl+Shift+M",
                    checked=lambda s: bool(s.maximised)),
            Command("drawer", "Open or close the dra&wer", lambda: workspace().drawer.toggle(),
                    "Ctrl+J"),
            Command("leave", "&Show everything", partial(_show_everything, store), "Esc",
                    lambda s: s.presenting or bool(s.maximised)),
            None,
            Command("reset_view", "&Reset the contour's view",
                    lambda: workspace().page("contour").reset_view(), "Ctrl+0"),  # type: ignore[attr-defined]
            Command("reset_layout", "Reset the &layout", lambda: workspace().reset()),
        ],
        "&Lessons": [
            *(Command(f"lesson_{name}", text, run, keys, lambda s: s.bookmark is not None)
              for name, text, run, keys in (
                ("next", "&Next step of the lesson", partial(teaching.turn, 1), "PgDown"),
                ("back", "&Previous step of the lesson", partial(teaching.turn, -1), "PgUp"),
                ("try", "&Try it for me", teaching.try_it, "Ctrl+T"),
                ("reveal", "&Reveal the observation", teaching.reveal, "Ctrl+R"),
            )),
            Command("author_add", "&Add this view as a step…", authoring.add_view, "Ctrl+Shift+A"),
            Command("author_edit", "&Edit the lesson…", authoring.edit,
                    enabled=lambda _: authoring.can_edit),
            Command("author_new", "&Start a new lesson…", authoring.begin),
        ],
        "&Help": [
            Command("tour", "&Tour", tour),
            Command("shortcuts", "&Shortcuts",
                    lambda: show_shortcuts(window, window.actions()), "F1"),
            Command("about", "&About gdviz", lambda: show_about(window)),
        ],
    }  # fmt: skip


def _compare(store: Store, name: str) -> None:
    state = store.state
    counting: Counting = "epochs" if name == "batch_size" else "iterations"
    viewing = replace(state.viewing, side_by_side=None, counting=counting)
    store.edit(lambda e: with_preset(e, state.results.trace.plan, name), viewing=viewing)


def _suits(preset: Preset, state: State) -> bool:
    settled = state.settled or state.dragging  # no menu opens in a drag, so none need change
    if preset.needs_network:
        return settled and bool(state.experiment.value("hidden"))
    return settled and (state.experiment.table is not None or not preset.needs_data)


def _toggle_presenting(store: Store) -> None:
    state = store.state
    zoom = 1.0 if state.presenting else PRESENTING_ZOOM
    store.set(presenting=not state.presenting, theme=replace(state.theme, zoom=zoom))


def _show_everything(store: Store) -> None:
    if store.state.maximised:
        store.set(maximised=None)
    else:
        _toggle_presenting(store)


def _release_swarm(store: Store, starts: int) -> None:
    """At the end of a run, all of them would be hidden under one point."""
    store.set(swarm=starts)
    if starts and store.state.t == store.state.results.last:
        store.set(cursor=0)


def _swarms(starts: int, state: State) -> bool:
    return state.swarm == starts
