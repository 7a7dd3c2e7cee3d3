"""What the API sends. The service writes these structs, and the Python client reads them."""
