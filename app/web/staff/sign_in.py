"""Signing in and out."""

import re
from functools import cache

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user
from werkzeug.security import check_password_hash, generate_password_hash

from app.web.current import current_library
from manuscripts.store.staff import accounts

blueprint = Blueprint("sign_in", __name__, url_prefix="/staff")
logins = LoginManager()


class Librarian(UserMixin):  # type: ignore[misc]
    def __init__(self, account: accounts.Account) -> None:
        self.id, self.name = account.token, account.name


def _load(token: str) -> Librarian | None:
    with current_library().reading() as connection:
        account = accounts.account_with_token(connection, token)
    return Librarian(account) if account else None


def _ask_to_sign_in() -> ResponseReturnValue:
    return redirect(url_for("sign_in.form", next=request.path if request.method == "GET" else None), 303)


logins.user_loader(_load)
logins.unauthorized_handler(_ask_to_sign_in)


@cache
def _decoy_hash() -> str:
    """Checked for an unknown name, so that the time taken does not tell which names exist."""
    return generate_password_hash("")


@blueprint.get("/sign-in")
def form(problem: str | None = None) -> str:
    with current_library().reading() as connection:
        any_account = bool(accounts.list_accounts(connection))
    return render_template("staff/sign_in.html", any_account=any_account, problem=problem)


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    name, address = request.form.get("name", ""), request.remote_addr or ""
    with current_library().writing() as connection:
        admitted, account = accounts.admit_attempt(connection, name, address), accounts.get_account(connection, name)
    if not admitted:
        problem = f"Too many tries. Wait {accounts.THROTTLE_MINUTES} minutes, then try again."
        return form(problem), 429, {"Retry-After": str(60 * accounts.THROTTLE_MINUTES)}
    correct = check_password_hash(account.password_hash if account else _decoy_hash(), request.form.get("password", ""))
    if not (account and correct):
        return form("The name or the password is wrong. An administrator can set a new password."), 401
    with current_library().writing() as connection:
        accounts.forget_attempts(connection, account.name, address)
    session.clear()
    login_user(Librarian(account))
    wanted = request.args.get("next", "")
    ours = re.fullmatch(r"/staff/[a-z0-9/-]*", wanted)
    return redirect(request.script_root + wanted if ours else url_for("staff.ingests.desk"), 303)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if current_user.is_authenticated:
        with current_library().writing() as connection:
            accounts.end_sessions(connection, current_user.name)
    session.clear()
    return redirect(url_for("shelf.shelf"), 303)
