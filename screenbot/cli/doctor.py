"""`screenbot doctor`."""

import json
from dataclasses import asdict

from screenbot.cli import options
from screenbot.core.errors import ScreenbotError


def doctor(as_json: options.Json = False) -> None:
    """Check that capture and keys work here, and say how to mend them.

    It opens a small window, moves the pointer over it, and sends it one key.
    """
    from screenbot.desktop.doctor.diagnosis import Verdict, diagnose

    findings = []
    for finding in diagnose():
        findings.append(finding)
        if not as_json:
            print(f"{finding.verdict:8} {finding.check:10} {finding.detail}", flush=True)
    failures = [finding for finding in findings if finding.verdict is Verdict.FAILED]
    if as_json:
        print(json.dumps({"ok": not failures, "checks": [asdict(f) for f in findings]}))
    if failures:
        raise ScreenbotError(
            f"Mend these, and run it again: {', '.join(f.check for f in failures)}."
        )
