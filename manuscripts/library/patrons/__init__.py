"""What each public screen, image and feed shows. Whatever is hidden raises NotFound."""

from typing import Any

Screen = dict[str, Any]  # a template's variables
