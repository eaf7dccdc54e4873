"""Parts that pages, panels and dialogs share."""
