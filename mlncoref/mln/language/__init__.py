"""Formula files and the templates in them."""
