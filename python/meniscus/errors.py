"""What Meniscus raises."""


class Error(Exception):
    """The base of the others."""


class InputError(Error, ValueError):
    """A scene, mesh or argument is wrong. The message says where, and how to mend it."""


class SceneError(InputError):
    """A scene's value cannot be used."""

    key: str
    """Its path, such as "fill[0].radius"."""


class StaleIdError(InputError):
    """An id is of something that has been removed, or is of another world."""


class BusyError(InputError):
    """The world is between `begin_tick` and `end_tick`."""


class DeviceError(Error):
    """A device is missing, lost or out of memory."""


class SimulationError(Error):
    """The solver could not go on. The world is not to be trusted afterwards."""


class OutputError(Error, OSError):
    """A result could not be written."""
