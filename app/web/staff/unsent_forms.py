"""A form whose session has ended. It rides along through signing in, and is then offered to be sent again."""

import json

from flask import abort, render_template, request

from manuscripts.domain import limits

LARGEST_REQUEST = limits.DOCUMENT_BYTES + 2_000_000


def packed_form() -> str:
    fields = {name: value for name, value in request.form.items() if name != "csrf_token"}
    return json.dumps({"fields": fields, "had_file": any(request.files.values())}, ensure_ascii=False)


def offer_again(path: str, packed: str) -> str:
    """It is never sent unasked, since it came without a valid token."""
    try:
        form = json.loads(packed)
        fields, had_file = dict(form["fields"]), form["had_file"]
    except (ValueError, TypeError, KeyError):
        abort(400, "The form is damaged. Go back, and send it again.")
    return render_template("staff/unsent.html", path=request.script_root + path, fields=fields, had_file=had_file)
