"""Librarians' accounts."""

import sys
from typing import TYPE_CHECKING

import click

from app.options import with_library
from app.terminal import notify

if TYPE_CHECKING:
    from manuscripts.library.api import Library


stdin_option = click.option(
    "--password-stdin", is_flag=True, help="Read the password from standard input, not a prompt."
)


def new_password(from_stdin: bool) -> str:
    if from_stdin:
        return str(sys.stdin.readline()).removeprefix("\ufeff").rstrip("\r\n")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))


@click.command("add-account")
@click.argument("name")
@stdin_option
@with_library()
def add_account(library: "Library", name: str, password_stdin: bool) -> None:
    """Let a librarian sign in to the site.

    \b
    frontispiece add-account NAME
    """
    from manuscripts.library.staff import accounts

    name = accounts.add_account(library, name, lambda: new_password(password_stdin))
    click.echo(f"{name} can now sign in at /staff, on the site of {library.location}.")


@click.command("set-password")
@click.argument("name")
@stdin_option
@with_library()
def set_password(library: "Library", name: str, password_stdin: bool) -> None:
    """Give an account a new password, and sign it out everywhere.

    \b
    frontispiece set-password NAME
    """
    from manuscripts.library.staff import accounts

    click.echo(f"{accounts.set_password(library, name, lambda: new_password(password_stdin))} has a new password.")


@click.command("remove-account")
@click.argument("name")
@with_library()
def remove_account(library: "Library", name: str) -> None:
    """Close an account at once. Its decisions stay, under its name.

    \b
    frontispiece remove-account NAME
    """
    from manuscripts.library.staff import accounts

    click.echo(f"Removed {accounts.remove_account(library, name)}.")


@click.command("accounts")
@with_library()
def list_accounts(library: "Library") -> None:
    """List the accounts.

    \b
    frontispiece accounts
    """
    from manuscripts.library.staff import accounts

    if names := accounts.account_names(library):
        click.echo("\n".join(names))
    else:
        notify("There is no account, so nothing can be changed on the site. `frontispiece add-account` makes one.")
