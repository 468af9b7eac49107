"""What the calls of Python's and the scientific libraries do, going by their last name.

A library's function is taken to change nothing unless it is listed here. A method is taken to
change its object and its arguments unless it is listed here.
"""

import numpy as np


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CHANGES_ITS_OBJECT = _words("""
    add append appendleft byteswap clear difference_update discard extend extendleft fill insert
    intersection_update itemset move_to_end partition pop popitem popleft put remove resize reverse
    rotate setdefault setfield setflags sort subtract symmetric_difference_update update
""")
CHANGES_AN_ARGUMENT = _words("""
    at copyto delattr fill_diagonal heapify heappop heappush heappushpop heapreplace iadd imul
    insort insort_left insort_right isub itruediv nan_to_num place put put_along_axis putmask
    setattr setitem shuffle
""")
HARMLESS_METHODS = (
    frozenset(
        name
        for kind in (list, dict, set, str, float, int, np.ndarray, np.random.Generator)
        for name in dir(kind)
        if not name.startswith("_")
    )
    | _words("""
        abs agg aggregate apply area assign bar barh between box boxplot cdf corr cov describe diff
        div drop drop_duplicates dropna entropy expanding expect fillna groupby head hist idxmax
        idxmin info interval isf isin isna isnull iterrows itertuples kde line logcdf logpdf logpmf
        logsf map median melt merge mode moment most_common mul nlargest notna nsmallest nunique
        pdf pivot pivot_table plot pmf ppf quantile query rand randint randn rank rename
        reset_index rolling rvs sample scatter set_index sf shift sort_index sort_values stack
        stats support tail to_csv to_dict to_frame to_list to_markdown to_numpy to_string unique
        unstack value_counts where
        annotate axhline axvline axvspan contour contourf errorbar fill_between imshow loglog
        pcolormesh plot_surface semilogx semilogy set_xticks set_yticks stem step text vlines
    """)
) - CHANGES_ITS_OBJECT
# The result may be an argument or the object itself, a view of it, or hold it.
PASSES_ON = _words("""
    array_split asanyarray asarray ascontiguousarray asmatrix atleast_1d atleast_2d broadcast_to
    cache chain choice DataFrame deque diagonal dict enumerate expand_dims filter flip frompyfunc
    get getattr grad islice items iter jit list lru_cache map max min moveaxis nditer next njit
    partial pop ravel reshape reversed Series setdefault SimpleNamespace sorted split squeeze
    swapaxes Thread Timer to_numpy transpose tuple values vectorize view vmap wraps zip
""")
MAKES_A_CONTAINER = _words("copy DataFrame deque dict list sorted tuple")
# Using the result uses it up.
MAKES_AN_ITERATOR = _words("""
    accumulate chain combinations count cycle DictReader enumerate filter islice iter map nditer
    open permutations product reader reversed StringIO zip
""")
MAKES_A_GENERATOR = _words("default_rng Generator Random RandomState")
MAKES_A_FIGURE = _words("axes figure gca gcf subplot subplot_mosaic subplots")
DRAWS_AT_RANDOM = _words("resample rvs sample")
READS_FILES = _words("""
    connect exists fromfile genfromtxt glob imread import_module is_file isfile iterdir listdir
    load loadmat loadtxt open
""")
WRITES_FILES = _words("""
    addsitedir chdir connect copyfile dump extractall makedirs mkdir putenv save savemat savetxt
    savez savez_compressed to_csv to_excel to_json to_parquet to_pickle tofile touch write_bytes
    write_text
""")
MOVES_FILES = _words("link remove rename renames replace symlink unlink")
WRITES_AS_A_METHOD = _words("close commit execute flush write writelines writerow writerows")
CHANGES_PYTHON = _words("pandas set_int_max_str_digits setrecursionlimit")  # as in tqdm.pandas()
CHANGES_ITS_LIBRARY = _words("""
    enable_x64 manual_seed register set_default_dtype set_option set_platform setcontext
""")
CHANGES_WHAT_RAISES = _words("filterwarnings seterr simplefilter")
NAMES_IN_STRINGS = _words("dmatrices dmatrix eval from_formula glm ols query")
USES_ANY_NAME = _words("eval exec globals locals run_path vars")
