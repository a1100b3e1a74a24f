"""Getting, training and measuring models."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from app.commands.images import CROP_METHODS, OUT_FOLDER
from app.options import with_library
from app.terminal import emit_json, notify, print_table
from manuscripts.library.settings import MODEL_SETTINGS

if TYPE_CHECKING:
    from manuscripts.library.api import Library

EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("fetch-model")
@click.option("--all", "every", is_flag=True, help="Fetch too those for `crop --method activation` and for training.")
@with_library("model_dir", "trunk_dir")
def fetch_model(library: "Library", every: bool) -> None:
    """Download the public models now, not at the first ingest, and print their folders.

    \b
    frontispiece fetch-model
    """
    from saliency.trunk_file import ACTIVATION_TRUNK, SCREENER_ENCODER, SIGLIP, public_file

    click.echo(library.model_choice().fetch_trunk().parent)
    click.echo(public_file(SIGLIP, library.model_choice().folder_of(SIGLIP), "tokenizer.json").parent)
    for name in (ACTIVATION_TRUNK, SCREENER_ENCODER) if every else ():
        click.echo(public_file(name).parent)


@click.command()
@click.argument("data", metavar="FOLDER", type=EXISTING_FOLDER)
@click.option("--out", required=True, type=OUT_FOLDER, help="Where the model goes.")
@click.option("--epochs", type=click.IntRange(1), default=10, show_default=True, help="Passes over the data.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same model.")
@click.option("--fine-tune", is_flag=True, help="Start from the current model, not from nothing.")
@click.option("--pages", type=click.IntRange(1), default=10000, show_default=True, help="For books: pages to compose.")
@click.option("--details", type=EXISTING_FOLDER, help="For books: a folder of close-ups to paste into composed pages.")
@click.option("--label-free", is_flag=True, help="For photographs: cut each crop out and learn its own frame.")
@click.option("--diagrams", type=EXISTING_FOLDER, help="For books: a folder of pen diagrams to set among text.")
@click.option(
    "--judge-examples", type=click.IntRange(0), default=0, help="For books: train the judge too, on this many crops."
)
@with_library(*MODEL_SETTINGS)
def train(library: "Library", out: Path, **plan: Any) -> None:
    """Train on labelled books, on photographs with crops, or on fixations. Run it again to resume.

    \b
    frontispiece train our-books/ --fine-tune --pages 2000 --out runs/ours
    """
    from manuscripts.lab.training.plan import Plan
    from manuscripts.lab.training.run import train_model

    train_model(Plan(**plan), library.model_choice(), out, notify)
    click.echo(f"The model is in {out}. Use it with --model-dir {out}; {out / 'work'} can be deleted.")


@click.command()
@click.argument("folder", type=EXISTING_FOLDER)
@click.option(
    "--method",
    "methods",
    type=click.Choice(CROP_METHODS),
    multiple=True,
    help="Crop methods; by default all but activation.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@with_library(*MODEL_SETTINGS)
def evaluate(library: "Library", folder: Path, methods: tuple[str, ...], as_json: bool) -> None:
    """Measure the methods, beside trivial baselines, on labelled books or a photo set's test rows.

    \b
    frontispiece evaluate held-out-books/ --model-dir runs/ours
    """
    from manuscripts.lab.evaluation.books import evaluate_corpus
    from manuscripts.lab.evaluation.photographs import evaluate_crops, evaluate_gaze
    from manuscripts.lab.methods import Models
    from manuscripts.lab.training.photo_sets import is_photo_set, read_photos

    models, methods = Models(library.model_choice()), tuple(dict.fromkeys(methods)) or CROP_METHODS[:-1]
    if not is_photo_set(folder):
        table = evaluate_corpus(models, folder, methods, notify)
    elif (photos := read_photos(folder, "test"))[0].fixations:
        table = evaluate_gaze(models, photos, notify)
    else:
        table = evaluate_crops(models, photos, methods, notify)
    if as_json:
        return emit_json(table)
    names = list(dict.fromkeys(name for row in table.values() for name in row))
    rows = [(method, *(f"{row[name]:.3f}" if name in row else "" for name in names)) for method, row in table.items()]
    return print_table(("method", *names), rows)
