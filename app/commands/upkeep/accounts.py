"""Librarians' accounts."""

import sys

import click

from app.terminal import notify
from app.workspace import Workspace, with_workspace

SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 1000

stdin_option = click.option(
    "--password-stdin", is_flag=True, help="Read the password from standard input, not a prompt."
)


def new_password_hash(from_stdin: bool) -> str:
    from werkzeug.security import generate_password_hash

    if from_stdin:
        password = sys.stdin.readline().removeprefix("\ufeff").rstrip("\r\n")
    else:
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise click.ClickException(f"A password has from {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters.")
    return generate_password_hash(password)


@click.command("add-account")
@click.argument("name")
@stdin_option
@with_workspace()
def add_account(workspace: Workspace, name: str, password_stdin: bool) -> None:
    """Let a librarian sign in to the site.

    \b
    frontispiece add-account NAME
    """
    from manuscripts.store.staff import accounts

    library = workspace.library(create=True)
    with library.reading() as connection:
        accounts.check_new_name(connection, name)
    password_hash = new_password_hash(password_stdin)
    with library.writing() as connection:
        accounts.add_account(connection, name, password_hash)
    click.echo(f"{accounts.account_name(name)} can now sign in at /staff, on the site of {library.database.name}.")


@click.command("set-password")
@click.argument("name")
@stdin_option
@with_workspace()
def set_password(workspace: Workspace, name: str, password_stdin: bool) -> None:
    """Give an account a new password, and sign it out everywhere.

    \b
    frontispiece set-password NAME
    """
    from manuscripts.store.staff import accounts

    library = workspace.library()
    with library.reading() as connection:
        account = accounts.find_account(connection, name)
    password_hash = new_password_hash(password_stdin)
    with library.writing() as connection:
        accounts.set_password(connection, account.name, password_hash)
    click.echo(f"{account.name} has a new password.")


@click.command("remove-account")
@click.argument("name")
@with_workspace()
def remove_account(workspace: Workspace, name: str) -> None:
    """Close an account at once. Its decisions stay, under its name.

    \b
    frontispiece remove-account NAME
    """
    from manuscripts.store.staff import accounts

    with workspace.library().writing() as connection:
        accounts.remove_account(connection, name)
    click.echo(f"Removed {accounts.account_name(name)}.")


@click.command("accounts")
@with_workspace()
def list_accounts(workspace: Workspace) -> None:
    """List the accounts.

    \b
    frontispiece accounts
    """
    from manuscripts.store.staff import accounts

    with workspace.library().reading() as connection:
        names = [account.name for account in accounts.list_accounts(connection)]
    if names:
        click.echo("\n".join(names))
    else:
        notify("There is no account, so nothing can be changed on the site. `frontispiece add-account` makes one.")
