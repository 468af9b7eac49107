from not_installed_bars import bar

def share(x, y):
    return bar(x) / (x + y)
