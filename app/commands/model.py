"""Getting and training models."""

from pathlib import Path

import click

from app.terminal import notify
from app.workspace import MODEL_SETTINGS, Workspace, with_workspace

EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("fetch-model")
@with_workspace("model_dir", "trunk_dir")
def fetch_model(workspace: Workspace) -> None:
    """Download the model's public trunk now, not at the first ingest, and print its folder.

    \b
    frontispiece fetch-model
    """
    click.echo(workspace.model().fetch_trunk().parent)


@click.command()
@click.argument("corpus", type=EXISTING_FOLDER)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="Where the model goes.")
@click.option(
    "--details", type=EXISTING_FOLDER, help="A folder of close-ups of pictures, to paste into composed pages."
)
@click.option("--pages", type=click.IntRange(1), default=10000, show_default=True, help="Training pages to compose.")
@click.option("--epochs", type=click.IntRange(1), default=10, show_default=True, help="Passes over them.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same model.")
@click.option("--fine-tune", is_flag=True, help="Start from the current model, not from nothing.")
@with_workspace(*MODEL_SETTINGS)
def train(
    workspace: Workspace,
    corpus: Path,
    out: Path,
    details: Path | None,
    pages: int,
    epochs: int,
    seed: int,
    fine_tune: bool,
) -> None:
    """Train the page model on a labelled corpus. Run it again to resume.

    \b
    frontispiece train our-pages/ --fine-tune --pages 2000 --out runs/ours
    """
    from manuscripts.training.run import Plan, train_page_model

    train_page_model(Plan(corpus, details, pages, epochs, seed, fine_tune), workspace.model(), out, notify)
    click.echo(f"The model is in {out}. Use it with --model-dir {out}; {out / 'work'} can be deleted.")
