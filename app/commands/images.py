"""Single images, outside any library."""

import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.options import with_library
from app.terminal import emit_json, notify
from cropping.aspect import parse_aspect
from manuscripts.domain.errors import ReadError
from manuscripts.library.settings import MODEL_SETTINGS

if TYPE_CHECKING:
    from manuscripts.library.api import Library

CROP_METHODS = ("regression", "anchor", "threshold", "density", "activation")
OUT_FOLDER = click.Path(file_okay=False, path_type=Path)

images_argument = click.argument("images", metavar="IMAGE...", nargs=-1, required=True, type=click.Path(path_type=Path))
aspect_option = click.option(
    "--aspect", type=parse_aspect, metavar="W:H", help="Grow the crop to this shape, padding if need be."
)


def output_files(images: tuple[Path, ...], out: Path, ending: str) -> dict[Path, Path]:
    """Refuses, before any work, to write one result over another or over an input."""
    targets = {image: out / f"{image.stem}{ending}" for image in images}
    inputs, uses = {image.resolve() for image in images}, Counter(targets.values())
    for target, count in uses.items():
        if count > 1 or target.resolve() in inputs:
            problem = "would be written twice" if count > 1 else "is one of the images"
            raise click.UsageError(f"{target} {problem}. Choose another --out, or work folder by folder.")
    out.mkdir(parents=True, exist_ok=True)
    return targets


def for_each(images: tuple[Path, ...], work: Callable[[Path], None]) -> None:
    failed = False
    for image in images:
        try:
            work(image)
        except ReadError as error:
            failed = True
            notify(f"{image}: {error}")
    sys.exit(1 if failed else 0)


@click.command()
@images_argument
@click.option(
    "--subject", type=click.Choice(["page", "photo"]), default="page", show_default=True, help="What the images are."
)
@click.option("--method", type=click.Choice(CROP_METHODS), default="regression", show_default=True, help="How to crop.")
@aspect_option
@click.option("--out", type=OUT_FOLDER, help="Write each crop to this folder as STEM-crop.jpg.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each image.")
@with_library(*MODEL_SETTINGS)
def crop(
    library: "Library",
    images: tuple[Path, ...],
    subject: str,
    method: str,
    aspect: float | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Find the best crop of each image, as fractions: x0 y0 x1 y1.

    \b
    frontispiece crop scans/*.jpg --aspect 4:5 --out crops
    """
    from manuscripts.lab.image_files import crop_file
    from manuscripts.lab.methods import Models

    targets, models = output_files(images, out, "-crop.jpg") if out else {}, Models(library.model_choice())

    def work(image: Path) -> None:
        result = crop_file(models, image, subject, method, aspect, targets.get(image))
        if as_json:
            emit_json(result)
        else:
            click.echo(f"{' '.join(f'{edge:.4f}' for edge in result['crop'])}  {click.format_filename(image)}")

    for_each(images, work)


@click.command()
@images_argument
@click.option(
    "--model",
    type=click.Choice(["unet", "sam"]),
    default="unet",
    show_default=True,
    help="Pictures on a page, or gaze.",
)
@click.option("--out", type=OUT_FOLDER, required=True, help="Write each map to this folder as STEM.png.")
@with_library(*MODEL_SETTINGS)
def saliency(library: "Library", images: tuple[Path, ...], model: str, out: Path) -> None:
    """Write each image's saliency map.

    \b
    frontispiece saliency photo.jpg --model sam --out maps
    """
    from manuscripts.lab.image_files import write_map
    from manuscripts.lab.methods import Models

    targets, models = output_files(images, out, ".png"), Models(library.model_choice())

    def work(image: Path) -> None:
        write_map(models, image, model, targets[image])
        click.echo(click.format_filename(targets[image]))

    for_each(images, work)


@click.command()
@click.argument("folder", type=OUT_FOLDER)
def sample(folder: Path) -> None:
    """Draw a few small books to try things on.

    \b
    frontispiece sample drawn-books && frontispiece ingest drawn-books
    """
    from manuscripts.lab.drawing.samples import draw_shelf

    for book in draw_shelf(folder):
        click.echo(book)
