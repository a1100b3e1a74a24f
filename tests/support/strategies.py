from hypothesis import strategies as st

from cropping.boxes import Box

sizes = st.tuples(st.integers(200, 12000), st.integers(200, 12000))


@st.composite
def boxes(draw, smallest=0.05):
    width, height = (draw(st.floats(smallest, 1)) for _ in range(2))
    x, y = (draw(st.floats(0, 1)) * (1 - side) for side in (width, height))
    return Box(x, y, x + width, y + height)
