"""Keeps generated requests from waiting: a valid waitSeconds would hold each one for up to 55 seconds."""

import schemathesis


@schemathesis.hook
def before_call(context, case, kwargs):
    for fields in (case.query, case.body):
        if isinstance(fields, dict) and _is_long_wait(fields.get("waitSeconds")):
            fields["waitSeconds"] = 0.01


def _is_long_wait(value):
    try:
        return 0.01 < float(value[0] if isinstance(value, list) else value) <= 55
    except (TypeError, ValueError, IndexError, OverflowError):
        return False
