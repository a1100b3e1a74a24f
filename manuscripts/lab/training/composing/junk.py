"""Pages that must never be chosen: bindings, digitisers' sheets and show-through."""

from dataclasses import replace
from random import Random

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from cropping.boxes import Box
from manuscripts.domain.analysis import Kind
from manuscripts.lab.drawing import apparatus, bindings, motifs
from manuscripts.lab.drawing.materials import INK, varied, weathered
from manuscripts.lab.training.composing.leaves import blank_leaf, few_lines, on_white
from manuscripts.lab.training.composing.pictures import plate, symmetric, unframed_picture
from manuscripts.lab.training.corpus import Corpus, LabelledPage


def show_through(corpus: Corpus, random: Random) -> LabelledPage:
    if random.random() < 0.25:
        page = corpus.page(Kind.TEXT, random)
    else:
        page = random.choice((blank_leaf, blank_leaf, blank_leaf, few_lines))(corpus, random)
    verso = (
        plate(corpus, random)
        if random.random() < 0.25
        else corpus.page(random.choice((Kind.PICTURE, Kind.TEXT, Kind.TEXT)), random)
    )
    ghost = ImageOps.mirror(on_white(verso.image)).resize(page.image.size)
    ghost = Image.blend(ghost, ghost.convert("L").convert("RGB"), random.random())
    ghost = ghost.filter(ImageFilter.GaussianBlur(random.uniform(0.3, 2)))
    strength = random.uniform(0.05, 0.2 if page.kind == Kind.BLANK else 0.35)
    return replace(page, image=Image.blend(page.image, ImageChops.multiply(page.image, ghost), strength))


def stick_on(image: Image.Image, label: Image.Image, random: Random) -> None:
    x, y = (
        int(max(0, room - used) * random.betavariate(2, 2)) for room, used in zip(image.size, label.size, strict=True)
    )
    image.paste(label, (x, y))


def bookplate(corpus: Corpus, random: Random) -> Image.Image:
    size = (random.randint(90, 180), random.randint(120, 220))
    label = Image.new("RGB", size, "white")
    words_from = int(size[1] * random.uniform(0.5, 0.8))
    label.paste(apparatus.notice((size[0], size[1] - words_from), random, light=True), (0, words_from))
    device = unframed_picture(corpus, random)
    device = motifs.with_shield(symmetric(device, both_ways=False), random) if random.random() < 0.5 else device
    device = ImageOps.contain(device.convert("L"), (size[0] * 4 // 5, words_from - size[1] // 12))
    label.paste(device, ((size[0] - device.width) // 2, size[1] // 12))
    ImageDraw.Draw(label).rectangle((4, 4, size[0] - 5, size[1] - 5), outline=INK, width=random.randint(0, 2))
    return ImageChops.multiply(label, Image.new("RGB", size, varied((240, 234, 218), random, 10)))


def digitisers_sheet(corpus: Corpus, random: Random) -> LabelledPage:
    size, choice = random.choice([(360, 512), (400, 512), (512, 360)]), random.random()
    if choice < 0.25:
        return LabelledPage(apparatus.notice(size, random), Kind.APPARATUS)
    if choice < 0.42:  # a notice laid over a scan of a blank leaf
        leaf = blank_leaf(corpus, random).image
        notice = Image.blend(
            apparatus.notice(leaf.size, random, light=True),
            Image.new("RGB", leaf.size, "white"),
            random.uniform(0.1, 0.6),
        )
        return LabelledPage(ImageChops.multiply(leaf, notice), Kind.APPARATUS)
    image = random.choice((blank_leaf, binding))(corpus, random).image.resize(size)
    if choice < 0.62:
        stick_on(image, bookplate(corpus, random), random)
        return LabelledPage(image, Kind.APPARATUS)
    if random.random() < 0.4:
        image = Image.new("RGB", size, varied((random.choice((15, 60, 130, 240)),) * 3, random, 5))
    stick_on(image, apparatus.ruler((random.randint(200, 350), random.randint(20, 45)), random), random)
    stick_on(image, apparatus.colour_chart((random.randint(200, 340), random.randint(70, 240)), random), random)
    return LabelledPage(weathered(image, random, 0.015).rotate(random.choice((0, 0, 90)), expand=True), Kind.APPARATUS)


def covering(corpus: Corpus, random: Random) -> Image.Image:
    size, choice = (random.randint(330, 420), 512), random.random()
    if choice < 0.25:  # a leaf of an older book, reused and handled for centuries
        leaf = corpus.page(Kind.TEXT, random).image
        leaf = leaf.crop(Box(0.15, 0.15, random.uniform(0.6, 0.9), random.uniform(0.6, 0.85)).pixels(leaf.size))
        leaf = on_white(leaf).rotate(random.choice((0, 90, 180, 270)), expand=True).resize(size)
        worn = Image.blend(leaf, Image.new("RGB", size, "white"), random.uniform(0.1, 0.6))
        shade = random.uniform(0.6, 1.15)
        dirt = Image.new("RGB", size, varied((int(170 * shade), int(128 * shade), int(84 * shade)), random, 10))
        return weathered(ImageChops.multiply(worn, dirt), random, 0.14)
    if choice < 0.33:
        return bindings.wooden_board(size, random)
    if choice < 0.48 or not corpus.entries[Kind.BINDING]:
        return bindings.leather(size, random)
    if choice < 0.64:
        return ImageOps.expand(bindings.marbled(size, random), random.randint(0, 14), random.choice(bindings.LEATHERS))
    # Many photographs of bindings are grey; without a tint the model would learn that bindings are.
    grey, hide = corpus.page(Kind.BINDING, random).image.convert("L"), varied(random.choice(bindings.LEATHERS), random)
    return ImageOps.colorize(grey, (12, 8, 6), varied((206, 172, 110), random), hide)


def binding(corpus: Corpus, random: Random) -> LabelledPage:
    image, bed = covering(corpus, random), (random.choice((6, 6, 30, 128, 235)),) * 3
    if random.random() < 0.3:
        label = random.choice((apparatus.barcode, apparatus.notice))
        stick_on(image, label((random.randint(50, 130), random.randint(40, 80)), random), random)
    if random.random() < 0.22:
        spine = bindings.as_spine(image, random)
        image = ImageOps.expand(spine, (random.randint(10, 150), random.randint(5, 25)), bed)
        image = image.rotate(random.choice((0, 0, 90)), expand=True)
    elif random.random() < 0.7:
        image = bindings.as_closed_book(image, bed, random)
    return LabelledPage(image, Kind.BINDING)


def binding_on_a_table(corpus: Corpus, random: Random) -> LabelledPage:
    """A closed book, askew, with a shadow and much room round it: it lies as a picture does on its leaf."""
    cover = corpus.page(Kind.BINDING, random).image if corpus.entries[Kind.BINDING] else covering(corpus, random)
    cover = covering(corpus, random) if random.random() < 0.45 else cover
    cover = bindings.as_spine(cover, random).resize((90, 512)) if random.random() < 0.15 else cover
    size = random.choice(((400, 512), (512, 380), (512, 340)))
    ground = random.choice([(level,) * 3 for level in (15, 70, 130, 190, 235, 245)] + [(150, 110, 70), (60, 80, 110)])
    table = weathered(Image.new("RGB", size, varied((ground[0], ground[1], ground[2]), random, 8)), random, 0.02)
    share = random.uniform(0.55, 0.9)
    book = ImageOps.contain(cover, (int(size[0] * share), int(size[1] * share))).convert("RGBA")
    book = book.rotate(random.gauss(0, 2), Image.Resampling.BICUBIC, expand=True)
    x, y = (int((room - used) * random.betavariate(4, 4)) for room, used in zip(size, book.size, strict=True))
    shadow = Image.new("L", size)
    shadow.paste(random.randint(40, 180), (x + random.randint(0, 9), y + random.randint(0, 9)), book)
    table.paste("black", mask=shadow.filter(ImageFilter.GaussianBlur(5)))
    table.paste(book, (x, y), book)
    return LabelledPage(table, Kind.BINDING)


def pastedown_with_bookplate(corpus: Corpus, random: Random) -> LabelledPage:
    board = corpus.page(Kind.BINDING, random).image if corpus.entries[Kind.BINDING] else covering(corpus, random)
    if random.random() < 0.6:
        paper = bindings.marbled((360, 500), random) if random.random() < 0.4 else blank_leaf(corpus, random).image
        board = ImageOps.expand(paper.resize((360, 500)), random.randint(5, 16), random.choice(bindings.LEATHERS))
    label = bookplate(corpus, random)
    stick_on(board := board.copy(), ImageOps.scale(label, random.uniform(0.8, 1.3)), random)
    return LabelledPage(board, Kind.APPARATUS)
