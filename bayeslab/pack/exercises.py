"""One exercise: three files, each loaded only when it is needed."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayeslab.errors import PackError
from bayeslab.pack.modules import blamed_on, digest, run_module
from bayeslab.pack.stubs import Stub

if TYPE_CHECKING:
    from bayeslab.pack.parts import Part
    from bayeslab.pack.references import Reference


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

    @cached_property
    def version(self) -> str:
        return digest(self.stub_path, self.grader_path, self.reference_path)

    @cached_property
    def stub(self) -> Stub:
        with blamed_on(self.root, f"{self.stub_path} can't be read"):
            return Stub(self.stub_path.read_text("utf-8-sig"))

    @property
    def title(self) -> str:
        return self.stub.title or self.name

    @cached_property
    def part_ids(self) -> list[str]:
        with blamed_on(self.root, f"{self.stub_path} can't be read"):
            return list(self.stub.slots)

    @cached_property
    def function_ids(self) -> list[str]:
        return [part for part in self.part_ids if self.stub.slots[part].parameters is not None]

    @cached_property
    def grader(self) -> dict[str, Any]:
        return run_module(self.grader_path)

    @cached_property
    def parts(self) -> dict[str, "Part"]:
        """In the stub's order."""
        from bayeslab.pack.parts import parts_in

        parts = parts_in(self.grader)
        if odd := set(parts) ^ set(self.part_ids):
            raise PackError(
                f"{self.name}: the stub and the grader disagree about {', '.join(sorted(odd))}."
                " Each function or variable to write needs a test_NAME, and the reverse."
            )
        for part in parts.values():
            if (part.form == "typed") == (part.id in self.function_ids):
                raise PackError(f"{self.name}: use ask() for {part.id} only if it is a variable.")
            if unknown := set(part.builds_on) - set(parts):
                raise PackError(f"{self.name}: {part.id} builds on {unknown.pop()}, not a part.")
        return {name: parts[name] for name in self.part_ids}

    def foundations_of(self, part: str) -> list[str]:
        """The parts that `part` builds on, directly or not."""
        found = list(self.parts[part].builds_on)
        for earlier in found:
            found += [name for name in self.parts[earlier].builds_on if name not in found]
        if part in found:
            raise PackError(f"{self.name}: {part} builds on itself.")
        return found

    @cached_property
    def reference(self) -> "Reference":
        from bayeslab.pack.references import Reference

        return Reference(self.reference_path)
