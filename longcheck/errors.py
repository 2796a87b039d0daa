"""Errors whose message is one line, written for the user."""


class LongcheckError(Exception):
    """Base of every error that longcheck raises on purpose."""


class InputError(LongcheckError):
    """The run cannot go on until the user mends a file, an option or the installation."""


class CheckError(LongcheckError):
    """A search, page or model reply could not be had. The claims that needed it are `failed`; the rest go on."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def missing_extra(feature: str, extra: str) -> InputError:
    return InputError(f"{feature} needs the '{extra}' extra: in a clone of longcheck, run pip install '.[{extra}]'")
