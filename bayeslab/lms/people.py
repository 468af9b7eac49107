"""Finding students by the ids and names that other systems know them by."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable


def id_key(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def name_key(name: str) -> str:
    """The same for "Quill, Zoë" and "zoe_quill"."""
    return " ".join(sorted(name_words(name)))


def joined_name(name: str) -> str:
    """An LMS drops some spaces and punctuation from a name to make a file name of it."""
    return "".join(name_words(name)) or name.strip()


def name_words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", re.sub("['’]", "", bare))


class Directory:
    """Every look-up gives all who fit, so that the caller can refuse to guess."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self._own: dict[str, str] = {}
        self._by_alias: dict[str, set[str]] = defaultdict(set)
        self._by_number: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)

    def add(self, student: str, name: str, aliases: Iterable[str]) -> None:
        self.names[student] = name
        self._own[id_key(student)] = student
        for alias in filter(None, map(id_key, [student, *aliases])):
            self._by_alias[alias].add(student)
            if alias.isdigit():
                self._by_number[alias.lstrip("0")].add(student)
        if words := name_words(name):
            self._by_name[name_key(name)].add(student)
            # Canvas runs the words together, starting at the family name.
            for start in range(min(len(words), 10)):
                self._by_name["".join(words[start:] + words[:start])].add(student)

    def by_id(self, text: str) -> set[str]:
        """A roster id comes first, then other ids, then ids whose zeros a spreadsheet dropped."""
        key = id_key(text)
        if key in self._own:
            return {self._own[key]}
        unpadded = self._by_number.get(key.lstrip("0")) if key.isdigit() else None
        return set(self._by_alias.get(key) or unpadded or ())

    def by_name(self, name: str) -> set[str]:
        spaced, joined = name_key(name), "".join(name_words(name))
        return set(self._by_name.get(spaced) or self._by_name.get(joined) or ())
