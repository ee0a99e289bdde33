"""What the user is told about."""


class IcuriskError(Exception):
    """A problem that the user can mend. The command line prints it as one line."""


class IcuriskWarning(UserWarning):
    """A result that needs care. The command line prints it as one line."""
