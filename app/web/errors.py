"""Error pages, each of which says what to do next."""

from urllib.parse import quote

from flask import Blueprint, Response, current_app, jsonify, make_response, redirect, request
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import BadRequest, Conflict, HTTPException, NotFound, ServiceUnavailable

from app.web.staff.unsent_forms import offer_again, packed_form
from manuscripts.domain import errors, limits
from manuscripts.domain.errors import StoreError

blueprint = Blueprint("errors", __name__)

EXPLANATIONS = {
    405: "This address cannot be used in that way.",
    413: f"That is too much to send. An image to search by may take {limits.UPLOAD_BYTES // 10**6} MB, "
    f"a manifest {limits.DOCUMENT_BYTES // 10**6} MB, and a form's text 1 MB.",
    500: "Something went wrong on our side. Please try again; if it goes on, tell the library.",
}


def _without_closing_slash() -> str | None:
    path = request.path.rstrip("/")
    if not current_app.url_map.bind("").test(path) or path.startswith("//"):
        return None
    return (
        request.script_root
        + quote(path)
        + (f"?{request.query_string.decode('latin-1')}" if request.query_string else "")
    )


@blueprint.app_errorhandler(HTTPException)
def explain(error: HTTPException, books: dict[str, str] | None = None) -> Response:
    status = error.code or 500
    message = EXPLANATIONS.get(status, error.description)
    if status == 404 and request.url_rule is None and (address := _without_closing_slash()):
        return make_response(redirect(address, 308))
    if message == NotFound.description:
        message = "There is nothing at this address." + " The book may have been withdrawn." * (
            "book_id" in (request.view_args or {})
        )
    if isinstance(error, CSRFError):
        if "staff" in request.blueprints and request.headers.get("Sec-Fetch-Site") in (None, "same-origin"):
            return make_response(offer_again(request.path, packed_form()), status)  # It is from an earlier session.
        message = "The form has expired, and nothing was changed. Go back, reload the page and send it again."
    if request.path.startswith("/api/") or request.path.endswith((".json", "/oembed")):
        return make_response(jsonify(error=message), status, {"Access-Control-Allow-Origin": "*"})
    # Without the librarian's links, which would need the catalogue.
    page = current_app.jinja_env.get_template("error.html").render(
        name=error.name, status=status, message=message, books=books
    )
    return make_response(page, status)


@blueprint.app_errorhandler(StoreError)
def unavailable(error: StoreError) -> Response:
    current_app.logger.error("%s", error)
    return explain(ServiceUnavailable("The catalogue cannot be reached just now. Please try again in a few minutes."))


@blueprint.app_errorhandler(errors.NotFound)
def not_found(error: errors.NotFound) -> Response:
    return explain(NotFound(str(error) or None))


@blueprint.app_errorhandler(errors.Busy)
def busy(error: errors.Busy) -> Response:
    response = explain(ServiceUnavailable(str(error)))
    response.headers["Retry-After"] = "2"
    return response


@blueprint.app_errorhandler(errors.ModelMissing)
def without_model(error: errors.ModelMissing) -> Response:
    return explain(ServiceUnavailable(error.for_patrons))


@blueprint.app_errorhandler(errors.BadQuery)
def bad_query(error: errors.BadQuery) -> Response:
    return explain(BadRequest(str(error)))


@blueprint.app_errorhandler(errors.Ambiguous)
def ambiguous(error: errors.Ambiguous) -> Response:
    return explain(Conflict(str(error)), error.candidates)
