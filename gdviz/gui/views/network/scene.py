"""The picture of a network at one moment."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from gdviz.common.arrays import Floats
from gdviz.common.number_style import printed
from gdviz.common.numbers import count
from gdviz.engine.problems.data_landscape import DataLandscape
from gdviz.gui.theme import Theme, faded
from gdviz.gui.typesetting.text import LEFT, RIGHT, first_fitting, paint_text
from gdviz.gui.views.network.diagram import Diagram
from gdviz.gui.views.network.drawing import around_point, brief, paint_link, paint_plate
from gdviz.gui.views.network.row_pass import RowPass
from gdviz.gui.views.network.tiles import Pictures, Tiles
from gdviz.gui.views.network.units import Link, Unit, capitalised, full_name, short_name

TYPE, LINE = 11, 15  # pixels
MAX_LABELS, FEW_LABELS = 16, 8  # in a layer with more links than that, only a few are labelled
CLOSE_UP = 140  # pixels, at least


@dataclass(frozen=True)
class Scene:
    """With a `row`, its numbers take the place of the tiles."""

    landscape: DataLandscape
    theta: Floats
    theme: Theme
    diagram: Diagram
    tiles: Tiles
    values: dict[Unit, Floats]  # for the tiles
    links: dict[Link, float]
    limit: float  # the size of value that gets the widest link
    row: RowPass | None

    @property
    def bundled(self) -> bool:
        """Whether one image stands for all the inputs."""
        return isinstance(self.tiles, Pictures) and not self.row

    def name(self, unit: Unit) -> str:
        if self.bundled and not unit.column:
            return "the image"
        return full_name(self.landscape, unit)

    def describe(self, thing: Unit | Link) -> str:
        if isinstance(thing, Link):
            letter = "its share of dW" if self.row and self.row.shares else "w"
            ends = f"From {self.name(thing.source)} to {self.name(thing.unit)}"
            return f"{ends}: {letter} = {printed(self.links[thing])}."
        if not self.row:
            said = self.tiles.reading(thing, self.values[thing])[-1]
        elif known := self.row.value(thing):
            said = f"{known[0]} = {printed(known[1])}"
        else:
            said = "not reached yet"
        return f"{capitalised(self.name(thing))}: {', '.join([said, *self._bias(thing)])}."

    def _bias(self, unit: Unit) -> list[str]:
        _, b = self.landscape.network.layers(self.theta)[unit.column - 1]
        return [f"b = {brief(b[unit.number].item())}"] if unit.column and b is not None else []

    def paint(self, painter: QPainter, whole: QRectF, pointed: Unit | Link | None) -> None:
        painter.setFont(self.theme.font(TYPE))
        labels = self._labels(painter, pointed)
        self._paint_links(painter, labels)
        for unit, box in self.diagram.boxes.items():
            if self.row:
                self._paint_number(painter, box, unit, self.row)
            else:
                self.tiles.paint(painter, self.theme, box, unit, self.values[unit])
            if unit == pointed or not self.row:
                painter.setBrush(Qt.BrushStyle.NoBrush)
                colour, width = (self.theme.ink, 2) if unit == pointed else (self.theme.outline, 1)
                painter.setPen(QPen(faded(colour, 1), width))
                painter.drawRect(box.adjusted(-0.5, -0.5, 0.5, 0.5))
        self._paint_names(painter, whole)
        for link, box in labels.items():
            rim = self.theme.classes[self.links[link] >= 0]
            paint_plate(painter, box, self.theme.card, rim)
            paint_text(painter, box, brief(self.links[link]), self.theme.ink)
        if isinstance(pointed, Unit) and not self.row:
            self._paint_close_up(painter, whole, pointed)

    def _paint_links(self, painter: QPainter, labels: dict[Link, QRectF]) -> None:
        """Where some have labels the others fade, so that it is clear whose each label is."""
        theme, others_fade, bundled = self.theme, bool(labels or self.row), self.bundled
        for link, line in self.diagram.lines.items():
            weighs = not (bundled and link.unit.column == 1)
            share = self.links[link] / self.limit if weighs else 0
            paint_link(painter, theme, line, share, dimmed=others_fade and link not in labels)

    def _labels(self, painter: QPainter, pointed: Unit | Link | None) -> dict[Link, QRectF]:
        """The pointed link, or those of the pointed unit, or the largest in the lit layer."""
        metrics, lines, row = painter.fontMetrics(), self.diagram.lines, self.row

        def box(link: Link, share: float) -> QRectF:
            width = metrics.horizontalAdvance(brief(self.links[link])) + 6
            clear = min((width / 2 + 3) / max(lines[link].dx(), 1), 0.5)
            centre = lines[link].pointAt(min(max(share, clear), 1 - clear))
            return around_point(centre, width, metrics.height())

        if isinstance(pointed, Link):
            return {pointed: box(pointed, 0.5)}
        first = row.lit if row and row.shares else 1 + self.bundled
        if pointed:
            own = (link for link in lines if pointed in link and link.unit.column >= first)
            return {
                link: self._at_far_end(box(link, link.source == pointed), link, pointed)
                for link in own
            }
        lit = [link for link in lines if row and link.unit.column == row.lit_links]
        placed: dict[Link, QRectF] = {}
        taken = [one.adjusted(2, 2, -2, -2) for one in self.diagram.boxes.values()]
        for link in sorted(lit, key=lambda link: -abs(self.links[link])):
            places = (box(link, share) for share in (0.25, 0.75, 0, 1, 0.4, 0.6))
            free = (one for one in places if not any(map(one.intersects, taken)))
            if (found := next(free, None)) is not None:
                placed[link] = found
                taken.append(found)
            if len(lit) > MAX_LABELS and len(placed) == FEW_LABELS:
                break
        return placed

    def _at_far_end(self, box: QRectF, link: Link, pointed: Unit) -> QRectF:
        """Level with the other unit: on the line itself, the labels of a fan would overlap."""
        other = self.diagram.boxes[link.unit if link.source == pointed else link.source]
        return box.translated(0, other.center().y() - box.center().y())

    def _paint_number(self, painter: QPainter, box: QRectF, unit: Unit, row: RowPass) -> None:
        theme, lit = self.theme, unit.column == min(row.lit, len(self.diagram.sizes) - 1)
        paint_plate(
            painter, box, theme.tint if lit else theme.card, theme.accent if lit else theme.outline
        )
        if known := row.value(unit):
            letter, value = known
            text = brief(value)
            wordings = f"{letter} = {text}", f"{letter} {text}", text, printed(value, 1)
            paint_text(painter, box, first_fitting(painter, box.width() - 2, wordings), theme.ink)

    def _paint_names(self, painter: QPainter, whole: QRectF) -> None:
        """Of the inputs and the outputs, and under each column that is too long to show whole."""
        diagram, theme = self.diagram, self.theme
        for unit in () if self.bundled else diagram.columns[0]:
            box = QRectF(diagram.boxes[unit])
            box.setCoords(whole.left(), box.top(), box.left() - 4, box.bottom())
            paint_text(painter, box, short_name(self.landscape, unit), theme.ink, RIGHT)
        for unit in diagram.columns[-1]:
            box = QRectF(diagram.boxes[unit])
            box.setCoords(box.right() + 5, box.top(), whole.right(), box.bottom())
            paint_text(painter, box, short_name(self.landscape, unit), theme.ink, LEFT)
        for column, (units, size) in enumerate(zip(diagram.columns, diagram.sizes, strict=True)):
            if len(units) < size:
                place = QPointF(diagram.centre(column), diagram.room.bottom() - 6 * theme.zoom)
                wordings = f"{len(units)} of {size:,}", f"{len(units)}/{size}"
                text = first_fitting(painter, diagram.pitch - 4, wordings)
                paint_text(painter, around_point(place, 2 * diagram.pitch, LINE), text, theme.muted)

    def _paint_close_up(self, painter: QPainter, whole: QRectF, unit: Unit) -> None:
        """On the far side, clear of the unit's own links."""
        theme, line, a = self.theme, LINE * self.theme.zoom, self.values[unit]
        axes, values = self.tiles.reading(unit, a)
        lines = [axes, values, *self._bias(unit)] if whole.height() > 14 * line else [values]
        words = (len(lines) + 1) * line + 16
        box, pitch = self.diagram.boxes[unit], self.diagram.pitch
        left, right = box.left() - pitch - whole.left(), whole.right() - box.right() - pitch
        wanted = min(max(left - 20, right - 20, CLOSE_UP * theme.zoom), 0.4 * whole.width())
        side = max(min(wanted, whole.height() - words - 4), 10)
        card = around_point(whole.center(), max(side, CLOSE_UP * theme.zoom) + 12, side + words)
        on_left = left > right or (self.bundled and unit.column == 1)
        card.moveLeft(whole.left() + 1 if on_left else whole.right() - 1 - card.width())
        paint_plate(painter, card, theme.card, theme.muted)
        text = QRectF(card.left() + 3, card.top() + 4, card.width() - 6, line)
        picture = QRectF(card.center().x() - side / 2, text.bottom() + 4, side, side)
        for at, said in enumerate(lines):
            paint_text(painter, text.translated(0, side + 8 + (at + 1) * line), said, theme.muted)
        painter.setFont(theme.font(TYPE, bold=True))
        paint_text(painter, text, capitalised(self.name(unit)), theme.ink)
        painter.save()
        self.tiles.paint_large(painter, theme, picture, unit, a)
        painter.restore()

    def paint_headings(self, painter: QPainter, height: float, room: float) -> None:
        """Each column's name, in so much `room` between its buttons."""
        inputs, *hidden, outputs = self.landscape.network.sizes
        wordings = [
            (count(inputs, "input"), "inputs", "in"),
            *((count(units, "unit"), str(units)) for units in hidden),
            ("outputs" if outputs > 1 else "output", "out"),
        ]
        painter.setFont(self.theme.font(TYPE))
        for column, texts in enumerate(wordings):
            width = room if 0 < column <= len(hidden) else self.diagram.pitch - 4
            box = around_point(QPointF(self.diagram.centre(column), height), 2 * width, LINE)
            paint_text(painter, box, first_fitting(painter, width, texts), self.theme.muted)

    def paint_key(self, painter: QPainter, box: QRectF) -> None:
        theme, diagram = self.theme, self.diagram
        painter.setFont(theme.font(TYPE))
        left, sample, middle = box.left(), 24 * theme.zoom, box.center().y()
        letter = "share of dW" if self.row and self.row.shares else "weight"
        for share, text in ((0.55, f"{letter} above 0"), (-0.55, "below 0")):
            paint_link(painter, theme, QLineF(left, middle, left + sample, middle), share)
            width = painter.fontMetrics().horizontalAdvance(text) + 10
            paint_text(
                painter, QRectF(left + sample, box.top(), width, box.height()), text, theme.muted
            )
            left += sample + width + 6
        cut = [len(units) < size for units, size in zip(diagram.shown, diagram.sizes, strict=True)]
        if any(cut):
            which = "most important units" if any(cut[:-1]) else "commonest classes"
            rest = QRectF(QPointF(left, box.top()), box.bottomRight())
            wordings = f"A wide layer shows its {which}.", f"The {which}"
            text = first_fitting(painter, rest.width(), wordings)
            paint_text(painter, rest, text, theme.muted, RIGHT)
