"""Signing in and out."""

import re
from datetime import datetime, timedelta
from functools import cache

from flask import Blueprint, abort, current_app, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user
from werkzeug.security import check_password_hash, generate_password_hash

from app.web.current import current_library
from app.web.staff.unsent_forms import LARGEST_REQUEST, offer_again, packed_form
from manuscripts.network.addresses import is_public
from manuscripts.store.database.library import now
from manuscripts.store.staff import accounts

SESSION_LENGTH = timedelta(hours=12)

blueprint = Blueprint("sign_in", __name__, url_prefix="/staff")
logins = LoginManager()


class Librarian(UserMixin):  # type: ignore[misc]
    def __init__(self, account: accounts.Account) -> None:
        self.id, self.name = account.token, account.name


def signed_in_at() -> datetime:
    return datetime.fromisoformat(session.get("signed_in_at", "2000-01-01"))


def _load(token: str) -> Librarian | None:
    if now() - signed_in_at() > SESSION_LENGTH:  # The cookie's own age starts again with each message.
        return None
    with current_library().reading() as connection:
        account = accounts.account_with_token(connection, token)
    return Librarian(account) if account else None


def _ask_to_sign_in() -> ResponseReturnValue:
    if request.method == "POST":  # 307 has the browser bring the form along.
        return redirect(url_for("sign_in.keep_form", next=request.path), 307)
    return redirect(url_for("sign_in.form", next=request.path), 303)


logins.user_loader(_load)
logins.unauthorized_handler(_ask_to_sign_in)


@cache
def _decoy_hash() -> str:
    """Checked for an unknown name, so that the time taken does not tell which names exist."""
    return generate_password_hash("")


@blueprint.get("/sign-in")
def form(problem: str | None = None, unsent: str = "") -> str:
    with current_library().reading() as connection:
        any_account = bool(accounts.list_accounts(connection))
    return render_template(
        "staff/sign_in.html", any_account=any_account, problem=problem, unsent=unsent or request.form.get("unsent")
    )


@blueprint.post("/sign-in/keep")
def keep_form() -> ResponseReturnValue:
    """It changes nothing, and needs no token: the one that the form holds ended with its session."""
    if request.headers.get("Sec-Fetch-Site") == "cross-site":
        abort(400, "A form from another site cannot be used.")
    request.max_content_length = LARGEST_REQUEST
    return form("Your session has ended. Sign in again: what you sent is kept.", packed_form())


def _may_be_a_proxy(address: str) -> bool:
    """Without trusted_proxy, all who come through one have its address."""
    return not current_app.config["TRUSTED_PROXY"] and not is_public(address)


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    name, address = request.form.get("name", ""), request.remote_addr or ""
    with current_library().writing() as connection:
        admitted, account = (
            accounts.admit_attempt(connection, name, address, _may_be_a_proxy(address)),
            accounts.get_account(connection, name),
        )
    if not admitted:
        problem = f"Too many tries. Wait {accounts.THROTTLE_MINUTES} minutes, then try again."
        return form(problem), 429, {"Retry-After": str(60 * accounts.THROTTLE_MINUTES)}
    correct = check_password_hash(account.password_hash if account else _decoy_hash(), request.form.get("password", ""))
    if not (account and correct):
        return form("The name or the password is wrong. An administrator can set a new password."), 401
    with current_library().writing() as connection:
        accounts.forget_attempts(connection, account.name, address)
    session.clear()
    session["signed_in_at"] = now().isoformat()
    login_user(Librarian(account))
    wanted = request.args.get("next", "")
    ours = re.fullmatch(r"/staff/[a-z0-9/-]*", wanted)
    if ours and (unsent := request.form.get("unsent")):
        g.pop("csrf_token", None)
        return offer_again(wanted, unsent)
    return redirect(request.script_root + wanted if ours else url_for("staff.ingests.desk"), 303)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if current_user.is_authenticated:
        with current_library().writing() as connection:
            accounts.end_sessions(connection, current_user.name)
    session.clear()
    return redirect(url_for("shelf.shelf"), 303)
