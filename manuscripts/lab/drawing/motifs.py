"""Pictures without a frame, as in herbals and books of astronomy. Each is drawn on white."""

import math
from random import Random

from PIL import Image, ImageDraw

from manuscripts.lab.drawing.materials import INK, Colour, Size, pigment, varied, weathered

Point = tuple[float, float]


def step(start: Point, angle: float, length: float) -> Point:
    return start[0] + length * math.cos(angle), start[1] + length * math.sin(angle)


def draw_leaf(pen: ImageDraw.ImageDraw, base: Point, angle: float, length: float, girth: float, fill: Colour) -> None:
    spine = [(step(base, angle, length * n / 12), girth * length * math.sin(math.pi * n / 12)) for n in range(13)]
    edges = [[step(point, angle + side * math.pi / 2, half) for point, half in spine] for side in (1, -1)]
    pen.polygon(edges[0] + edges[1][::-1], fill=fill, outline=INK)
    pen.line([base, step(base, angle, length * 0.85)], fill=INK)


def plant(size: Size, random: Random) -> Image.Image:
    image = Image.new("RGB", size, "white")
    pen = ImageDraw.Draw(image)
    width, height = size
    unit = min(size)
    green, blossom = varied((92, 128, 72), random, 28), pigment(random)
    girth, leaf, petals = random.uniform(0.1, 0.33), unit * random.uniform(0.11, 0.22), random.randint(5, 11)
    crown = (width / 2, height * 0.8)
    for _ in range(random.randint(3, 9)):
        point, angle = crown, random.uniform(0.3, 2.8)
        for thickness in range(5, 0, -1):
            angle += random.uniform(-0.5, 0.5)
            tip = step(point, angle, height * 0.036)
            pen.line([point, tip], fill=varied((132, 92, 56), random, 8), width=max(1, thickness * unit // 200))
            point = tip
    stems = random.randint(1, 4)
    for stem in range(stems):
        lean = ((stem + 0.5) / stems - 0.5) * width * 0.75 + random.uniform(-0.08, 0.08) * width
        rise, joints = height * random.uniform(0.5, 0.68), random.randint(4, 8)
        points = [(crown[0] + lean * (n / joints) ** 1.5, crown[1] - rise * n / joints) for n in range(joints + 1)]
        pen.line(points, fill=green, width=max(2, unit // 90), joint="curve")
        for number, joint in enumerate(points[1:-1]):
            angle = -math.pi / 2 + (-1) ** number * random.uniform(0.6, 1.6)
            draw_leaf(pen, joint, angle, leaf * random.uniform(0.8, 1.3), girth, varied(green, random, 12))
        for petal in range(petals):
            draw_leaf(pen, points[-1], math.tau * petal / petals, unit * 0.085, 0.24, varied(blossom, random, 12))
        pen.circle(points[-1], unit * 0.02, fill=(214, 176, 70), outline=INK)
    return weathered(image, random, 0.01)


def diagram(size: Size, random: Random, painted: bool = True) -> Image.Image:
    """Concentric spheres with spokes and planets."""
    image = Image.new("RGB", size, "white")
    pen = ImageDraw.Draw(image)
    centre, radius = (size[0] / 2, size[1] / 2), min(size) * 0.48
    line = max(1, min(size) // 220)
    rings = random.randint(3, 8)
    for ring in range(rings, 0, -1):
        fill = pigment(random) if painted and ring % 2 == rings % 2 else "white"
        pen.circle(centre, radius * ring / rings, fill=fill, outline=INK, width=line)
    spokes = random.choice((4, 8, 12, 16))
    for spoke in range(spokes):
        angle = math.tau * spoke / spokes
        pen.line([step(centre, angle, radius / rings), step(centre, angle, radius)], fill=INK, width=line)
        planet = step(centre, angle + math.pi / spokes, radius * (random.randrange(1, rings) + 0.5) / rings)
        pen.circle(planet, radius * 0.3 / rings, fill=pigment(random) if painted else None, outline=INK, width=line)
    return image


def with_shield(image: Image.Image, random: Random) -> Image.Image:
    """The image as the mantling round a coat of arms."""
    width, height = (round(side * random.uniform(0.3, 0.55)) + 4 for side in image.size)
    field = Image.new("RGB", (width, height), pigment(random))
    pen, tincture = ImageDraw.Draw(field), random.choice([(236, 232, 220), (214, 172, 66), pigment(random)])
    for _ in range(random.randint(1, 2)):
        ordinary = random.choice(
            [(0, 0, width, height), (0, height / 2, width, height / 2), (width / 2, 0, width / 2, height)]
        )
        pen.line(ordinary, fill=tincture, width=width // 5)
    for _ in range(random.randint(0, 5)):
        centre = (width * random.choice((0.25, 0.5, 0.75)), height * random.choice((0.2, 0.45, 0.7)), width / 10 + 1)
        pen.regular_polygon(centre, random.choice((3, 4, 6, 20)), fill=pigment(random), outline=INK)
    outline = Image.new("L", field.size)
    ImageDraw.Draw(outline).rounded_rectangle(
        (0, 0, width, height), min(width, height) * 0.45, 255, corners=(False, False, True, True)
    )
    image = image.copy()
    image.paste(weathered(field, random, 0.06), ((image.width - width) // 2, (image.height - height) * 3 // 5), outline)
    return image
