"""What all models with weights share: fetching, verifying, installing and loading them."""
