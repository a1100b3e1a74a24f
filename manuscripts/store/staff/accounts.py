"""Librarians' accounts, and recent attempts to sign in. Passwords arrive here already hashed."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, select

from manuscripts.domain.clock import now
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.text import storable
from manuscripts.store.database.schema import accounts, sign_in_attempts

LONGEST_NAME = 80
THROTTLE_MINUTES = 15
# A stranger elsewhere should not be able to lock a librarian out cheaply, so the limit on a name alone is the widest.
TRIES_OF_NAME_FROM_ADDRESS, TRIES_FROM_ADDRESS, TRIES_OF_NAME = 5, 20, 50


@dataclass(frozen=True)
class Account:
    name: str
    password_hash: str
    token: str  # what a browser's session holds; replacing it signs every browser out


def account_name(text: str) -> str:
    return storable(text).strip().casefold()


def list_accounts(connection: Connection) -> list[Account]:
    return [Account(*row) for row in connection.execute(select(accounts).order_by(accounts.c.name))]


def get_account(connection: Connection, name: str) -> Account | None:
    row = connection.execute(select(accounts).where(accounts.c.name == account_name(name))).first()
    return Account(*row) if row else None


def account_with_token(connection: Connection, token: str) -> Account | None:
    row = connection.execute(select(accounts).where(accounts.c.token == token)).first()
    return Account(*row) if row else None


def find_account(connection: Connection, name: str) -> Account:
    if account := get_account(connection, name):
        return account
    raise FrontispieceError(f"There is no account called {name!r}. `frontispiece accounts` lists them.")


def check_new_name(connection: Connection, name: str) -> None:
    if not 0 < len(account_name(name)) <= LONGEST_NAME or not name.isprintable():
        raise FrontispieceError(f"An account's name has 1 to {LONGEST_NAME} printable characters.")
    if get_account(connection, name):
        raise FrontispieceError(f"There is already an account called {name!r}. `frontispiece set-password` changes it.")


def add_account(connection: Connection, name: str, password_hash: str) -> None:
    check_new_name(connection, name)
    values = {"name": account_name(name), "password_hash": password_hash, "token": secrets.token_hex(16)}
    connection.execute(accounts.insert(), values)


def end_sessions(connection: Connection, name: str) -> None:
    connection.execute(accounts.update().where(accounts.c.name == name).values(token=secrets.token_hex(16)))


def set_password(connection: Connection, name: str, password_hash: str) -> None:
    """It also signs the account out, and lifts the throttle on its name."""
    name = find_account(connection, name).name
    connection.execute(accounts.update().where(accounts.c.name == name).values(password_hash=password_hash))
    connection.execute(sign_in_attempts.delete().where(sign_in_attempts.c.name == name))
    end_sessions(connection, name)


def remove_account(connection: Connection, name: str) -> None:
    connection.execute(accounts.delete().where(accounts.c.name == find_account(connection, name).name))


def admit_attempt(connection: Connection, name: str, address: str, is_shared: bool = False) -> bool:
    """Counted before the password is checked, so that guesses sent side by side cannot pass the limit.

    An address that `is_shared` by all visitors has no limit of its own: that would let anyone lock everyone out.
    """
    name, attempts = account_name(name)[:LONGEST_NAME], sign_in_attempts.c
    connection.execute(sign_in_attempts.delete().where(attempts.at < now() - timedelta(minutes=THROTTLE_MINUTES)))
    related = select(attempts.name, attempts.address).where((attempts.name == name) | (attempts.address == address))
    earlier = [(row.name == name, row.address == address) for row in connection.execute(related)]
    if (
        earlier.count((True, True)) >= TRIES_OF_NAME_FROM_ADDRESS
        or (sum(same_address for _, same_address in earlier) >= TRIES_FROM_ADDRESS and not is_shared)
        or sum(same_name for same_name, _ in earlier) >= TRIES_OF_NAME
    ):
        return False
    connection.execute(sign_in_attempts.insert(), {"name": name, "address": address, "at": now()})
    return True


def forget_attempts(connection: Connection, name: str, address: str) -> None:
    attempts = sign_in_attempts.c
    connection.execute(sign_in_attempts.delete().where(attempts.name == name, attempts.address == address))
