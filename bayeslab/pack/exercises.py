"""One exercise: its files, each loaded only when it is needed."""

import ast
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayeslab.errors import PackError
from bayeslab.pack import data_files
from bayeslab.pack.modules import blamed_on, digest, run_module
from bayeslab.pack.reference_code import code_for
from bayeslab.pack.requirements import imported_by, imports_by_name, is_installed, module_of
from bayeslab.pack.stubs import Stub

if TYPE_CHECKING:
    from bayeslab.parts.base import Materials, Part
    from bayeslab.parts.reference import Reference, RubricItem

SAMPLER_SECONDS = 120
HAS_TESTS = re.compile(r"^ *def \w+\([^)]*\bsubmission\b", re.MULTILINE)


@dataclass(frozen=True)
class Exercise:
    root: Path
    name: str

    @property
    def stub_path(self) -> Path:
        return self.root / "exercises" / f"{self.name}.py"

    @property
    def grader_path(self) -> Path:
        return self.root / "graders" / f"test_{self.name}.py"

    @property
    def reference_path(self) -> Path:
        return self.root / "reference" / f"{self.name}.py"

    @property
    def files_path(self) -> Path:
        return self.root / "files" / self.name

    @property
    def hidden_tests_path(self) -> Path:
        return self.root / "reference" / self.grader_path.name

    @cached_property
    def hidden_test_paths(self) -> list[Path]:
        among_answers = [self.reference_path] * bool(
            HAS_TESTS.search(_text_of(self.reference_path))
        )
        return among_answers + [self.hidden_tests_path] * self.hidden_tests_path.is_file()

    @cached_property
    def public_paths(self) -> list[Path]:
        """All that a student's `check` needs: stub, grader, the modules that it imports, files."""
        graders = [self.grader_path]
        for path in graders:
            imported = re.findall(r"^\s*(?:from|import) (\w+)", _text_of(path), re.MULTILINE)
            beside = dict.fromkeys(path.with_name(f"{name}.py") for name in imported)
            graders += [module for module in beside if module.is_file() and module not in graders]
        return [self.stub_path, *graders, *data_files.paths_in(self.files_path).values()]

    @cached_property
    def version(self) -> str:
        own = [self.stub_path, self.grader_path, self.reference_path]
        return digest(*dict.fromkeys([*own, *self.hidden_test_paths, *self.public_paths]))

    @cached_property
    def neighbours(self) -> list[str]:
        """The pack's other exercises, whose files a student may import from."""
        return [path.stem for path in self.stub_path.parent.glob("*.py") if path.stem != self.name]

    # The stub.

    @cached_property
    def stub(self) -> Stub:
        with blamed_on(self.root, f"{self.stub_path} can't be read"):
            return Stub(self.stub_path.read_text("utf-8-sig"))

    @property
    def title(self) -> str:
        return self.stub.title or self.name

    @property
    def starter_code(self) -> str:
        return self.stub.text_of("code")

    @cached_property
    def starter_imports(self) -> dict[str, str]:
        return imports_by_name(self.starter_code)

    @cached_property
    def part_ids(self) -> list[str]:
        with blamed_on(self.root, f"{self.stub_path} can't be read"):
            slots = self.stub.slots
        # A class that no test names is given to build on, even if it leaves methods unwritten.
        return [n for n, slot in slots.items() if slot.written_as != "class" or self._is_tested(n)]

    def _is_tested(self, name: str) -> bool:
        return name in self.names_in_tests or not self.reference_path.exists()

    @cached_property
    def names_in_tests(self) -> list[str]:
        """The names that plain tests ask a submission for."""
        texts = map(_text_of, [self.grader_path, *self.hidden_test_paths])
        return sorted(set(re.findall(r"\bsubmission\.(\w+)", "\n".join(texts))))

    @cached_property
    def signatures(self) -> dict[str, list[str]]:
        slots = {part: self.stub.slots[part] for part in self.part_ids}
        return {part: s.parameters for part, s in slots.items() if s.parameters is not None}

    @property
    def function_ids(self) -> list[str]:
        return list(self.signatures)

    def question_of(self, part: str) -> str:
        return self.stub.question_of(part)

    @cached_property
    def requires(self) -> list[str]:
        """Libraries beyond bayeslab's own, as pip would be given them."""
        declared = list(self._about("requires", list) or [])
        own = {path.stem for path in self.files_path.glob("*")} | set(self.neighbours)
        return declared + imported_by(self.starter_code, own | set(map(module_of, declared)))

    @property
    def imports(self) -> list[str]:
        return [module_of(requirement) for requirement in self.requires]

    def missing_libraries(self) -> list[str]:
        return [requirement for requirement in self.requires if not is_installed(requirement)]

    @property
    def seconds(self) -> float | None:
        """The limit on top-level code, if it is not the usual one."""
        from bayeslab.sandbox.libraries import SAMPLERS

        usual = SAMPLER_SECONDS if SAMPLERS & set(self.imports) else None
        return self._about("seconds", int | float) or usual

    @property
    def memory_mb(self) -> int | None:
        return self._about("memory_mb", int)  # type: ignore[no-any-return]

    def _about(self, name: str, kind: Any) -> Any:
        with blamed_on(self.root, f"The about cell of {self.stub_path} can't be read"):
            value = self.stub.about.get(name)
        if value is not None and not isinstance(value, kind):
            like = {"requires": '["pandas"]', "memory_mb": "1024"}.get(name, "60")
            raise PackError(f"{self.stub_path}: write {name} = {like}, or the like.")
        return value

    # Its files.

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The same for every student. `Variant.files` has each student's own."""
        return data_files.read_files(self.files_path)

    @cached_property
    def _has_own_files(self) -> bool:
        return bool(re.search(r"^def own_files\(", _text_of(self.grader_path), re.MULTILINE))

    def draw_own_files(self, rng: Any, numbers: Mapping[str, Any]) -> dict[str, bytes]:
        from bayeslab.parts.reference import call_by_name

        if not self._has_own_files:
            return {}
        with self._place.entered({}):
            made = call_by_name(self.grader["own_files"], {**numbers, "rng": rng})
        return data_files.as_own_files(made)

    @cached_property
    def classic_numbers(self) -> dict[str, Any]:
        return self.stub.as_given(self.stub.classic)

    @cached_property
    def classic_files(self) -> dict[str, bytes]:
        from bayeslab.parts.base import generator

        with blamed_on(self.root, f"The own files of {self.name} can't be made"):
            return self.draw_own_files(generator("classic"), self.classic_numbers)

    def require_files(self) -> None:
        """Refuses a file that is named and missing, and tests that no exercise would run."""
        names = {self.name, *self.neighbours}
        for path in (*self.root.glob("reference/*.py"), *self.root.glob("graders/*.py")):
            known = path.stem in names or path.stem.removeprefix("test_") in names
            if not known and HAS_TESTS.search(_text_of(path)) and "def test" in _text_of(path):
                raise PackError(f"The tests in {path} would never run. Call it test_EXERCISE.py.")
        for name in data_files.files_named_in(self.stub.text_of("markdown"), self.starter_code):
            if name not in self.files and name not in self.classic_files:
                raise PackError(f"{self.name} needs {self.files_path / name}, which is missing.")

    @cached_property
    def _place(self) -> data_files.ExerciseFolder:
        return data_files.ExerciseFolder(self.files)

    @contextmanager
    def at_home(self, own_files: Mapping[str, bytes] | None = None) -> Iterator[None]:
        """Meanwhile, the exercise's files are found by the same relative paths as a student's."""
        own = self.classic_files if own_files is None else own_files
        with self._place.entered(own) if own or self.files else nullcontext():
            yield

    # The grader and the reference.

    @cached_property
    def grader(self) -> dict[str, Any]:
        if missing := self.missing_libraries():
            from bayeslab.pack.requirements import advice

            raise PackError(advice(self.name, missing))
        with self.at_home({}):
            return run_module(self.grader_path)

    @cached_property
    def parts(self) -> dict[str, "Part"]:
        from bayeslab.pack.graders import parts_of

        with blamed_on(self.root, f"The tests of {self.name} can't be loaded"):
            return parts_of(self)

    def foundations_of(self, part: str) -> list[str]:
        """The parts that `part` builds on, directly or not."""
        found = list(self.parts[part].builds_on) if part in self.parts else []
        for earlier in found:
            builds_on = self.parts[earlier].builds_on if earlier in self.parts else ()
            found += [name for name in builds_on if name not in found]
        if part in found:
            raise PackError(f"{self.name}: {part} builds on itself.")
        return found

    @cached_property
    def reference_text(self) -> str:
        return self.reference_path.read_text("utf-8-sig")

    @cached_property
    def reference(self) -> "Reference":
        """On the classic numbers."""
        with self.at_home():
            return self._load_reference(self.classic_numbers)

    def _load_reference(self, numbers: Mapping[str, Any]) -> "Reference":
        from bayeslab.parts.reference import Reference

        with unseen():
            return Reference(self.reference_path, run_module(self.reference_path, given=numbers))

    @cached_property
    def _reference_varies(self) -> bool:
        """Whether its top-level code may depend on whose numbers and files it is given."""
        import symtable

        tables = [symtable.symtable(self.reference_text, self.reference_path.name, "exec")]
        own = {s.get_name() for s in tables[0].get_symbols() if s.is_assigned() or s.is_imported()}
        for table in tables:
            tables += table.get_children()
        used = {s.get_name() for table in tables for s in table.get_symbols() if s.is_global()}
        return self._has_own_files or bool((used - own) & set(self.stub.classic))

    def rubric(self, part: str) -> list["RubricItem"]:
        return self.reference.rubric(part)

    def solution_code(self, wanted: list[str]) -> str:
        """What `wanted` need of the reference, as a student might have written it."""
        slots = self.stub.slots
        variables = [p for p in wanted if p in slots and slots[p].written_as == "variable"]
        return code_for(self.reference_text, wanted, variables)

    @cached_property
    def coded_parts(self) -> list[str]:
        """What a right file must define, apart from typed answers."""
        coded = [name for name, part in self.parts.items() if not part.kind]
        return coded + [name for name in self.names_in_tests if name not in self.parts]

    @cached_property
    def coded_solution(self) -> str:
        return self.solution_code(self.coded_parts)

    @contextmanager
    def materials(
        self, numbers: Mapping[str, Any] | None = None, own_files: dict[str, bytes] | None = None
    ) -> Iterator["MaterialsOf"]:
        """For one student's numbers and files, or else the classic ones."""
        from bayeslab.parts.base import Materials

        given = self.classic_numbers if numbers is None else self.stub.as_given(numbers)
        files = own_files or self.classic_files

        @cache
        def reference() -> "Reference":
            varies = numbers is not None and self._reference_varies
            return self._load_reference(given) if varies else self.reference

        @cache
        def solution(copy: str = "") -> dict[str, Any]:
            from copy import deepcopy

            with unseen():
                return run_module(
                    self.reference_path, ast.parse(self.coded_solution), deepcopy(given)
                )

        def of(part: str) -> "Materials":
            foundations = [self.parts[p] for p in self.foundations_of(part) if p in self.parts]
            parameters = self.signatures.get(part)
            return Materials(parameters, foundations, given, files, reference, solution)

        with self.at_home(files):
            yield of


if TYPE_CHECKING:
    from collections.abc import Callable

    MaterialsOf = Callable[[str], Materials]


def _text_of(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace") if path.is_file() else ""


@contextmanager
def unseen() -> Iterator[None]:
    """A reference that was a notebook prints and plots, and nobody is there to look."""
    import os

    os.environ.setdefault("MPLBACKEND", "agg")
    with redirect_stdout(io.StringIO()):
        yield
