"""What the window knows and does, without Qt. `app.App` puts it together."""
