"""From what the layers say of a system to the system, with every setting resolved."""
