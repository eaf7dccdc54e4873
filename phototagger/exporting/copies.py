def export(index, folder, photos, size, progress):
    raise NotImplementedError
