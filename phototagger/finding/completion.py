def complete(catalog, query):
    return []
