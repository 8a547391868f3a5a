"""Failures we expect. Their text is delivered in public: a cause, a remedy, and no secrets."""


class ToolError(Exception):
    """A failure whose message is fit to show to the requester."""


class BadRequest(ToolError):
    """The requester can mend it."""


class SetupError(ToolError):
    """The operator can mend it."""


class ServiceError(ToolError):
    """An outside service failed."""


class DeadlineExceeded(ServiceError):
    """Time ran out."""


def quoted(value: object, most: int = 60) -> str:
    """A stranger's value, short and printable enough to repeat in a message."""
    if not isinstance(value, str):
        return f"a value of type {type(value).__name__}"
    return repr(value if len(value) <= most else f"{value[:most]}...")
