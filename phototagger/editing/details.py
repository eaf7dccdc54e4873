def rate(index, stars, photos):
    raise NotImplementedError


def set_caption(index, caption, photos):
    raise NotImplementedError
