import io
import random
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.errors import UserError
from bayeslab.lms import archives
from bayeslab.lms.archives import entry_of, in_folder, unpack
from support_course import zipped

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
names = st.text("abé 漢_", min_size=1, max_size=5)
paths = st.lists(names, min_size=1, max_size=3).map("/".join)
trees = st.dictionaries(paths, st.binary(max_size=40).map(b"#".__add__), max_size=6)


def opened(data):
    return {name.removeprefix("a.zip/"): what for name, what in unpack([entry_of("a.zip", data)])}


def refusals(data):
    return [str(what) for what in opened(data).values() if isinstance(what, UserError)]


@seeded
@given(trees, st.integers(0, archives.MAX_NESTING - 1))
def test_what_is_zipped_comes_out_at_any_depth(tree, depth):
    data = zipped(tree | {"__MACOSX/._a": "", "b/.DS_Store": "", ".ipynb_checkpoints/a.py": ""})
    for _ in range(depth):
        data = zipped({"in.zip": data})
    assert opened(data) == {"in.zip/" * depth + name: content for name, content in tree.items()}


@seeded
@given(st.lists(st.sampled_from(["..", "/", "\\", "C:", "a", "\x1b", "\n"]), max_size=8))
def test_no_name_leads_outside_or_holds_control_characters(pieces):
    [name] = opened(zipped({"".join(pieces) + "/x.py": "1"})) or ["x.py"]
    assert name.isprintable()
    assert not {"..", ""} & set(name.split("/"))
    assert "\\" not in name


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_zip_gives_files_or_reasons_and_never_wrong_bytes(seed):
    rng = random.Random(seed)
    contents = [b"print(1)\n" * 20, b"{}"]
    whole = zipped({"a.py": contents[0], "b/in.zip": zipped({"c.ipynb": contents[1]})})
    for _ in range(300):
        data = bytearray(whole)
        for _ in range(rng.randint(1, 4)):
            data[rng.randrange(4, len(data))] = rng.randrange(256)
        for what in opened(bytes(data[: rng.choice([None, rng.randrange(4, 400)])])).values():
            assert isinstance(what, UserError) or what in (*contents, b"")


def test_nesting_has_a_limit():
    data = zipped({"x.py": "1"})
    for _ in range(archives.MAX_NESTING):
        data = zipped({"in.zip": data})
    assert "zips inside each other" in refusals(data)[0]


def test_counts_have_limits_and_code_is_read_first():
    data = zipped({f"data/{n}.txt": "1" for n in range(1500)} | {"z.py": "mine"})
    assert opened(data)["z.py"] == b"mine"
    assert "past the limit of 1,000 files" in refusals(data)[0]
    assert "20,000 files in a zip" in refusals(b"PK\3\4" + b"PK\1\2" * 20_001)[0]


def test_sizes_have_limits(monkeypatch):
    monkeypatch.setattr(archives, "MAX_SUBMISSION_BYTES", 10_000)
    found = opened(zipped({"big.py": bytes(20_000), "small.py": "1"}))
    assert "over the limit" in str(found["big.py"])
    assert found["small.py"] == b"1"
    assert "past the limit" in refusals(zipped({f"{n}.py": bytes(4000) for n in range(4)}))[0]


def test_compression_that_cannot_be_bounded_is_refused():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.py", "1")
    assert "Zip it again" in refusals(packed.getvalue())[0]


def test_names_from_a_mac_keep_their_accents():
    data = zipped({"ZoXX.py": "1"}).replace(b"ZoXX", "Zoë".encode())
    assert list(opened(data)) == ["Zoë.py"]


def test_links_are_not_followed(tmp_path):
    (tmp_path / "answers.py").write_text("secret")
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada/work.py").symlink_to(tmp_path / "answers.py")
    (tmp_path / "ada/up").symlink_to(tmp_path)
    reasons = [str(what) for _, what in unpack(in_folder(tmp_path / "ada"))]
    assert reasons == ["It is a link or a device, not a file."] * 2


def test_a_zip_of_large_files_is_inflated_one_at_a_time_and_only_within_the_room():
    size = 5_000_000
    data = zipped({f"{n}.ipynb": bytes(size) for n in range(4)})
    tracemalloc.start()
    try:
        sizes = [
            len(what) if isinstance(what, bytes) else str(what)
            for _, what in unpack([entry_of("a.zip", data)], most_bytes=16_000_000)
        ]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert sizes[:3] == [size] * 3 and "16 MB" in sizes[3]
    assert peak < 2.5 * size
