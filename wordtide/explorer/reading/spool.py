"""An array that is written piece by piece, and may outgrow its share of the memory."""

import io
import tempfile
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Spool:
    """Past `room` bytes it moves to a file that has no name, and so cannot outlast the array or be left behind."""

    def __init__(self, dtype: DTypeLike, room: int) -> None:
        self._dtype, self._room = dtype, room
        self._file: IO[bytes] = io.BytesIO()

    def append(self, piece: NDArray[Any]) -> None:
        if isinstance(self._file, io.BytesIO) and self._file.tell() + piece.nbytes > self._room:
            held, self._file = self._file, tempfile.TemporaryFile()  # noqa: SIM115
            self._file.write(held.getbuffer())
        self._file.write(np.ascontiguousarray(piece, self._dtype).data)

    def finished(self) -> NDArray[Any]:
        if isinstance(self._file, io.BytesIO):
            return np.frombuffer(self._file.getbuffer(), self._dtype)
        with self._file as file:
            file.flush()
            return np.asarray(np.memmap(file, self._dtype, mode="r"))
