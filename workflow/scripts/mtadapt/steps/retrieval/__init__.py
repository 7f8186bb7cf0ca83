"""Steps that find neighbours and use them."""
