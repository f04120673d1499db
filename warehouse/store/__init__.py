"""The warehouse file: opening it, changing it in one rename, and its format."""
