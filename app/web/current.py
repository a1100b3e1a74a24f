from flask import current_app

from manuscripts.store.database.library import Library


def current_library() -> Library:
    library: Library = current_app.extensions["library"]
    return library
