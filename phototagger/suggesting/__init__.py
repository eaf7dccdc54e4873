"""Suggesting tags, and learning how: the vote, confidence, review and training."""
