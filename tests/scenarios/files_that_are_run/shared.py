def share(part, whole):
    return np.divide(part, whole)
