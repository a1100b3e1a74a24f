"""What other systems read: JSON and IIIF, open to any origin."""

from flask import Blueprint, Response, request

from app.web.feeds import api, iiif

blueprint = Blueprint("feeds", __name__)
blueprint.register_blueprint(api.blueprint, url_prefix="/api")
blueprint.register_blueprint(iiif.blueprint)


@blueprint.after_request
def share(response: Response) -> Response:
    response.access_control_allow_origin = "*"
    # A viewer's Accept header, with its quoted profile, makes the browser ask first.
    response.headers["Access-Control-Allow-Headers"] = "Accept, If-None-Match"
    if response.status_code == 200:
        response.add_etag()
        response.make_conditional(request)
    return response
