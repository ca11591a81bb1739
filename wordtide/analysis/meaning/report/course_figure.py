"""How far one word's contexts stand from where they began, step by step."""

from dataclasses import dataclass
from math import ceil

from wordtide.analysis.meaning.report.course_verdicts import CourseStep
from wordtide.display.canvas import Canvas, Key, Paint, fitted, text_width
from wordtide.display.palette import ESTIMATE, INK, RULE, tint

_LEFT, _TOP, _HEIGHT = 34, 28, 120


@dataclass(frozen=True)
class WordCourse:
    steps: list[CourseStep]

    def draw(self, width: int, stretch: float = 1) -> Canvas:
        canvas, colour, room = Canvas(width), ESTIMATE, (width - _LEFT) / len(self.steps)
        known = [
            (_LEFT + room * (place + 0.5), step.shift, step.error, step)
            for place, step in enumerate(self.steps)
            if step.shift is not None and step.error is not None
        ]
        top = max(ceil(4 * max(shift + 2 * error for _, shift, error, _ in known)) / 4, 0.5)

        height = _HEIGHT * stretch

        def down(shift: float) -> float:
            return _TOP + height * (1 - max(shift, 0) / top)

        canvas.text(0, 13, "↑ Shift from its first contexts", color=INK)
        for level in (0, top / 2, top):
            canvas.line([_LEFT, width], [down(level)] * 2, RULE)
            canvas.text(_LEFT - 6, down(level) + 4, f"{level:.2g}", 11, ha="right")
        canvas.line([x for x, *_ in known], [down(shift) for _, shift, *_ in known], colour, 1.5)
        for x, shift, error, step in known:
            canvas.line([x, x], [down(shift + sign * 2 * error) for sign in (-1, 1)], tint(colour, 0.4), 2)
            low, high = max(shift - 2 * error, 0), shift + 2 * error
            canvas.record(
                period=step.period,
                uses=step.uses,
                shift=shift,
                low=low,
                high=high,
                significant=step.significant,
            )
            tip = f"{step.period}: {shift:.2f}, in {step.uses:,} uses"
            canvas.dot(x, down(shift), 4, Paint(colour if step.significant else "white", colour), tip)
        every = ceil(min(max(text_width(step.period, 11) for step in self.steps) + 10, 110) / room)
        for place, step in list(enumerate(self.steps))[::every]:
            label = fitted(step.period, 11, room * every - 4)
            x = min(_LEFT + room * (place + 0.5), width - text_width(label, 11) / 2)
            canvas.text(x, _TOP + height + 20, label, 11, ha="center")
        keys = [
            Key("differs reliably", Paint(colour, colour), "dot"),
            Key("does not", Paint("white", colour), "dot"),
            Key("reach of chance", Paint(edge=tint(colour, 0.4), width=2), "line"),
        ]
        return canvas.finish(canvas.legend(keys, _LEFT, _TOP + height + 28))
