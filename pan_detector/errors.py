"""The one error that users are meant to see."""


class PanDetectorError(Exception):
    """Something that the user can mend. The message is one line and names the cause."""


class ClusterError(PanDetectorError):
    """The Ray cluster failed, and no text is to blame."""


def first_line(error: BaseException) -> str:
    """Another library's error, short enough to quote in one of ours."""
    lines = str(error).strip().splitlines()
    return lines[0][:200] if lines else type(error).__name__
