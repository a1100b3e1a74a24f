"""Signing in and out."""

import re
from datetime import datetime, timedelta

from flask import Blueprint, abort, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user

from app.web.current import current_library
from app.web.staff.unsent_forms import LARGEST_REQUEST, offer_again, packed_form
from manuscripts.domain.clock import now
from manuscripts.library.staff import accounts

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
    account = accounts.account_with_token(current_library(), token)
    return Librarian(account) if account else None


def _ask_to_sign_in() -> ResponseReturnValue:
    if request.method == "POST":  # 307 has the browser bring the form along.
        return redirect(url_for("sign_in.keep_form", next=request.path), 307)
    return redirect(url_for("sign_in.form", next=request.path), 303)


logins.user_loader(_load)
logins.unauthorized_handler(_ask_to_sign_in)


@blueprint.get("/sign-in")
def form(problem: str | None = None, unsent: str = "") -> str:
    any_account = bool(accounts.account_names(current_library()))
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


@blueprint.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    name, password = request.form.get("name", ""), request.form.get("password", "")
    try:
        account = accounts.sign_in(current_library(), name, password, request.remote_addr or "")
    except accounts.TooManyTries as error:
        return form(str(error)), 429, {"Retry-After": str(60 * accounts.THROTTLE_MINUTES)}
    if account is None:
        return form("The name or the password is wrong. An administrator can set a new password."), 401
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
        accounts.end_sessions(current_library(), current_user.name)
    session.clear()
    return redirect(url_for("shelf.shelf"), 303)
