def unique(items):
    items[:] = dict.fromkeys(items)
    return items
