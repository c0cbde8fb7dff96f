"""Puts the page, its style, its script and its data into one file."""

import base64
import hashlib
import json
from pathlib import Path
from string import Template
from typing import Any

ASSETS = Path(__file__).parent


def page_for(timeline: dict[str, Any]) -> str:
    html, style, script = (
        (ASSETS / f"page.{suffix}").read_text(encoding="utf-8") for suffix in ("html", "css", "js")
    )
    return Template(html).substitute(
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(timeline).replace("<", "\\u003c"),  # so that no text can end its element
    )
