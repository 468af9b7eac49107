import not_installed_plots

def share(x, y):
    return x / (x + y)

if __name__ == '__main__':
    share = None
