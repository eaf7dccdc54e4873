def titles():
    return {"newest": "Newest first", "date": "Oldest first", "name": "By name"}
