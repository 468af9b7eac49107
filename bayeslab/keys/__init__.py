"""Keys: cases and answers as data. Building one is the only thing that runs a reference."""

from bayeslab.keys.keyring import Keyring
from bayeslab.keys.model import CLASSIC, Key, PartInfo, Variant

__all__ = ["CLASSIC", "Key", "Keyring", "PartInfo", "Variant"]
