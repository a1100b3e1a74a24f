"""Accounts, and signing in."""

from collections.abc import Callable
from functools import cache

from sqlalchemy import Connection
from werkzeug.security import check_password_hash, generate_password_hash

from manuscripts.domain.errors import FrontispieceError
from manuscripts.library.workspace import Workspace, reads, writes
from manuscripts.network.addresses import is_public
from manuscripts.store.staff import accounts
from manuscripts.store.staff.accounts import THROTTLE_MINUTES as THROTTLE_MINUTES
from manuscripts.store.staff.accounts import Account as Account

SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 1000

account_with_token, end_sessions = reads(accounts.account_with_token), writes(accounts.end_sessions)


class TooManyTries(FrontispieceError):
    pass


def _hash_of(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise FrontispieceError(f"A password has from {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters.")
    return generate_password_hash(password)


@reads
def account_names(connection: Connection) -> list[str]:
    return [account.name for account in accounts.list_accounts(connection)]


def add_account(library: Workspace, name: str, ask_password: Callable[[], str]) -> str:
    """The name as it is stored. The password is asked for once the name is known to be free."""
    library.catalogue(create=True)
    reads(accounts.check_new_name)(library, name)
    writes(accounts.add_account)(library, name, _hash_of(ask_password()))
    return accounts.account_name(name)


def set_password(library: Workspace, name: str, ask_password: Callable[[], str]) -> str:
    account = reads(accounts.find_account)(library, name)
    writes(accounts.set_password)(library, account.name, _hash_of(ask_password()))
    return account.name


@writes
def remove_account(connection: Connection, name: str) -> str:
    accounts.remove_account(connection, name)
    return accounts.account_name(name)


@cache
def _decoy_hash() -> str:
    """Checked for an unknown name, so that the time taken does not tell which names exist."""
    return generate_password_hash("")


def sign_in(library: Workspace, name: str, password: str, address: str) -> Account | None:
    # Without trusted_proxy, all who come through one have its address.
    may_be_a_proxy = not library.settings["trusted_proxy"] and not is_public(address)
    if not writes(accounts.admit_attempt)(library, name, address, may_be_a_proxy):
        raise TooManyTries(f"Too many tries. Wait {THROTTLE_MINUTES} minutes, then try again.")
    account = reads(accounts.get_account)(library, name)
    if not (check_password_hash(account.password_hash if account else _decoy_hash(), password) and account):
        return None
    writes(accounts.forget_attempts)(library, account.name, address)
    return account
