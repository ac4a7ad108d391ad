"""Line charts as SVG that needs no script or style sheet, and takes its text colour from the page."""

import math
from collections.abc import Mapping
from importlib.resources import files

import jinja2

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
LEFT, RIGHT, TOP, BOTTOM = 44, 290, 28, 170

Series = Mapping[str, Mapping[int, float]]


def template(name: str) -> jinja2.Template:
    source = files(__package__).joinpath(name).read_text(encoding="utf-8")
    return jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)


def line_chart(title: str, series: Series, across: str = "stage", logarithmic: bool = False) -> str:
    """Shares from 0 to 1 or, if logarithmic, any positive amounts."""
    xs = sorted({x for points in series.values() for x in points})
    low, high = 0, 1
    ticks = {tick / 4: f"{tick / 4:g}" for tick in range(5)}
    if logarithmic:
        series = {name: {x: math.log10(max(y, 1e-4)) for x, y in points.items()} for name, points in series.items()}
        ys = [y for points in series.values() for y in points.values()]
        low, high = math.floor(min(ys)), math.floor(max(ys)) + 1
        ticks = {power: f"{10.0**power:g}" for power in range(low, high + 1)}

    def x_of(x: int) -> float:
        return round(LEFT + 10 + (RIGHT - LEFT - 20) * ((x - xs[0]) / (xs[-1] - xs[0]) if len(xs) > 1 else 0.5), 1)

    def y_of(y: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (y - low) / (high - low), 1)

    lines = [
        (name, COLOURS[number % len(COLOURS)], [(x_of(x), y_of(y)) for x, y in sorted(points.items())])
        for number, (name, points) in enumerate(series.items())
    ]
    return template("chart.svg").render(
        title=title,
        across=across,
        lines=lines,
        x_ticks=[(x_of(x), x) for x in xs[:: math.ceil(len(xs) / 12) or 1]],
        y_ticks=[(y_of(y), label) for y, label in ticks.items()],
        left=LEFT,
        right=RIGHT,
        bottom=BOTTOM,
    )
