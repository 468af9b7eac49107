"""Files whose path is nobody's id or name. An id may still be within the name, or the file."""

import re
from collections.abc import Iterator
from contextlib import suppress

import msgspec
from msgspec import Struct

from bayeslab.course.attributions import Attribution, attribute_to
from bayeslab.errors import UserError
from bayeslab.files import digest_of
from bayeslab.lms.archives import Entry, unpack
from bayeslab.lms.people import Directory, id_key
from bayeslab.receipts import RECEIPT
from bayeslab.work import read_work


class ReceiptAuthor(Struct):
    student: str | None = None


def named_in(directory: Directory, path: str) -> set[str]:
    stem = re.sub(r"\.\w+$", "", path)
    words = re.findall(r"[^\W_]{2,}", stem) + re.findall(r"[^\s_/()-]{2,}", stem)
    # A short number is more likely that of a homework, a course or a year.
    return set().union(*(directory.by_id(w) for w in words if not w.isdigit() or len(w) > 4))


def authors_of(entry: Entry) -> set[str]:
    """The ids in the receipts and the headers, on the roster or not."""
    found: list[str | None] = []
    for name, data in unpack([entry]):
        if isinstance(data, UserError):
            continue
        with suppress(UserError, ValueError, msgspec.DecodeError, RecursionError):
            if name.endswith(RECEIPT):
                found.append(msgspec.json.decode(data, type=ReceiptAuthor).student)
            else:
                found += [header.student for header in read_work(name, data).headers.values()]
    return {id_key(student) for student in found if student}


def attribute_files(
    directory: Directory, settled: dict[str, str], entries: list[Entry]
) -> Iterator[tuple[Attribution, Entry]]:
    """The entries share a folder, which is either one person's or a pile of many people's."""
    folder = "/".join(entries[0].parts[:-1])
    named = [named_in(directory, entry.parts[-1]) for entry in entries]
    written = [set().union(*map(directory.by_id, authors_of(entry))) for entry in entries]
    everyone = set().union(*named, *written)
    in_folder_name = named_in(directory, folder + "/")
    if folder and (in_folder_name or len(everyone) < 2 or len(entries) < 2):
        # A stranger's folder may hold a copy of a classmate's file, so both must say the same.
        whose = Attribution(folder, candidates=tuple(sorted(everyone | in_folder_name)))
        if in_folder_name == everyone:
            whose = attribute_to(folder, everyone)
        yield from ((whose, entry) for entry in entries)
        return
    for entry, by_name, by_content in zip(entries, named, written, strict=True):
        label = entry.name
        with suppress(UserError):
            label += "@" + digest_of(entry.read())[:6]  # others will use the same file name
        fits = {settled[label]} if label in settled else by_name | by_content
        yield attribute_to(label, fits), entry
