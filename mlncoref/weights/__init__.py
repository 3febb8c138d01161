"""A model's weights for study: tables, exports and a page of charts."""
