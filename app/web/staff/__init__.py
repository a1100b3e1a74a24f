"""The librarians' pages. Everything in this blueprint is behind the sign-in."""

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue
from flask_login import current_user

from app.web import images
from app.web.staff import books, collections, decisions, editor, ingests, review, taste
from app.web.staff.sign_in import logins
from app.web.staff.unsent_forms import LARGEST_REQUEST

blueprint = Blueprint("staff", __name__, url_prefix="/staff")
for module in (ingests, books, collections, editor, decisions, review, taste, images):
    blueprint.register_blueprint(module.blueprint)


def guard() -> ResponseReturnValue | None:
    if "staff" in request.blueprints:
        if not current_user.is_authenticated:
            refusal: Response = logins.unauthorized()
            return refusal
        request.max_content_length = LARGEST_REQUEST
    return None


@blueprint.after_request
def keep_private(response: Response) -> Response:
    response.headers["Cache-Control"] = "private, no-cache" if response.get_etag()[0] else "no-store"
    return response
