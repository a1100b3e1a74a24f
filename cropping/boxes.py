"""Boxes as fractions of an image."""

from typing import NamedTuple


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return max(0.0, self.x1 - self.x0)

    @property
    def height(self) -> float:
        return max(0.0, self.y1 - self.y0)

    @property
    def area(self) -> float:
        return self.width * self.height

    def intersection(self, other: "Box") -> "Box":
        return Box(max(self.x0, other.x0), max(self.y0, other.y0), min(self.x1, other.x1), min(self.y1, other.y1))

    def union(self, other: "Box") -> "Box":
        """The smallest box round both."""
        return Box(min(self.x0, other.x0), min(self.y0, other.y0), max(self.x1, other.x1), max(self.y1, other.y1))

    def iou(self, other: "Box") -> float:
        shared = self.intersection(other).area
        return shared / (self.area + other.area - shared) if shared else 0.0

    def lies_mostly_in(self, other: "Box") -> bool:
        return self.intersection(other).area >= self.area / 2

    def bde(self, other: "Box") -> float:
        """Boundary displacement error: how far the four edges lie from the other's, on average."""
        return sum(abs(mine - theirs) for mine, theirs in zip(self, other, strict=True)) / 4

    def placed_in(self, frame: "Box") -> "Box":
        """This box, given as fractions of `frame`, as fractions of the image that holds `frame`."""
        x, y, width, height = frame.x0, frame.y0, frame.width, frame.height
        return Box(x + self.x0 * width, y + self.y0 * height, x + self.x1 * width, y + self.y1 * height)

    def relative_to(self, frame: "Box") -> "Box":
        """The inverse of `placed_in`."""
        x, y, width, height = frame.x0, frame.y0, frame.width, frame.height
        return Box((self.x0 - x) / width, (self.y0 - y) / height, (self.x1 - x) / width, (self.y1 - y) / height)

    def rotated(self, degrees: int) -> "Box":
        """Where the box lies once its image is turned clockwise by a multiple of 90 degrees."""
        box = self
        for _ in range(degrees // 90 % 4):
            box = Box(1 - box.y1, box.x0, 1 - box.y0, box.x1)
        return box

    def grown(self, margin: float) -> "Box":
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin).intersection(WHOLE)

    def mirrored(self) -> "Box":
        return Box(1 - self.x1, self.y0, 1 - self.x0, self.y1)

    def rounded(self) -> "Box":
        return Box(*(round(float(edge), 4) for edge in self))

    def pixels(self, size: tuple[int, int]) -> tuple[int, int, int, int]:
        """Left, top, right and bottom in an image of `size`: inside it, and at least one pixel."""
        width, height = size
        left = min(max(round(self.x0 * width), 0), width - 1)
        top = min(max(round(self.y0 * height), 0), height - 1)
        right = max(min(round(self.x1 * width), width), left + 1)
        bottom = max(min(round(self.y1 * height), height), top + 1)
        return left, top, right, bottom


WHOLE = Box(0.0, 0.0, 1.0, 1.0)
