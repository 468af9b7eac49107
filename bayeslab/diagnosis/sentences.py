"""The sentences of a diagnosis. The far side sends only a kind, a place and a few names."""

from bayeslab.diagnosis.definitions import Clue
from bayeslab.parts.faults import clipped, locate
from bayeslab.results import Location
from bayeslab.sandbox.wire import Fault
from bayeslab.work import Work

MENDS = "makes the function right on {scope}."
# These account for the fault whenever they occur, so no search is needed.
CERTAIN = {
    "under_the_raise": "The code below `raise NotImplementedError` is never reached."
    " Delete {where}.",
    "raise_left": "The starter's `raise NotImplementedError` is still there, on {where}. Put a"
    " `return` with your result in its place.",
    "not_imported": "`{quoted}` has not been imported. Add `{other}` at the top. In a notebook,"
    " its cell must have been run.",
    "needs_prefix": "Python has no `{quoted}` of its own. NumPy's is `np.{quoted}`.",
    "misspelt": "Is `{quoted}`, on {where}, a misspelling of `{other}`?",
    "local_elsewhere": "`{quoted}` exists only inside another function. A function sees its own"
    " parameters and variables, and the names outside all functions.",
    "shadowed": "Inside this function `{quoted}` is your own parameter or variable, which hides the"
    " function of that name. Rename one of them, or write the library's name in front.",
    "overwritten_outside": "`{quoted}` is no longer the function of that name: code outside this"
    " function has used the name for data. Rename that variable, and restart any notebook.",
    "second_is_axis": "The second argument of `np.{quoted}`, on {where}, says which axis to go"
    " along. It is not a second value to compare.",
    "raise_for_return": "`raise`, on {where}, reports an error. A result takes `return`.",
    "caret": "In `{quoted}`, on {where}, `^` is not a power. Python writes powers with `**`.",
    "quad": "`quad`, on {where}, returns two numbers: the integral and an estimate of its error."
    " The code uses the pair as if it were one number.",
    "returns_nothing": "`.{quoted}()`, on {where}, changes the list itself and returns None, so"
    " None is what the line keeps.",
    "set_not_called": "`{quoted}`, on {where}, is a function. Call it with brackets, since `=`"
    " replaces it. If you have run this line in a notebook, restart its kernel too.",
    "shown_too_early": "`plt.show()`, on {where}, finishes the figure, so what follows goes on a"
    " new, empty one. Make it the last step.",
    "compares": "`==`, on {where}, compares and stores nothing. Assigning takes one `=`.",
    "quoted_truth": "{quoted}, on {where}, is text because of its quotes, and not a truth value.",
}
# These are true of the code, and a search may find something more exact.
LIKELY = {
    "return_in_loop": "The `return` on {where} is inside the loop, so the function ends before the"
    " loop has finished.",
    "array_as_condition": "On {where}, a whole array stands where one True or False is needed."
    " `if`, `and`, `or`, `max` and `min` take single values; NumPy has forms for arrays.",
    "array_for_math": "On {where}, an array is given to a function that takes one number, as those"
    " of `math` do. NumPy's functions take whole arrays.",
    "list_arithmetic": "On {where}, arithmetic is done on a list or tuple. It works entry by entry"
    " only on a NumPy array.",
    "float_as_count": "On {where}, a float stands where a count or an index must be a whole"
    " number. A number with a decimal point is a float, and so is any result of `/`.",
    "number_called": "On {where}, a number is followed by brackets, which Python reads as a call."
    " Multiplying always needs a `*`.",
    "array_called": "On {where}, round brackets follow a list or array. Indexes take square ones.",
    "not_called": "On {where}, a function is used without being called. It needs brackets.",
    "past_the_end": "On {where}, an index asks for an entry that is not there."
    " The first has index 0, so the last has the length less 1.",
    "unset_local": "On {where}, a variable is read before this function has given it a value.",
    "keeps_state": "On {where}, the function changes `{quoted}`, which is outside it, so one call"
    " affects the next.",
    "falls_off": "After the statement that begins on {where}, the function can end without reaching"
    " a `return`.",
    "discarded": "The value that is worked out on {where} is neither stored nor returned.",
    "shrinks_while_looping": "On {where}, entries are taken out of `{quoted}` while the loop is"
    " going through it, which makes the loop skip others.",
    "last_pass_only": "On {where}, each pass of the loop replaces `{quoted}`, so only the last pass"
    " counts.",
    "equals_nan": "On {where}, something is compared with NaN, which equals nothing, not even"
    " itself.",
    "global_for_parameter": "On {where}, the function uses `{quoted}`, a variable from outside it,"
    " and it never uses its parameter `{other}`. It is tried on other numbers than yours.",
    "unused": "The function never uses its parameter `{quoted}`.",
    "unused_variable": "`{quoted}` is worked out on {where}, and then never used.",
    "overwritten": "On {where}, the parameter `{quoted}` gets a new value before it is ever used,"
    " so what the caller gave is lost.",
}
CAVEATS = {
    "module": "But `{quoted}` comes from a module, which was not searched. If you wrote it, look"
    " there first, and restart any notebook after changing it."
}
NARROWED = {
    "only_line": "The whole calculation is on {where}.",
    "only_calculation": "Look at {where}: the function's other lines only hand values on.",
    "only_source": "Look at {where}: some entries of the result are right, and this is the only"
    " calculation that serves the wrong ones alone.",
    "solved": "Look at {where}: with another value there, and nothing else changed, the whole"
    " result comes out right on the practice cases where that was tried.",
}
REPAIRS = {
    "expression": f"Look at `{{quoted}}`, on {{where}}: one small change there {MENDS}",
    "line": f"Look at {{where}}: one small change there {MENDS}",
    "formula": f"Look at {{where}}: another formula there {MENDS}",
    "indentation": "Look at how far {where} is indented, which decides when it runs.",
    "order": "Look at {where} and the statement after it: their order matters.",
    "missing_after": "Look at what happens after {where}: the loop goes on.",
    "missing_return": "After {where} the function can end without reaching a `return`.",
    "global": "On {where}, the function uses `{quoted}`, which is not one of its parameters or its"
    " own variables. It must work from what it is given.",
    "return_in_loop": LIKELY["return_in_loop"],
}
# For a repair on the line that another remark has just named.
CHANGES = {
    "expression": "One small change",
    "line": "One small change",
    "formula": "Another formula",
}


def location_of(clue: Clue, work: Work | None) -> Location | None:
    return locate(Fault("exception", cell=clue.cell, line=clue.line, code=clue.code), work)


def sentence_for(clue: Clue, place: Location, texts: dict[str, str], scope: str) -> str:
    quoted = clue.quoted if clue.quoted in place.code or clue.kind == "unused" else ""
    kind = "line" if clue.kind == "expression" and not quoted else clue.kind
    quoted, other = clipped(quoted or "…", 80), clipped(clue.other, 40)
    text = texts[kind]
    if place.where.startswith("cell"):
        text = text.replace("on {where}", "in {where}").replace("On {where}", "In {where}")
    return text.format(where=place.where, quoted=quoted, other=other, scope=scope)


def sentence_for_several(places: list[Location], scope: str) -> str:
    lines = list(dict.fromkeys(place.where for place in places))
    mends = MENDS.format(scope=scope)
    return f"Look at {' and '.join(lines)}: making {len(places)} small changes there {mends}"
