def searches(catalog):
    return {}


def save(index, name, query):
    raise NotImplementedError
