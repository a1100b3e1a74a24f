"""Writing that says nothing: minims with a broad nib."""

from random import Random

from PIL import ImageDraw

from manuscripts.lab.drawing.materials import INK, Colour, varied

RUBRIC: Colour = (168, 44, 34)


def draw_line(
    pen: ImageDraw.ImageDraw, left: float, right: float, top: float, height: float, random: Random, ink: Colour = INK
) -> None:
    """One line of words whose small letters are `height` tall."""
    nib, x = height * 0.2, left
    while x < right - height:
        colour = varied(ink, random, 10)
        for _ in range(random.randint(2, 8)):
            if x > right - height * 0.7:
                break
            shape = random.random()
            rise = top - height * 0.55 * (shape < 0.2)
            fall = top + height * (1.5 if shape > 0.9 else 1)
            pen.polygon([(x, rise + nib), (x + nib, rise), (x + nib, fall - nib), (x, fall)], fill=colour)
            if random.random() < 0.7:
                bowl = (x, top, x + height * 0.62, top + height)
                start, end = random.choice([(180, 60), (0, 360), (200, 330), (20, 180), (240, 120)])
                pen.arc(bowl, start, end, fill=colour, width=max(1, round(nib * 0.9)))
                x += height * 0.4
            x += height * 0.38
        x += height * 0.55


def draw_column(
    pen: ImageDraw.ImageDraw, area: tuple[float, float, float, float], height: float, random: Random
) -> None:
    left, top, right, bottom = area
    while top + height < bottom:
        draw_line(pen, left, right, top, height, random, RUBRIC if random.random() < 0.06 else INK)
        top += height * 2.3
