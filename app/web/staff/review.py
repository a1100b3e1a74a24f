"""The review queue: covers that no librarian has fixed, the least certain first."""

from flask import Blueprint, render_template, request
from flask_login import current_user

from app.web.current import current_library, number_argument
from app.web.staff.sign_in import signed_in_at
from manuscripts.library.staff.curating import review_screen

blueprint = Blueprint("review", __name__)


@blueprint.get("/review")
def review() -> str:
    first, skipped = request.args.get("book", ""), number_argument("skipped") or 0
    screen = review_screen(current_library(), first, skipped, current_user.name, signed_in_at())
    return render_template("staff/review.html", **screen, skipped=skipped)
