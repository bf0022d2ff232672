from collections.abc import Sequence

VERSION: str
SPREAD_NAMES: list[str]


def spread(values: Sequence[float], parameters: Sequence[Sequence[float]], /) -> tuple[list[float], list[float]]:
    """The figures of SPREAD_NAMES, and each parameter's share."""


class Numbers:
    """A buffer of doubles."""


class Program:
    def name(self) -> str: ...
    def variables(self) -> list[tuple[str, str, str, str, str, float, float, bool]]: ...


class Job:
    """Good for one task. What a task returns is complete only if the status is then 0."""

    def __init__(self, options: Sequence[tuple[str, bytes]], times: Sequence[float], names: Sequence[str],
                 columns: Sequence[Sequence[float]], /) -> None: ...

    def status(self) -> int: ...

    def messages(self) -> list[tuple[str, str]]:
        """Each as JSON and as text."""

    def compile(self, sources: Sequence[bytes], model: str, library_path: Sequence[bytes],
                overrides: Sequence[tuple[str, str]], installation: bytes, signals: Sequence[str], /) -> Program: ...

    def import_fmu(self, path: bytes, package: bytes, kind: str, installation: bytes, /) -> str: ...
    def pack(self, program: Program, /) -> tuple[list[bytes], bytes, list[str]]: ...
    def unpack(self, code: Sequence[bytes], bundle: bytes, symbols: Sequence[str], /) -> Program: ...
    def simulate(self, program: Program, /) -> tuple[list[str], Numbers, dict[str, float]]: ...

    def linearize(self, program: Program, time: float | None, sources: Sequence[str], targets: Sequence[str],
                  opened: Sequence[str], wants_response: bool, frequencies: Sequence[float], /) -> tuple[
        float, list[str], list[str], list[str], tuple[Numbers, Numbers, Numbers, Numbers],
        list[tuple[float, float, float, float]], float, bool, list[str],
        tuple[Numbers, Numbers, Numbers, tuple[float, float] | None, tuple[float, float] | None] | None]: ...

    def fit(self, program: Program, data: Sequence[tuple[bytes, list[float], list[tuple[str, list[float]]]]],
            free: Sequence[str], weights: Sequence[str], starts: int, plot: bytes, /) -> str:
        """As JSON."""

    def optimize(self, program: Program, free: Sequence[str], objective: str, maximizes: bool,
                 constraints: Sequence[str], starts: int, /) -> str:
        """As JSON."""

    def sample(self, program: Program, texts: Sequence[str], runs: int, seed: int, /) -> Numbers: ...

    def sweep(self, program: Program, names: Sequence[str], rows: Sequence[Sequence[str]], measures: Sequence[str],
              threads: int, /) -> tuple[list[str], Numbers, list[tuple[int, str]]]: ...
